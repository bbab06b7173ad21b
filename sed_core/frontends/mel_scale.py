"""Where the mel bands lie."""

import numpy as np
from numpy.typing import NDArray

from sed_core.frontends.config import FeatureConfig

# Slaney's scale is linear up to 1 kHz, which is mel 15, and logarithmic above.
_KNEE_HZ, _KNEE_MEL, _LOG_STEP = 1000.0, 15.0, np.log(6.4) / 27


def band_edges(config: FeatureConfig) -> NDArray[np.float64]:
    ends, count = np.array([config.min_hz, config.top_hz]), config.mels + 2
    if config.mel_scale == "htk":
        low, high = np.log1p(ends / 700)
        return np.asarray(700 * np.expm1(np.linspace(low, high, count)))
    above_knee = _KNEE_MEL + np.log(np.maximum(ends, _KNEE_HZ) / _KNEE_HZ) / _LOG_STEP
    low, high = np.where(ends < _KNEE_HZ, ends * _KNEE_MEL / _KNEE_HZ, above_knee)
    mels = np.linspace(low, high, count)
    return np.where(mels < _KNEE_MEL, mels * _KNEE_HZ / _KNEE_MEL, _KNEE_HZ * np.exp((mels - _KNEE_MEL) * _LOG_STEP))


def empty_bands(config: FeatureConfig) -> int:
    """How many hold no bin of the FFT, and so are always silent."""
    edges = band_edges(config) * config.n_fft / config.sample_rate
    return int((np.floor(edges[:-2]) + 1 >= edges[2:]).sum())
