"""Event, segment and intersection F1 of one list of detections."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.base.compiled import compiled
from sed_core.base.timegrid import Ints, microseconds
from sed_core.corpus.events import Events, Reference
from sed_core.metrics.changes import detection_rows
from sed_core.metrics.config import CollarConfig, Criteria, SegmentConfig
from sed_core.metrics.sweep import FALSE_POSITIVE, TRUE_POSITIVE

Spans = tuple[Ints, Ints, Ints]


class F1(NamedTuple):
    """A class without references is NaN and left out of `macro`; its false positives count in `micro`."""

    macro: float
    micro: float
    by_class: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Counts:
    """Each is (clip, class)."""

    hits: Ints
    false: Ints
    references: Ints

    def f1(self, weights: Ints | None = None) -> F1:
        """`weights` says how often each clip counts."""
        weights = np.ones(len(self.hits), np.int64) if weights is None else weights
        hits, false, references = (np.einsum("i,ij", weights, n) for n in (self.hits, self.false, self.references))
        scored, total = references > 0, hits + false + references
        by_class = np.divide(2 * hits, total, out=np.full(len(hits), np.nan), where=scored)
        if not scored.any():
            return F1(np.nan, np.nan, by_class)
        return F1(float(by_class[scored].mean()), float(2 * hits.sum() / total.sum()), by_class)


def _spans(events: Events) -> Spans:
    return events.bounds, events.onset, events.offset


@compiled
def _match(truth: Spans, found: Spans, collar: int, offset_rate: float) -> NDArray[np.bool_]:
    """The references in a maximum matching.

    Onsets and offsets both rise, so a reference fits an unbroken run of detections. Giving each detection
    to the free reference whose run ends first is then optimal (Glover, 1967).
    """
    bounds, onset, offset = truth
    found_bounds, found_onset, found_offset = found
    taken = np.zeros(len(onset), np.bool_)
    for cell in range(len(bounds) - 1):
        earliest, end = bounds[cell], found_bounds[cell + 1]
        for detection in range(found_bounds[cell], end):
            while earliest < bounds[cell + 1] and onset[earliest] < found_onset[detection] - collar:
                earliest += 1
            chosen, chosen_stop = -1, end + 1
            for event in range(earliest, bounds[cell + 1]):
                if onset[event] > found_onset[detection] + collar:
                    break
                slack = max(collar, round(offset_rate * (offset[event] - onset[event])))
                stop = detection
                while (
                    stop < end
                    and found_onset[stop] <= onset[event] + collar
                    and abs(found_offset[stop] - offset[event]) <= slack
                ):
                    stop += 1
                if not taken[event] and detection < stop < chosen_stop:
                    chosen, chosen_stop = event, stop
            if chosen >= 0:
                taken[chosen] = True
    return taken


def matched_references(detections: Events, truth: Events, config: CollarConfig) -> NDArray[np.bool_]:
    return _match(_spans(truth), _spans(detections), int(microseconds(config.collar)), float(config.offset_rate))


def event_counts(detections: Events, truth: Events, config: CollarConfig) -> Counts:
    matched = np.concatenate([[0], np.cumsum(matched_references(detections, truth, config))])
    hits = np.diff(matched[truth.bounds]).reshape(truth.counts.shape)
    return Counts(hits, detections.counts - hits, truth.counts)


def segment_counts(detections: Events, reference: Reference, config: SegmentConfig) -> Counts:
    length, truth = microseconds(config.seconds), reference.events

    def lit(rows: Ints) -> Ints:
        """How many segments of each clip and class the events touch."""
        first, stop = rows[:, 2] // length, -(-rows[:, 3] // length)
        if config.cut_to_duration:
            stop = np.minimum(stop, -(-reference.durations[rows[:, 0]] // length))
        runs, _ = Events.repaired(truth.clips, truth.classes, np.column_stack([rows[:, :2], first, stop]))
        segments = np.zeros((truth.clips, truth.classes), np.int64)
        np.add.at(segments, (runs.clip, runs.label), runs.offset - runs.onset)
        return segments

    true, detected, either = lit(truth.rows), lit(detections.rows), lit(np.concatenate([truth.rows, detections.rows]))
    return Counts(true + detected - either, either - true, true)


def intersection_counts(detections: Events, truth: Events, criteria: Criteria) -> Counts:
    hits, false = np.zeros_like(truth.counts), np.zeros_like(truth.counts)
    for label, rows in enumerate(detection_rows(detections, truth, criteria)):
        _, clip, kind, amount = rows.T
        hits[:, label] = np.bincount(clip, amount * (kind == TRUE_POSITIVE), truth.clips)
        false[:, label] = np.bincount(clip, amount * (kind == FALSE_POSITIVE), truth.clips)
    return Counts(hits, false, truth.counts)
