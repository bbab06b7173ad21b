"""What a reader is told of a derived arm: the corpus, each choice with its reason, and what cannot be trusted."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sed_core.base.errors import some_of
from sed_core.corpus.clips import Corpus
from sed_core.corpus.fingerprint import CorpusFingerprint
from sed_pipelines.auto.derivation import Decision, duration

# With fewer, a single event moves a class's F1 by a tenth or more.
_FEWEST_SCORED = 10


def _described(corpus: CorpusFingerprint) -> str:
    sound, lengths = corpus.sound, corpus.of_classes("typical_event")
    parts = [", ".join(f"{duration(seconds)} {subset}" for subset, seconds in corpus.seconds.items())]
    parts.append(f"recorded at {some_of([f'{rate / 1000:g} kHz' for rate in sound.rates])}")
    parts.append("levels from {:.0f} to {:.0f} dBFS".format(*sound.level_dbfs))
    if lengths:
        span = " to ".join(dict.fromkeys(map(duration, (min(lengths), max(lengths)))))
        parts.append(f"a class's median event lasts {span}")
        parts.append(f"events fill {corpus.density:.1%} of the time")
    if sound.contrast_db is not None:
        parts.append(f"they rise about {sound.contrast_db:.0f} dB above the rest")
    return f"Corpus: {'; '.join(parts)}."


def explained(corpus: CorpusFingerprint, decisions: Sequence[Decision]) -> list[str]:
    return [_described(corpus), *map(str, decisions)]


def by_arms(lines: Mapping[str, list[str]], dataset: str) -> dict[str, list[str]]:
    """By heading. Arms that were given the same share one."""
    arms: dict[tuple[str, ...], list[str]] = {}
    for arm, own in lines.items():
        arms.setdefault(tuple(own), []).append(arm)
    return {f"Derived for {some_of(names, 6)} on {dataset}": list(own) for own, names in arms.items()}


def scarcity_notes(corpus: Corpus) -> Iterator[str]:
    """The held-out labels are counted for this note, which no rule reads."""
    if "test" not in corpus.sizes:
        yield "too little data to score: there is no held-out split, and validation scores are optimistic"
    for split in corpus.scored_splits:
        counts = corpus.reference(split).events.counts.sum(0)
        if few := [f"{corpus.classes[label]!r} ({counts[label]})" for label in np.flatnonzero(counts < _FEWEST_SCORED)]:
            verb, unit = "score" if split == "test" else "tune on", "events" if corpus.is_timed else "clips"
            yield (
                f"too little data to {verb}: {len(few)} of {len(counts)} classes have fewer than {_FEWEST_SCORED} "
                f"{unit} in the {split} split, so their results are mostly chance: {some_of(few)}"
            )
