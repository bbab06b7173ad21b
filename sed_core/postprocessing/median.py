"""The median filter, over each clip's frames alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.base.compiled import compiled
from sed_core.base.timegrid import Ints
from sed_core.corpus.scores import Scores
from sed_core.postprocessing.config import Edges


@compiled
def _filter(values: NDArray[Any], starts: Ints, length: int, reflect: bool, out: NDArray[Any]) -> None:
    half = length // 2
    padded = np.zeros(np.diff(starts).max() + length, values.dtype)
    window = np.empty(length, values.dtype)
    for clip in range(len(starts) - 1):
        start, frames = starts[clip], starts[clip + 1] - starts[clip]
        for i in range(-half, frames + half if frames else -half):
            if 0 <= i < frames:
                padded[i + half] = values[start + i]
            else:
                turned = i % (2 * frames)
                padded[i + half] = values[start + min(turned, 2 * frames - 1 - turned)] if reflect else 0
        # The window stays sorted. It starts full of the first value, which the true ones push out.
        window[:] = padded[0]
        for i in range(1, frames + length - 1):
            leaving, entering = padded[max(0, i - length)], padded[i]
            if leaving != entering:
                below = -np.inf
                for slot in range(length - 1):
                    kept = window[slot] if window[slot] < leaving else window[slot + 1]
                    window[slot] = max(below, min(kept, entering))
                    below = kept
                window[length - 1] = max(below, entering)
            if i >= length - 1:
                out[start + i - length + 1] = window[half]


def median_filter(scores: Scores, lengths: Sequence[int], edges: Edges = "reflect") -> Scores:
    """Filter each class with its own odd length, in frames. `reflect` pads as (c b a | a b c)."""
    filtered = scores.values.copy()
    for values, length, out in zip(scores.values, lengths, filtered, strict=True):
        if length > 1:
            _filter(values, scores.starts, int(length), edges == "reflect", out)
    return replace(scores, values=filtered)
