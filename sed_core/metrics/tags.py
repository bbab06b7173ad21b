"""Clip-level metrics, for clips whose labels have no times."""

import numpy as np
from numpy.typing import NDArray

from sed_core.base.timegrid import Ints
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
