"""An arm on its way through the rules, and the record of what each rule chose."""

import json
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

from sed_core.base.parsing import parse
from sed_core.base.settings import flatten, key_form, nest, plain
from sed_core.corpus.fingerprint import CorpusFingerprint
from sed_pipelines.study.file import merged
from sed_pipelines.study.settings import Arm

_MANY_TAGS, _PLENTY_OF_EVENTS = 0.2, 200


@dataclass(frozen=True)
class Decision:
    topic: str
    # By dotted key.
    settings: dict[str, Any]
    reason: str
    # The keys that the rule would have set, had the user not.
    kept: tuple[str, ...]

    def __str__(self) -> str:
        chosen = ", ".join(f"{key}={json.dumps(value)}" for key, value in flatten(key_form(self.settings)).items())
        chosen = ", ".join(
            filter(None, [chosen, *(f"{k}=null" for k, value in self.settings.items() if value is None)])
        )
        kept = f"{', '.join(self.kept)} as you set it"
        if not self.settings:
            return f"{self.topic}: {kept}."
        return f"{self.topic}: {self.reason}. So {chosen}{f'; {kept}' if self.kept else ''}."


class Derivation:
    def __init__(self, arm: Arm, corpus: CorpusFingerprint, collar: float) -> None:
        assert arm.auto is not None
        self.given, self.config, self.corpus, self.collar = arm, arm.auto, corpus, collar
        self.decisions: list[Decision] = []
        self._tree = plain(arm)

    def __getitem__(self, key: str) -> Any:
        """A setting as it now stands, whether the user or a rule chose it."""
        return reduce(getitem, key.split("."), self._tree)

    def is_kept(self, key: str) -> bool:
        """Whether the user set it, a part of it, or the section that holds it."""
        kept = (own.replace("train.epochs", "train.steps") for own in self.config.keep)
        if key == "features.clip_seconds" and self.given.features.clip_seconds is None:  # null leaves it to the corpus
            return False
        return any(f"{key}.".startswith(f"{own}.") or own.startswith(f"{key}.") for own in kept)

    def unless_kept(self, key: str, value: Any) -> Any:
        return self[key] if self.is_kept(key) else value

    def reads(self, kind: str) -> bool:
        """Whether there are strong, or weak, clips, and the user has not shut them out."""
        return kind in self.corpus.seconds and self.unless_kept(f"train.batch.{kind}", 1) != 0

    @property
    def tagged_share(self) -> float:
        """Of the labelled training audio, what has tags alone."""
        strong, weak = (self.corpus.seconds[kind] if self.reads(kind) else 0 for kind in ("strong", "weak"))
        return weak / (strong + weak) if strong else 1.0

    @property
    def leans_on_tags(self) -> bool:
        return self.tagged_share >= _MANY_TAGS

    @property
    def is_scarce(self) -> bool:
        """Whether a network could learn the training events by heart."""
        return self.corpus.typical_events < _PLENTY_OF_EVENTS or not self.reads("strong")

    def choose(self, topic: str, reason: str, settings: dict[str, Any]) -> None:
        free = {key: value for key, value in settings.items() if not self.is_kept(key)}
        self._tree = merged(self._tree, nest(free))
        self.decisions.append(Decision(topic, free, reason, tuple(key for key in settings if key not in free)))

    @property
    def arm(self) -> Arm:
        return parse(Arm, self._tree, "")


def duration(seconds: float) -> str:
    """For a reason's text."""
    if seconds < 1:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds / 60:,.0f} min"
