"""What `auto` knows of a corpus. It comes from the training and validation clips alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import Corpus
from sed_core.corpus.events import Events

# "Short" and "long" are these percentiles, so that a few odd labels decide nothing.
_SHORT, _LONG = 10, 90
_FEW_EVENTS = 3


@dataclass(frozen=True, kw_only=True)
class ClassFingerprint:
    """Times are seconds. What needs events is None for a class that has only tags."""

    name: str
    training_clips: int
    training_events: int
    validation_events: int
    # The share of the strongly labelled time in which it sounds.
    density: float
    short_event: float | None
    typical_event: float | None
    long_event: float | None
    # From an event to the next of its class.
    short_gap: float | None


@dataclass(frozen=True, kw_only=True)
class SoundFingerprint:
    """From a sample of the labelled recordings."""

    rates: tuple[int, ...]
    # The highest rate that nine in ten of some class's recordings reach.
    usual_rate: int
    # Where some class's events rise above the rest of their recordings. None if a class shows no such band.
    band_hz: tuple[float, float] | None
    # How far the events of the median class rise, in their best band.
    contrast_db: float | None
    # The recordings' root mean square: a quiet one's and a loud one's.
    level_dbfs: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class CorpusFingerprint:
    # By subset: strong, weak, unlabelled, validation.
    seconds: dict[str, float]
    # Nine clips in ten are no longer.
    long_clip: float
    is_validation_timed: bool
    # The share of the strongly labelled time with an event, and the share of that with several.
    density: float
    overlap: float
    classes: tuple[ClassFingerprint, ...]
    sound: SoundFingerprint

    @property
    def typical_events(self) -> float:
        """The median class's, in training."""
        return float(np.median([each.training_events for each in self.classes]))

    def of_classes(self, measure: str) -> list[float]:
        """For the well-known classes that have it."""
        return [value for each in well_known(self.classes) if (value := getattr(each, measure)) is not None]


def well_known(classes: Sequence[ClassFingerprint]) -> Sequence[ClassFingerprint]:
    """A class of a few events may be a typing error or a marker, and must not decide the others' frames."""
    return [each for each in classes if each.training_events + each.validation_events > _FEW_EVENTS] or classes


def _percentile(microseconds: NDArray[np.int64], percent: float) -> float | None:
    return float(np.percentile(microseconds, percent)) / SECOND if len(microseconds) else None


def _seconds_sounding(events: Events) -> tuple[float, float]:
    """With at least one event, and with at least two."""
    times, clips = np.r_[events.onset, events.offset], np.tile(events.clip, 2)
    order = np.lexsort([times, clips])
    sounding, spans = np.cumsum(np.repeat([1, -1], len(events))[order])[:-1], np.diff(times[order])
    return float(spans[sounding > 0].sum()) / SECOND, float(spans[sounding > 1].sum()) / SECOND


def measure_classes(corpus: Corpus) -> tuple[ClassFingerprint, ...]:
    timed = [clip for clip in corpus.subset("strong", "validation") if clip.supervision == "strong"]
    events, training_clips = corpus.events(timed), corpus.tags(corpus.subset("strong", "weak")).sum(0)
    lengths, gaps, follows = events.offset - events.onset, events.onset - np.roll(events.offset, 1), events.follows
    is_trained_on = np.array([clip.split == "train" for clip in timed], bool)[events.clip]
    duration = max(1, sum(clip.duration for clip in timed))
    return tuple(
        ClassFingerprint(
            name=name,
            training_clips=int(training_clips[label]),
            training_events=int(((own := events.label == label) & is_trained_on).sum()),
            validation_events=int((own & ~is_trained_on).sum()),
            density=float(lengths[own].sum() / duration),
            short_event=_percentile(lengths[own], _SHORT),
            typical_event=_percentile(lengths[own], 50),
            long_event=_percentile(lengths[own], _LONG),
            short_gap=_percentile(gaps[own & follows], _SHORT),
        )
        for label, name in enumerate(corpus.classes)
    )


def measure_corpus(corpus: Corpus, classes: tuple[ClassFingerprint, ...], sound: SoundFingerprint) -> CorpusFingerprint:
    labelled = corpus.subset("strong", "weak", "validation")
    timed = [clip for clip in labelled if clip.supervision == "strong"]
    sounding, overlapping = _seconds_sounding(corpus.events(timed))
    return CorpusFingerprint(
        seconds={subset: sum(clip.duration for clip in corpus.subset(subset)) / SECOND for subset in corpus.sizes},
        long_clip=float(np.percentile([clip.duration for clip in labelled], _LONG, method="higher")) / SECOND,
        is_validation_timed="validation" in corpus.sizes and corpus.is_timed,
        density=sounding * SECOND / max(1, sum(clip.duration for clip in timed)),
        overlap=overlapping / sounding if sounding else 0.0,
        classes=classes,
        sound=sound,
    )
