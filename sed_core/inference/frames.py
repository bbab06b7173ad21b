"""Clips' frames from shards, on the device that reads them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor

from sed_core.base import formats
from sed_core.base.timegrid import Ints
from sed_core.inference.device import prediction_batch

_ROWS_IN_COPY = 512


def to_device(array: NDArray[np.generic] | Tensor, device: torch.device) -> Tensor:
    """Copy without waiting for the GPU's queue."""
    tensor = torch.as_tensor(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


class ClipFrames:
    """Rows of shards: mapped from disk, or resident on a GPU that has room.

    A row is a clip, or one window of a long one. `owner` is each row's clip.
    """

    def __init__(
        self, rows: Sequence[Tensor] | Tensor, lengths: Ints, device: torch.device, owner: Ints | None = None
    ) -> None:
        self.lengths, self.device, self._rows = lengths, device, list(rows)
        self.owner = np.arange(len(lengths)) if owner is None else owner
        self._resident: Tensor | None = None
        if device.type == "cuda" and len(self) * rows[0].nbytes < torch.cuda.mem_get_info(device)[0] // 4:
            self._resident = torch.empty((len(self), *rows[0].shape), dtype=rows[0].dtype, device=device)
            for start in range(0, len(self), _ROWS_IN_COPY):
                self._resident[start : start + _ROWS_IN_COPY] = torch.stack(self._rows[start : start + _ROWS_IN_COPY])

    @classmethod
    def open(cls, paths: Sequence[Path], clips: Sequence[str], device: torch.device) -> "ClipFrames":
        """These clips in this order, by the names that the shards have for them."""
        windows: dict[str, list[tuple[Tensor, int]]] = {}
        for path in paths:
            file, own = safe_open(path, framework="pt"), dict[str, list[tuple[Tensor, int]]]()
            names, counts = formats.read_header(path, "shard")["clips"], file.get_tensor("lengths").tolist()
            for name, row, count in zip(names, file.get_tensor("log_mel"), counts, strict=True):
                own.setdefault(name, []).append((row, count))
            windows |= own
        rows, lengths = zip(*(window for clip in clips for window in windows[clip]), strict=True)
        return cls(
            rows, np.array(lengths), device, np.repeat(range(len(clips)), [len(windows[clip]) for clip in clips])
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def take(self, rows: Ints) -> Tensor:
        """(row, frame, feature) as stored, on the device."""
        if self._resident is not None:
            return self._resident.index_select(0, to_device(rows, self.device))
        return to_device(torch.stack([self._rows[row] for row in rows.tolist()]), self.device)

    def in_batches(self, rows: Ints | None = None) -> Iterator[tuple[Tensor, Tensor]]:
        """These rows, or all, as (frames, valid lengths)."""
        rows, size = np.arange(len(self)) if rows is None else rows, prediction_batch(self.device)
        for part in np.split(rows, range(size, len(rows), size)):
            yield self.take(part), to_device(self.lengths[part], self.device)
