"""Noise of any spectrum."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Sound = NDArray[np.floating]


def shaped_noise(samples: int, rate: int, gain: Callable[[Sound], Sound], rng: np.random.Generator) -> Sound:
    """`gain` is by frequency in hertz."""
    hertz = np.fft.rfftfreq(samples, 1 / rate).astype(np.float64)
    return np.fft.irfft(np.fft.rfft(rng.standard_normal(samples)) * gain(hertz), samples)
