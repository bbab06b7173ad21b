"""Shards: the log-mel frames of a few hundred clips, or of their windows, in one file."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sed_core import formats
from sed_core.features.config import SILENCE_DB, FeatureConfig
from sed_core.features.logmel import Floats
from sed_core.features.windows import windows_of
from sed_core.machine import usable_cores
from sed_core.settings import plain
from sed_core.timegrid import Ints


def as_stored(windows: Sequence[NDArray[np.floating]], config: FeatureConfig) -> tuple[NDArray[np.float16], Ints]:
    """(window, frame, mel) in float16 dB with silence after each window's end, and each one's valid frames."""
    features = np.empty((len(windows), config.frames, config.mels), np.float16)
    for row, window in zip(features, windows, strict=True):
        row[: len(window)], row[len(window) :] = window, SILENCE_DB
    return features, np.array(list(map(len, windows)), np.int64)


def write_shard(
    path: Path,
    clips: Sequence[str],
    blocks_of: Callable[[str], Iterable[Floats]],
    config: FeatureConfig,
    stride: int | None = None,
) -> None:
    """Write `log_mel` and `lengths`. The header's `clips` names each row's clip, so a long one comes several times."""

    def rows_of(clip: str) -> list[NDArray[np.float16]]:
        return [window.astype(np.float16) for window in windows_of(blocks_of(clip), config, stride)]

    with ThreadPoolExecutor(usable_cores()) as pool:
        rows = [(clip, row) for clip, own in zip(clips, pool.map(rows_of, clips), strict=True) for row in own]
    names, windows = zip(*rows, strict=True)
    features, lengths = as_stored(windows, config)
    header = {"clips": names, "features": plain(config, for_key=True)}
    formats.write_arrays(path, "shard", {"log_mel": features, "lengths": lengths}, header)
