"""The front end that `features.kind` names: from a window's samples to its frames."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.base.errors import InputError, JobError
from sed_core.base.plugins import bind
from sed_core.frontends.config import FeatureConfig

Floats = NDArray[np.float32]

BUILT_IN = {"log-mel": "sed_core.frontends.logmel:log_mel"}


@cache
def _bound(config: FeatureConfig) -> Callable[[Floats], Any]:
    return bind(config, BUILT_IN.get(config.kind), **config.shared_settings)


def frames_of(samples: Floats, config: FeatureConfig) -> Floats:
    """(frame, feature), with a frame for every `hop` samples and at most a window's."""
    if config.kind in BUILT_IN:
        return np.asarray(_bound(config)(samples))
    samples = samples[: config.samples]
    # A few samples are too few for most transforms.
    given = np.pad(samples, (0, max(0, min(config.n_fft, config.samples) - len(samples))))
    frames, due = np.asarray(_bound(config)(given), np.float32), len(given) // config.hop + 1
    if frames.ndim != 2 or not 0 < len(frames) >= due - 1 or len(frames) > due:
        problem = f"{config.kind} gives the shape {frames.shape} for {len(given)} samples"
        remedy = f"Return ({due} frames, features): one frame for every features.hop ({config.hop}) samples, centred"
        raise InputError(f"{problem}. {remedy}.")
    if not np.isfinite(frames).all():
        raise InputError(
            f"{config.kind} gives values that are NaN or infinite, perhaps for silence. Add a small constant."
        )
    return np.pad(frames, ((0, due - len(frames)), (0, 0)), "edge")[: len(samples) // config.hop + 1]


def find_bands(config: FeatureConfig) -> int:
    return int(frames_of(np.random.default_rng(0).normal(0, 0.05, config.samples).astype(np.float32), config).shape[1])


def require_planned(config: FeatureConfig) -> None:
    """A user's front end that failed when the study was planned fails here again, with its own traceback."""
    if config.found and not config.found.size:
        find_bands(config)
        raise JobError(f"{config.kind} failed when the study was planned, but not now. Run again.")
