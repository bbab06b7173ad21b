"""Intersection counts at all operating points, held as changes from one point to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.base.timegrid import Ints
from sed_core.corpus.events import Events
from sed_core.corpus.scores import Scores
from sed_core.metrics.config import Criteria, PsdsConfig
from sed_core.metrics.sweep import sweep_class


@dataclass(frozen=True, eq=False)
class Changes:
    """One class's rows of (frame, clip, kind, amount), by falling `level`.

    The counts at an operating point are the sums of all rows down to the last of some level. Each row
    names its clip, so a resample of the clips needs no new sweep.
    """

    level: NDArray[np.float64]
    rows: NDArray[np.int32]

    def at_thresholds(self, thresholds: Sequence[float]) -> "Changes":
        """Only the operating points `score > threshold`."""
        passed = np.searchsorted(np.sort(thresholds), self.level, side="left")
        kept = np.count_nonzero(passed)
        return Changes(passed[:kept].astype(np.float64), self.rows[:kept])


def _sweep(
    values: NDArray[Any], starts: Ints, edges: Ints, label: int, truth: Events, criteria: Criteria
) -> tuple[NDArray[Any], NDArray[np.int32]]:
    cttc = criteria.cttc if isinstance(criteria, PsdsConfig) and criteria.alpha_ct else 0
    reference = truth.bounds, truth.label, truth.onset, truth.offset
    shares = float(criteria.dtc), float(criteria.gtc), float(cttc)
    rows = sweep_class(values, starts, edges, label, truth.classes, reference, shares)
    return values[rows[:, 0]], rows


def score_changes(scores: Scores, truth: Events, criteria: Criteria) -> list[Changes]:
    """For each class, an operating point at every distinct score. A score of -inf is never on."""
    changes = []
    for label, values in enumerate(scores.values):
        level, rows = _sweep(values, scores.starts, scores.edges, label, truth, criteria)
        order = np.argsort(-level)[: np.count_nonzero(level > -np.inf)]
        changes.append(Changes(level[order].astype(np.float64), rows.take(order, axis=0)))
    return changes


def detection_rows(detections: Events, truth: Events, criteria: Criteria) -> list[NDArray[np.int32]]:
    """For each class, the rows that add up to the counts of one list of detections.

    Detections are swept as scores too: a frame that is on for each, and a frame that is off before it.
    """
    order = np.argsort(detections.label, kind="stable")
    by_class = np.split(order, np.cumsum(detections.counts.sum(axis=0))[:-1])
    found = []
    for label, events in enumerate(by_class):
        starts = np.concatenate([[0], np.cumsum(2 * detections.counts[:, label])])
        edges = np.zeros(2 * len(events) + detections.clips, np.int64)
        onset_edge = 2 * np.arange(len(events)) + detections.clip[events] + 1
        edges[onset_edge], edges[onset_edge + 1] = detections.onset[events], detections.offset[events]
        values = np.tile(np.array([0, 1], np.float32), len(events))
        level, rows = _sweep(values, starts, edges, label, truth, criteria)
        found.append(rows[level > 0])
    return found


def detection_changes(points: Sequence[Events], truth: Events, criteria: Criteria) -> list[Changes]:
    """For each class, one operating point for each list of detections."""
    changes = []
    for by_point in zip(*(detection_rows(point, truth, criteria) for point in points), strict=True):
        undone = [by_point[0][:0], *(rows * np.array([1, 1, 1, -1], np.int32) for rows in by_point[:-1])]
        steps = [np.concatenate(pair) for pair in zip(undone, by_point, strict=True)]
        level = np.repeat(-np.arange(len(steps), dtype=np.float64), [len(step) for step in steps])
        changes.append(Changes(level, np.concatenate(steps)))
    return changes
