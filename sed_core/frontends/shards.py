"""Shards: the log-mel frames of a few hundred clips, or of their windows, in one file."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sed_core.base import formats
from sed_core.base.machine import usable_cores
from sed_core.base.settings import key_form
from sed_core.base.timegrid import Ints
from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.front_end import Floats
from sed_core.frontends.windows import windows_of


def _stored_type(config: FeatureConfig) -> type[np.floating]:
    """Decibels fit float16. A user's features may have any range."""
    return np.float16 if config.is_log_mel else np.float32


def as_stored(windows: Sequence[NDArray[np.floating]], config: FeatureConfig) -> tuple[NDArray[np.floating], Ints]:
    """(window, frame, feature) with padding after each window's end, and each one's valid frames."""
    features = np.empty((len(windows), config.frames, config.bands), _stored_type(config))
    for row, window in zip(features, windows, strict=True):
        row[: len(window)], row[len(window) :] = window, config.padding
    return features, np.array(list(map(len, windows)), np.int64)


def write_shard(
    path: Path,
    clips: Sequence[str],
    blocks_of: Callable[[str], Iterable[Floats]],
    config: FeatureConfig,
    stride: int | None = None,
) -> None:
    """Write `log_mel` and `lengths`. The header's `clips` names each row's clip, so a long one comes several times."""

    def rows_of(clip: str) -> list[NDArray[np.floating]]:
        return [window.astype(_stored_type(config)) for window in windows_of(blocks_of(clip), config, stride)]

    # A user's front end need not be safe in threads.
    with ThreadPoolExecutor(usable_cores() if config.is_log_mel else 1) as pool:
        rows = [(clip, row) for clip, own in zip(clips, pool.map(rows_of, clips), strict=True) for row in own]
    names, windows = zip(*rows, strict=True)
    features, lengths = as_stored(windows, config)
    header = {"clips": names, "features": key_form(config)}
    formats.write_arrays(path, "shard", {"log_mel": features, "lengths": lengths}, header)
