"""The 3x3 convolution of a single channel, where oneDNN is several times slower than memory."""

from typing import Any

import numpy as np
import torch
from numpy import float32
from torch import Tensor

from sed_core.compiled import vectorised
from sed_core.models.loops.cells import Cells, for_each, load, raw, store


@vectorised
def _spread(line: Cells, row: Cells, channels: int) -> None:
    """Each band's value once for each channel."""
    for band in range(len(line)):
        into, value = row[band * channels :], line[band]
        for j in range(channels):
            into[j] = value


@vectorised
def _forward(padded: Cells, y: Cells, taps: Cells, channels: int) -> None:
    rows, total = np.empty((3, padded.shape[2] * channels), float32), np.empty(y.shape[2], float32)
    for clip in range(len(y)):
        for line in range(padded.shape[1]):
            _spread(padded[clip, line], rows[line % 3], channels)
            if line >= 2:
                total[:] = 0
                for tap in range(0, 9, 3):
                    left = rows[(line - 2 + tap // 3) % 3]
                    middle, right, a, b, c = (
                        left[channels:],
                        left[2 * channels :],
                        taps[tap],
                        taps[tap + 1],
                        taps[tap + 2],
                    )
                    for j in range(len(total)):
                        total[j] = total[j] + left[j] * a[j] + middle[j] * b[j] + right[j] * c[j]
                out = y[clip, line - 2]
                for j in range(len(out)):
                    store(out, j, total[j])


@vectorised
def _backward(padded: Cells, d_y: Cells, d_taps: Cells, channels: int) -> None:
    rows = np.empty((3, padded.shape[2] * channels), float32)
    for clip in range(len(d_y)):
        for line in range(padded.shape[1]):
            _spread(padded[clip, line], rows[line % 3], channels)
            for tap in range(9 if line >= 2 else 0):
                near, given = rows[(line - 2 + tap // 3) % 3][tap % 3 * channels :], d_y[clip, line - 2]
                total = d_taps[clip, tap]
                for j in range(len(given)):
                    total[j] += near[j] * load(given[j])


class _FirstConv(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor) -> Tensor:
        ctx.padded, y = raw(torch.nn.functional.pad(x.float(), (1, 1, 1, 1))), x.new_empty(*x.shape, len(weight))
        taps = weight.flatten(1).T.repeat(1, x.shape[2]).contiguous()
        for_each(_forward, [ctx.padded, raw(y.flatten(2))], raw(taps), len(weight))
        return y

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> tuple[None, Tensor]:
        clips, _, bands, channels = d_y.shape
        d_taps = torch.zeros(clips, 9, bands, channels)
        for_each(_backward, [ctx.padded, raw(d_y.contiguous().flatten(2)), raw(d_taps.flatten(2))], channels)
        return None, d_taps.sum((0, 2)).T.reshape(channels, 1, 3, 3)


def first_conv(features: Tensor, weight: Tensor) -> Tensor:
    """(clip, frame, band) to (clip, frame, band, channel), without a bias or a gradient for the features."""
    return _FirstConv.apply(features.contiguous(), weight)
