"""Why a score is low: what became of each reference event."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.base.timegrid import Ints
from sed_core.corpus.events import Events
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.f1 import matched_references

OUTCOMES = ("correct", "mistimed", "fragmented", "confused", "missed")
_EVENTS_AT_ONCE = 256


class ErrorSplit(NamedTuple):
    """Each reference's place in `OUTCOMES`, and how many detections touch no reference of their class."""

    outcome: Ints
    false_alarms: int


def _near(a: Events, b: Events) -> Iterator[tuple[Ints, Ints]]:
    """Runs of a's events, each with those of b that could touch them. A long recording has too many for all pairs."""
    starts = [each.bounds[:: each.classes] for each in (a, b)]
    for clip in range(a.clips):
        own, others = (np.arange(bounds[clip], bounds[clip + 1]) for bounds in starts)
        own = own[np.argsort(a.onset[own])]
        for rows in (own[start : start + _EVENTS_AT_ONCE] for start in range(0, len(own), _EVENTS_AT_ONCE)):
            yield rows, others[(b.offset[others] > a.onset[rows[0]]) & (b.onset[others] < a.offset[rows].max())]


def _overlaps(a: Events, rows: Ints, b: Events, columns: Ints) -> tuple[Ints, NDArray[np.bool_]]:
    """Shared time, and whether the class is the same, for each pair."""
    shared = np.minimum(a.offset[rows, None], b.offset[columns]) - np.maximum(a.onset[rows, None], b.onset[columns])
    return np.maximum(shared, 0), a.label[rows, None] == b.label[columns]


def overlapping(truth: Events) -> NDArray[np.bool_]:
    """For each event, whether one of another class sounds during it."""
    found = np.zeros(len(truth), bool)
    for rows, columns in _near(truth, truth):
        shared, same = _overlaps(truth, rows, truth, columns)
        found[rows] = ((shared > 0) & ~same).any(axis=1)
    return found


def overlapping_clips(truth: Events) -> Ints:
    return np.unique(truth.clip[overlapping(truth)])


def split_errors(detections: Events, truth: Events, collar: CollarConfig) -> ErrorSplit:
    """An event is correct if event F1 matches it.

    Otherwise it is mistimed if one detection of its class touches it, fragmented if several do, confused if none
    does but false alarms of another class cover half of it, and else missed.
    """
    outcome, is_false = np.zeros(len(truth), np.int64), np.ones(len(detections), bool)
    for rows, columns in _near(truth, detections):
        shared, same = _overlaps(truth, rows, detections, columns)
        is_false[columns] &= ~((shared > 0) & same).any(axis=0)
    for rows, columns in _near(truth, detections):
        shared, same = _overlaps(truth, rows, detections, columns)
        pieces, false = ((shared > 0) & same).sum(axis=1), is_false[columns]
        # For each other class, how much its false alarms cover.
        rivals = (shared * false) @ (detections.label[columns, None] == np.unique(detections.label[columns]))
        confused = 2 * rivals.max(axis=1, initial=0) >= truth.offset[rows] - truth.onset[rows]
        outcome[rows] = np.select([pieces == 1, pieces > 1, confused], [1, 2, 3], 4)
    outcome[matched_references(detections, truth, collar)] = 0
    return ErrorSplit(outcome, int(is_false.sum()))
