"""The one form that every data set takes. Nothing after it knows where the data came from."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.base import formats
from sed_core.base.errors import InputError, some_of
from sed_core.corpus.events import Events, Reference

Supervision = Literal["strong", "weak", "unlabelled"]
LabelledSpan = tuple[str, int, int]
Split = Literal["train", "validation", "test"]
SCORED_SPLITS: tuple[str, ...] = ("validation", "test")


@dataclass(frozen=True)
class Clip:
    """`path` is relative to the corpus's folder. Times are microseconds. Unlabelled is not "no events"."""

    path: str
    sha256: str
    duration: int
    split: Split
    supervision: Supervision
    tags: tuple[str, ...] = ()
    events: tuple[LabelledSpan, ...] = ()
    # What a column says of its recording, site or animal.
    groups: tuple[str, ...] = ()
    # Its labels are a detector's output, so they are never scored against.
    is_pseudo: bool = False

    @property
    def subset(self) -> str:
        """strong, weak or unlabelled for a training clip; else validation or test."""
        return self.supervision if self.split == "train" else self.split

    def with_classes(self, classes: Collection[str]) -> "Clip":
        """Without the labels of any other."""
        events = tuple(event for event in self.events if event[0] in classes)
        return replace(self, tags=tuple(tag for tag in self.tags if tag in classes), events=events)


class Missing(NamedTuple):
    subset: str
    clip: str
    reason: str
    groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Corpus:
    """`notes` say what was repaired, missing or left out. They go into every report on this corpus.

    Saved, it is the data lock. A benchmark has its name, the `official` size of each subset, and how it deviates.
    """

    classes: tuple[str, ...]
    clips: tuple[Clip, ...]
    notes: tuple[str, ...] = ()
    missing: tuple[Missing, ...] = ()
    benchmark: str | None = None
    official: dict[str, int] = field(default_factory=dict)
    deviations: tuple[str, ...] = ()
    # Its strong and weak clips are not parts laid out for a purpose, as DESED's are, but just what the user has.
    is_own_layout: bool = False
    # The sample rates among the recordings of such a corpus.
    rates: tuple[int, ...] = ()
    # The paths of scored clips that are not independent, since they come from one recording, site or animal.
    groups: tuple[tuple[str, ...], ...] = ()
    # How each group of label files was read. It is not saved.
    readings: tuple[str, ...] = field(default=(), compare=False)

    def with_groups(self, groups: Iterable[Iterable[str]]) -> "Corpus":
        scored = {clip.path for clip in self.subset(*SCORED_SPLITS)}
        within = (tuple(sorted(scored.intersection(group))) for group in groups)
        return replace(self, groups=tuple(sorted(group for group in within if len(group) > 1)))

    def coverage(self, subset: str) -> tuple[int, int]:
        """Clips that are present, and clips that there should be."""
        present = self.sizes.get(subset, 0)
        return present, max(self.official.get(subset, 0), present + sum(each.subset == subset for each in self.missing))

    @cached_property
    def sizes(self) -> dict[str, int]:
        return dict(Counter(clip.subset for clip in self.clips))

    @property
    def scored_splits(self) -> list[str]:
        return [split for split in SCORED_SPLITS if split in self.sizes]

    @property
    def trained_classes(self) -> tuple[str, ...]:
        """A model has only these, so that no held-out label bears on it."""
        held = {tag for clip in self.clips if clip.split == "train" for tag in clip.tags}
        return tuple(name for name in self.classes if name in held)

    def subset(self, *names: str) -> list[Clip]:
        return [clip for name in names for clip in self.clips if clip.subset == name]

    def events(self, clips: Sequence[Clip]) -> Events:
        index = {name: i for i, name in enumerate(self.classes)}
        rows = [(i, index[label], on, off) for i, clip in enumerate(clips) for label, on, off in clip.events]
        return Events.repaired(len(clips), len(self.classes), rows)[0]

    def typical_lengths(self) -> list[int]:
        """Each class's median event among the training clips, or 0 where there is none."""
        events = self.events(self.subset("strong"))
        by_class = ((events.offset - events.onset)[events.label == label] for label in range(len(self.classes)))
        return [int(np.median(lengths)) if len(lengths) else 0 for lengths in by_class]

    def tags(self, clips: Sequence[Clip]) -> NDArray[np.uint8]:
        return np.array([[name in clip.tags for name in self.classes] for clip in clips], np.uint8)

    def reference(self, split: str) -> Reference:
        clips = self.subset(split)
        durations = np.array([clip.duration for clip in clips], np.int64)
        if not (timed := self.is_timed):
            clips = [replace(clip, events=tuple((tag, 0, clip.duration) for tag in clip.tags)) for clip in clips]
        paths, group_of = tuple(clip.path for clip in clips), {path: each[0] for each in self.groups for path in each}
        return Reference(paths, self.classes, durations, self.events(clips), timed, group_of)

    @cached_property
    def is_timed(self) -> bool:
        """Whether the scored clips' labels have times. Either all do or none."""
        return all(clip.supervision == "strong" for clip in self.subset(*SCORED_SPLITS))

    def without_leaks(self) -> "Corpus":
        """Audio that is in two splits stays only in the later of train, validation and test."""
        home = {clip.sha256: split for split in SCORED_SPLITS for clip in self.subset(split)}
        kept = tuple(clip for clip in self.clips if home.get(clip.sha256, "train") == clip.split)
        leaked = [clip.path for clip in self.clips if home.get(clip.sha256, "train") != clip.split]
        note = f"left out {len(leaked)} clips whose audio is also in a later split: {some_of(leaked)}"
        return replace(self, clips=kept, notes=(*self.notes, note)) if leaked else self

    def save(self, path: Path) -> None:
        content = {spec.name: getattr(self, spec.name) for spec in fields(self) if spec.name != "readings"}
        records = {"clips": list(map(vars, self.clips)), "missing": [each._asdict() for each in self.missing]}
        formats.write_json(path, "corpus", content | records)

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        content = formats.read_json(path, "corpus")
        content["clips"] = [Clip(**_tupled(clip)) for clip in content["clips"]]
        content["missing"] = [Missing(**_tupled(each)) for each in content["missing"]]
        return cls(**_tupled(content))

    @classmethod
    def load_parts(cls, paths: Iterable[Path]) -> "Corpus":
        """Subsets that were saved one by one."""
        parts = list(map(cls.load, paths))
        return replace(parts[0], clips=tuple(clip for part in parts for clip in part.clips))


def _tupled(record: dict[str, Any]) -> dict[str, Any]:
    """JSON's lists as tuples, two deep."""
    return {
        name: tuple(tuple(each) if isinstance(each, list) else each for each in value)
        if isinstance(value, list)
        else value
        for name, value in record.items()
    }


class CorpusError(InputError):
    """`corpus` is what could be read in spite of the problems."""

    corpus: Corpus

    @classmethod
    def of(cls, corpus: Corpus, problems: Iterable[str]) -> "CorpusError":
        (error := cls(*problems)).corpus = corpus
        return error
