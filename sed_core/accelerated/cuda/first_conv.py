"""The 3x3 convolution of a single channel in bfloat16, where cuDNN is several times slower than memory."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

_CELLS, _PARTIAL_SUMS = 128, 1024


@triton.jit
def _patches(x, cell, cells, frames, bands):
    """(cell, 16): the nine neighbours of each cell, then zeros, since a product needs 16."""
    tap = tl.arange(0, 16)[None, :]
    frame, band = cell // bands % frames + tap // 3 - 1, cell % bands + tap % 3 - 1
    inside = (cell < cells) & (tap < 9) & (frame >= 0) & (frame < frames) & (band >= 0) & (band < bands)
    return tl.load(x + cell + (tap // 3 - 1) * bands + tap % 3 - 1, inside, 0)


@triton.jit
def _forward(x, weight, y, cells, frames, bands, channels: tl.constexpr, columns: tl.constexpr, height: tl.constexpr):
    cell = tl.program_id(0) * height + tl.arange(0, height)[:, None]
    tap, channel = tl.arange(0, 16)[:, None], tl.arange(0, columns)[None, :]
    kernel = tl.load(weight + channel * 9 + tap, (tap < 9) & (channel < channels), 0).to(tl.bfloat16)
    product = tl.dot(_patches(x, cell, cells, frames, bands), kernel)
    tl.store(y + cell.to(tl.int64) * channels + channel, product, (cell < cells) & (channel < channels))


@triton.jit
def _backward(
    x, d_y, partial, cells, frames, bands, channels: tl.constexpr, columns: tl.constexpr, height: tl.constexpr
):
    total, channel = tl.zeros((16, columns), tl.float32), tl.arange(0, columns)[None, :]
    for tile in range(tl.program_id(0), tl.cdiv(cells, height), tl.num_programs(0)):
        cell = tile * height + tl.arange(0, height)[:, None]
        d_cells = tl.load(d_y + cell.to(tl.int64) * channels + channel, (cell < cells) & (channel < channels), 0)
        total = tl.dot(tl.trans(_patches(x, cell, cells, frames, bands)), d_cells, total)
    tl.store(partial + (tl.program_id(0) * 16 + tl.arange(0, 16)[:, None]) * columns + channel, total)


def _sizes(x: Tensor, channels: int) -> tuple[int, ...]:
    return x.numel(), *x.shape[1:], channels, max(16, triton.next_power_of_2(channels)), _CELLS


class _FirstConv(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor) -> Tensor:
        y = x.new_empty(*x.shape, len(weight))
        _forward[(triton.cdiv(x.numel(), _CELLS),)](x, weight, y, *_sizes(x, len(weight)))
        ctx.save_for_backward(x)
        return y

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> tuple[None, Tensor]:
        (x,), channels = ctx.saved_tensors, d_y.shape[-1]
        sizes = _sizes(x, channels)
        partial = x.new_empty(_PARTIAL_SUMS, 16, sizes[-2], dtype=torch.float32)
        _backward[(_PARTIAL_SUMS,)](x, d_y.contiguous(), partial, *sizes)
        return None, partial.sum(0)[:9, :channels].T.reshape(channels, 1, 3, 3)


def first_conv(features: Tensor, weight: Tensor) -> Tensor:
    """(clip, frame, band) to (clip, frame, band, channel), without a bias or a gradient for the features."""
    return _FirstConv.apply(features.contiguous(), weight.contiguous())
