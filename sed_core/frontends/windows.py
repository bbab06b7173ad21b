"""Long recordings as overlapping windows, and the windows' scores as one track again.

Training, evaluation and detection all cut and join here, so they agree.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.front_end import Floats, frames_of


def windows_of(blocks: Iterable[Floats], config: FeatureConfig, stride: int | None) -> Iterator[Floats]:
    """The frames of a window every `stride` frames. The last may be short, but goes past its overlap.

    Without a stride there is one window, which the front end cuts.
    """
    waiting, count = list[Floats](), 0
    for block in blocks:
        waiting.append(block)
        count += len(block)
        if stride and count > config.samples:
            samples = np.concatenate(waiting)
            while len(samples) > config.samples:
                yield frames_of(samples[: config.samples], config)
                samples = samples[stride * config.hop :]
            waiting, count = [samples], len(samples)
    yield frames_of(waiting[0] if len(waiting) == 1 else np.concatenate(waiting), config)


def joined(windows: Iterable[Floats], stride: int) -> Iterator[Floats]:
    """Each window's scores are (frame, …), and windows start `stride` of those frames apart. Yields the track in parts.

    A window knows least at its edges, so the outer quarters of an overlap go to the other, and the middle fades over.
    """
    tail = None
    for window in windows:
        if tail is not None:
            share = np.clip(2 * (np.arange(len(tail), dtype=np.float32) + 0.5) / max(1, len(tail)) - 0.5, 0, 1)
            share = share.reshape(-1, *[1] * (window.ndim - 1))
            window = np.concatenate([tail + share * (window[: len(tail)] - tail), window[len(tail) :]])
        yield window[:stride]
        tail = window[stride:]
    if tail is not None:
        yield tail
