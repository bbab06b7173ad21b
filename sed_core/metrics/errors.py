"""Why a score is low: what became of each reference event."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.data.events import Events
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.f1 import matched_references
from sed_core.timegrid import Ints

OUTCOMES = ("correct", "mistimed", "fragmented", "confused", "missed")


class ErrorSplit(NamedTuple):
    """Each reference's place in `OUTCOMES`, and how many detections touch no reference of their class."""

    outcome: Ints
    false_alarms: int


def _by_clip(events: Events) -> list[slice]:
    starts = events.bounds[:: events.classes]
    return list(map(slice, starts[:-1], starts[1:]))


def _overlaps(a: Events, rows: slice, b: Events, columns: slice) -> tuple[Ints, NDArray[np.bool_]]:
    """Shared time, and whether the class is the same, for each pair."""
    shared = np.minimum(a.offset[rows, None], b.offset[columns]) - np.maximum(a.onset[rows, None], b.onset[columns])
    return np.maximum(shared, 0), a.label[rows, None] == b.label[columns]


def overlapping(truth: Events) -> NDArray[np.bool_]:
    """For each event, whether one of another class sounds during it."""
    found = np.zeros(len(truth), bool)
    for rows in _by_clip(truth):
        shared, same = _overlaps(truth, rows, truth, rows)
        found[rows] = ((shared > 0) & ~same).any(axis=1)
    return found


def overlapping_clips(truth: Events) -> Ints:
    return np.unique(truth.clip[overlapping(truth)])


def split_errors(detections: Events, truth: Events, collar: CollarConfig) -> ErrorSplit:
    """An event is correct if event F1 matches it.

    Otherwise it is mistimed if one detection of its class touches it, fragmented if several do, confused if none
    does but false alarms of another class cover half of it, and else missed.
    """
    outcome, false_alarms = np.zeros(len(truth), np.int64), 0
    for rows, columns in zip(_by_clip(truth), _by_clip(detections), strict=True):
        shared, same = _overlaps(truth, rows, detections, columns)
        touching = (shared > 0) & same
        pieces, false = touching.sum(axis=1), ~touching.any(axis=0)
        # For each other class, how much its false alarms cover.
        rivals = (shared * false) @ (detections.label[columns, None] == np.unique(detections.label[columns]))
        confused = 2 * rivals.max(axis=1, initial=0) >= truth.offset[rows] - truth.onset[rows]
        outcome[rows] = np.select([pieces == 1, pieces > 1, confused], [1, 2, 3], 4)
        false_alarms += int(false.sum())
    outcome[matched_references(detections, truth, collar)] = 0
    return ErrorSplit(outcome, false_alarms)
