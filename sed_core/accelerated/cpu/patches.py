"""The nine neighbours of each cell side by side, which makes a 3x3 convolution a matrix product."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from sed_core.accelerated.cpu.cells import Cells, load, raw, store
from sed_core.accelerated.cpu.threads import for_each
from sed_core.base.compiled import vectorised


@vectorised
def _gather(padded: Cells, patches: Cells, channels: int) -> None:
    for clip in range(len(padded)):
        for band in range(patches.shape[1]):
            for frame in range(patches.shape[2]):
                for tap in range(3):
                    given, out = padded[clip, frame + tap][band * channels :], patches[clip, band, frame, tap]
                    for j in range(3 * channels):
                        out[j] = given[j]


@vectorised
def _scatter(d_patches: Cells, d_cells: Cells, channels: int) -> None:
    _, bands, frames = d_patches.shape[:3]
    total = np.empty((bands + 2) * channels, np.float32)
    for clip in range(len(d_cells)):
        for frame in range(frames):
            total[:] = 0
            for tap in range(max(0, frame + 2 - frames), min(3, frame + 2)):
                for band in range(bands):
                    given, into = d_patches[clip, band, frame + 1 - tap, tap], total[band * channels :]
                    for j in range(3 * channels):
                        into[j] += load(given[j])
            out, inner = d_cells[clip, frame], total[channels:]
            for j in range(len(out)):
                store(out, j, inner[j])


class _Patches(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, cells: Tensor) -> Tensor:
        clips, frames, bands, channels = cells.shape
        padded = torch.nn.functional.pad(cells, (0, 0, 1, 1, 1, 1)).contiguous()
        patches = cells.new_empty(clips, bands, frames, 3, 3 * channels)
        for_each(_gather, [raw(padded.flatten(2)), raw(patches)], channels)
        return patches

    @staticmethod
    def backward(ctx: Any, d_patches: Tensor) -> Tensor:
        clips, bands, frames, _, width = d_patches.shape
        d_cells = d_patches.new_empty(clips, frames, bands, width // 3)
        for_each(_scatter, [raw(d_patches.contiguous()), raw(d_cells.flatten(2))], width // 3)
        return d_cells


def patches_by_band(cells: Tensor) -> Tensor:
    """(clip, frame, band, channel) to (clip, band, frame, 9 · channel), in the order frame, band, channel."""
    return torch.flatten(_Patches.apply(cells), 3)
