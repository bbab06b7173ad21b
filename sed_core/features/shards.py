"""Shards: the log-mel frames of a few hundred clips in one file."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from sed_core import formats
from sed_core.features.config import SILENCE_DB, FeatureConfig
from sed_core.features.logmel import Floats, log_mel
from sed_core.machine import usable_cores
from sed_core.settings import plain


def write_shard(path: Path, clips: Sequence[str], waveform_of: Callable[[str], Floats], config: FeatureConfig) -> None:
    """Write `log_mel` (clip, frame, mel) in float16 dB, and `lengths`, each clip's valid frames."""
    features = np.full((len(clips), config.frames, config.mels), SILENCE_DB, np.float16)

    def fill(row: int) -> int:
        frames = log_mel(waveform_of(clips[row]), config)
        features[row, : len(frames)] = frames
        return len(frames)

    with ThreadPoolExecutor(usable_cores()) as pool:
        lengths = np.array(list(pool.map(fill, range(len(clips)))), np.int64)
    header = {"clips": list(clips), "features": plain(config)}
    formats.write_arrays(path, "shard", {"log_mel": features, "lengths": lengths}, header)
