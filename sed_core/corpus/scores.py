"""Frame scores of clips that may differ in length."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.base import formats
from sed_core.base.errors import InputError
from sed_core.base.timegrid import Ints


@dataclass(frozen=True, eq=False)
class Scores:
    """All clips' frames end to end.

    `values` is (class, frame). Clip i has the frames `starts[i]` up to `starts[i + 1]`, and one more edge
    than frames, so its frame f lasts from `edges[f + i]` to `edges[f + i + 1]`, in microseconds.
    `clip_values` is (clip, class), where the system tags whole clips. Where it does so window by window,
    `ceilings` is (class, frame) and has each frame's window's score.
    """

    clips: tuple[str, ...]
    classes: tuple[str, ...]
    values: NDArray[np.floating[Any]]
    starts: Ints
    edges: Ints
    clip_values: NDArray[np.floating[Any]] | None = None
    ceilings: NDArray[np.floating[Any]] | None = None

    @classmethod
    def from_clips(
        cls,
        clips: Sequence[str],
        classes: Sequence[str],
        frames: Sequence[NDArray[Any]],
        edges: Sequence[Ints],
        clip_values: NDArray[Any] | None = None,
        ceilings: Sequence[NDArray[Any]] | None = None,
    ) -> "Scores":
        """From each clip's (frame, class) scores. Frames past a clip's last edge are left out."""

        def end_to_end(by_clip: Sequence[NDArray[Any]]) -> NDArray[Any]:
            kept = [values[: len(times) - 1] for values, times in zip(by_clip, edges, strict=True)]
            return np.ascontiguousarray(np.concatenate(kept).T)

        starts, values = np.cumsum([0, *(len(times) - 1 for times in edges)]), end_to_end(frames)
        if (undefined := np.isnan(values)).any():
            label, frame = np.argwhere(undefined)[0]
            clip = clips[np.searchsorted(starts, frame, side="right") - 1]
            raise InputError(f"the scores of {clip} hold NaN for {classes[label]!r}. Scores must be numbers.")
        limits = None if ceilings is None else end_to_end(ceilings)
        return cls(tuple(clips), tuple(classes), values, starts, np.concatenate(edges), clip_values, limits)

    def with_classes(self, classes: Sequence[str]) -> "Scores":
        """In this order. A class that the system lacks is never detected, at any threshold."""
        if tuple(classes) == self.classes:
            return self
        rows = [list(classes).index(name) for name in self.classes]
        values = np.full((len(classes), self.values.shape[1]), -np.inf, self.values.dtype)
        values[rows], tags = self.values, None
        if self.clip_values is not None:
            (tags := np.zeros((len(self.clips), len(classes)), self.clip_values.dtype))[:, rows] = self.clip_values
        return Scores(self.clips, tuple(classes), values, self.starts, self.edges, tags)

    def save(self, path: Path) -> None:
        present = {name: array for name, array in vars(self).items() if isinstance(array, np.ndarray)}
        formats.write_arrays(path, "scores", present, {"clips": self.clips, "classes": self.classes})

    @classmethod
    def load(cls, path: Path) -> "Scores":
        arrays, header = formats.read_arrays(path, "scores")
        return cls(tuple(header["clips"]), tuple(header["classes"]), **arrays)
