"""Frames and times. Times are whole microseconds, so no boundary depends on float rounding."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
SECOND = 1_000_000
# The latest time in any file: over eleven days.
LONGEST_SECONDS = 1_000_000


def microseconds(seconds: ArrayLike) -> Ints:
    return np.rint(np.asarray(seconds, np.float64) * SECOND).astype(np.int64)


@dataclass(frozen=True)
class TimeGrid:
    """Frame i covers the samples from i * hop up to (i + 1) * hop."""

    sample_rate: int
    hop: int

    @property
    def frame_seconds(self) -> float:
        return self.hop / self.sample_rate

    def pooled(self, factor: int) -> "TimeGrid":
        return TimeGrid(self.sample_rate, self.hop * factor)

    def floor(self, times: Ints) -> Ints:
        return times * self.sample_rate // (self.hop * SECOND)

    def ceil(self, times: Ints) -> Ints:
        return -self.floor(-times)

    def nearest(self, times: Ints) -> Ints:
        return (2 * times * self.sample_rate // (self.hop * SECOND) + 1) // 2

    def edges(self, frames: int, duration: int) -> Ints:
        """The boundaries of up to `frames` frames, ending with the clip."""
        edges = microseconds(np.arange(frames + 1) * self.frame_seconds)
        return np.minimum(edges[: np.searchsorted(edges, duration) + 1], duration)
