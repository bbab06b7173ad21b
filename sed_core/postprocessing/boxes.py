"""Sound event bounding boxes (Ebbers et al., arXiv:2406.04212): an event's extent is free of the threshold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.base.compiled import compiled
from sed_core.base.timegrid import Ints
from sed_core.corpus.scores import Scores


class BoxRule(NamedTuple):
    """A step is judged over `half` frames each way. A gap closes within a `difference` or a `ratio`; one is unused.

    With a `half` of 0 the scores stay as they are.
    """

    half: int
    difference: float = 0.0
    ratio: float = 1.0


@compiled
def _turns(scores: NDArray[Any], half: int) -> Ints:
    """Candidate onsets and offsets by turns: the maxima and minima of the next frames' sum minus the last ones'."""
    # Whole numbers, so that equal sums are equal and a plateau is no extremum.
    sums = np.zeros(len(scores) + 1, np.int64)
    for frame in range(len(scores)):
        sums[frame + 1] = sums[frame] + round(np.float64(scores[frame]) * 2.0**32)
    turns, count, previous, level_since = np.empty(len(scores) + 2, np.int64), 0, -(2**62), 0
    for edge in range(len(scores) + 2):
        step = 2**62
        if edge <= len(scores):
            step = sums[min(edge + half, len(scores))] - 2 * sums[edge] + sums[max(edge - half, 0)]
        if step != previous:
            if (step < previous) == (count % 2 == 0):
                turns[count], count = (level_since + edge - 1) // 2, count + 1
            previous, level_since = step, edge
    return turns[:count]


@compiled
def _fill(values: NDArray[Any], starts: Ints, half: int, difference: float, ratio: float, out: NDArray[Any]) -> None:
    for clip in range(len(starts) - 1):
        scores, boxed = values[starts[clip] : starts[clip + 1]], out[starts[clip] : starts[clip + 1]]
        turns, first = _turns(scores, half), 0
        for box in range(0, len(turns), 2):
            onset, offset = turns[box], turns[box + 1]
            if box + 2 < len(turns):
                lowest = scores[offset : turns[box + 2]].min()
                peak = max(scores[onset:offset].max(), scores[turns[box + 2] : turns[box + 3]].max())
                if peak - lowest < difference or peak < lowest * ratio:
                    continue
            boxed[turns[first] : offset] = scores[turns[first] : offset].mean()
            first = box + 2


def in_boxes(scores: Scores, rules: Sequence[BoxRule]) -> Scores:
    """Each frame gets its box's mean score, and 0 outside, so a threshold keeps or drops whole boxes."""
    boxed = np.zeros_like(scores.values)
    for values, (half, difference, ratio), out in zip(scores.values, rules, boxed, strict=True):
        if half:
            _fill(values, scores.starts, int(half), float(difference), float(ratio), out)
        else:
            out[:] = values
    return replace(scores, values=boxed)
