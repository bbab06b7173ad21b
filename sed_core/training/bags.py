"""Tags of recordings that have several windows. A tag says that some window holds the sound, not that each does."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sed_core.training.feeding import Source


def is_sharing_due(done: int, steps: int) -> bool:
    """After three tenths of the training, when the network has learnt something, and after each further tenth."""
    tenths, rest = divmod(done, -(-steps // 10))
    return tenths >= 3 and not rest


def share_tags(source: Source, probabilities: NDArray[np.float32] | None = None) -> Source:
    """The source with a target for each of its `bagged` windows, given the network's probabilities for those.

    Before the network knows anything, a recording's windows share one tag equally. Then the window that it finds
    likeliest gets the whole tag, and the others the square of their probability's ratio to that one's, so that
    windows without the sound sink from round to round. A class that a recording lacks is absent from all its windows.
    """
    assert source.labels is not None
    owners = source.frames.owner[source.bagged]
    _, firsts, bag, windows = np.unique(owners, return_index=True, return_inverse=True, return_counts=True)
    labels = source.labels.copy()
    if probabilities is None:
        labels[source.bagged] /= windows[bag, None]
    else:
        probabilities = np.maximum(probabilities, np.float32(1e-30))
        labels[source.bagged] *= (probabilities / np.maximum.reduceat(probabilities, firsts)[bag]) ** 2
    return replace(source, labels=labels)
