"""From frame scores to events."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sed_core.base.compiled import compiled
from sed_core.base.timegrid import Ints
from sed_core.corpus.events import Events
from sed_core.corpus.scores import Scores


def active_frames(scores: Scores, thresholds: ArrayLike, inclusive: bool = False) -> NDArray[np.bool_]:
    """(class, frame), for one threshold or one a class. Compared in float64, whatever the scores' type."""
    limits = np.asarray(thresholds, np.float64).reshape(-1, 1)
    return scores.values >= limits if inclusive else scores.values > limits


@compiled
def _runs(active: NDArray[np.bool_], starts: Ints, edges: Ints, capacity: int) -> Ints:
    runs, count = np.empty((4, capacity), np.int64), 0
    for clip in range(len(starts) - 1):
        stop = starts[clip + 1]
        for label in range(len(active)):
            on, frame = active[label], starts[clip]
            while frame < stop:
                first = frame
                while frame < stop and on[frame]:
                    frame += 1
                if frame > first:
                    runs[0, count], runs[1, count] = clip, label
                    runs[2, count], runs[3, count] = edges[first + clip], edges[frame + clip]
                    count += 1
                frame += 1
    return runs[:, :count].copy()


def decode(scores: Scores, thresholds: ArrayLike, inclusive: bool = False) -> Events:
    """One event for each run of active frames."""
    active = active_frames(scores, thresholds, inclusive)
    clips, classes = len(scores.clips), len(scores.classes)
    capacity = np.count_nonzero(active[:, 1:] > active[:, :-1]) + clips * classes
    return Events(clips, classes, *_runs(active, scores.starts, scores.edges, int(capacity)))
