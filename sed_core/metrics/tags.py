"""Metrics of tags: those of whole clips, for labels without times, and those of frames."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sed_core.base.timegrid import Ints
from sed_core.corpus.events import Events
from sed_core.corpus.scores import Scores
from sed_core.metrics.f1 import Counts


def tag_counts(scores: NDArray[np.floating], tagged: NDArray[np.bool_]) -> Counts:
    """Each is (clip, class). A clip is given the classes that score above 0.5."""
    found = scores > 0.5
    return Counts(*(cells.astype(np.int64) for cells in (found & tagged, found & ~tagged, tagged)))


def average_precision(scores: NDArray[np.floating], tagged: NDArray[np.bool_], weights: Ints) -> NDArray[np.float64]:
    """By class: the mean precision at each tagged clip's score, as in scikit-learn. NaN for a class without any."""
    by_class = np.full(scores.shape[1], np.nan)
    for label, (values, truth) in enumerate(zip(scores.T, tagged.T, strict=True)):
        rank = np.unique(-values, return_inverse=True)[1]
        hits, clips = np.bincount(rank, weights * truth), np.bincount(rank, weights)
        if hits.any():
            by_class[label] = (hits * hits.cumsum() / np.maximum(clips.cumsum(), 1)).sum() / hits.sum()
    return by_class


def frame_average_precision(scores: Scores, truth: Events) -> NDArray[np.float64]:
    """By class. A frame belongs to an event if its middle does."""
    active = np.zeros(scores.values.shape, bool)
    for clip, (start, stop) in enumerate(pairwise(scores.starts)):
        edges = scores.edges[start + clip : stop + clip + 1]
        middles = (edges[:-1] + edges[1:]) // 2
        own = slice(truth.bounds[clip * truth.classes], truth.bounds[(clip + 1) * truth.classes])
        firsts, ends = (start + np.searchsorted(middles, times[own]) for times in (truth.onset, truth.offset))
        for label, first, end in zip(truth.label[own], firsts, ends, strict=True):
            active[label, first:end] = True
    return average_precision(scores.values.T, active.T, np.ones(scores.starts[-1], np.int64))
