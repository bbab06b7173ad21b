"""Training-mode batch norm on channels-last cells, for each group of a batch, at memory speed."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor, nn

_PARTIAL_SUMS = 512


def tile_shape(channels: int) -> tuple[int, int]:
    """The rows and columns that one program takes."""
    columns = triton.next_power_of_2(channels)
    return max(1, 2048 // columns), columns


@triton.jit
def _cells(tile, rows, channels: tl.constexpr, height: tl.constexpr, columns: tl.constexpr):
    row, channel = tl.cast(tile, tl.int64) * height + tl.arange(0, height)[:, None], tl.arange(0, columns)[None, :]
    return row * channels + channel, (row < rows) & (channel < channels)


@triton.jit
def _partial_sums(a, b, partial, rows, channels: tl.constexpr, height: tl.constexpr, columns: tl.constexpr):
    """This program's share of Σ a and Σ a·b for each channel. Without `b`, it is `a`."""
    plain, product = tl.zeros((height, columns), tl.float32), tl.zeros((height, columns), tl.float32)
    for tile in tl.range(tl.program_id(0), tl.cdiv(rows, height), tl.num_programs(0), num_stages=4):
        cell, inside = _cells(tile, rows, channels, height, columns)
        values = tl.load(a + cell, inside, 0).to(tl.float32)
        plain += values
        product += values * (values if b is None else tl.load(b + cell, inside, 0).to(tl.float32))
    channel = tl.arange(0, columns)
    partial += channel * 2 * tl.num_programs(0) + tl.program_id(0)
    tl.store(partial, tl.sum(plain, 0), channel < channels)
    tl.store(partial + tl.num_programs(0), tl.sum(product, 0), channel < channels)


@triton.jit
def _totals(partial, parts, most: tl.constexpr):
    part = tl.arange(0, most)
    partial += tl.program_id(0) * 2 * parts + part
    return tl.sum(tl.load(partial, part < parts, 0), 0), tl.sum(tl.load(partial + parts, part < parts, 0), 0)


@triton.jit
def _forward_factors(
    partial, weight, bias, shift, running_mean, running_var, factors, parts, count, eps, momentum, most: tl.constexpr
):
    """For one channel: the output's factor and offset, then the mean and the inverse deviation."""
    channel, channels = tl.program_id(0), tl.num_programs(0)
    total, squares = _totals(partial, parts, most)
    mean = total / count
    variance = tl.maximum(squares / count - mean * mean, 0, propagate_nan=tl.PropagateNan.ALL)
    inverse = 1 / tl.sqrt(variance + eps)
    scale = tl.load(weight + channel) * inverse
    tl.store(factors + channel, scale)
    tl.store(factors + channels + channel, tl.load(bias + channel) - mean * scale)
    tl.store(factors + 2 * channels + channel, mean)
    tl.store(factors + 3 * channels + channel, inverse)
    if shift is not None:
        mean += tl.load(shift + channel)
    old_mean, old_variance = tl.load(running_mean + channel), tl.load(running_var + channel)
    tl.debug_barrier()
    tl.store(running_mean + channel, old_mean + momentum * (mean - old_mean))
    tl.store(running_var + channel, old_variance + momentum * (variance * count / (count - 1) - old_variance))


@triton.jit
def _backward_factors(partial, forward, factors, d_affine, parts, count, most: tl.constexpr):
    """For one channel: d_input = d_output · factors[0] + factors[1] + input · factors[2]."""
    channel, channels = tl.program_id(0), tl.num_programs(0)
    d_bias, product = _totals(partial, parts, most)
    scale, mean = tl.load(forward + channel), tl.load(forward + 2 * channels + channel)
    inverse = tl.load(forward + 3 * channels + channel)
    d_weight = (product - mean * d_bias) * inverse
    slope = -scale * inverse * d_weight / count
    tl.store(factors + channel, scale)
    tl.store(factors + channels + channel, -scale * d_bias / count - slope * mean)
    tl.store(factors + 2 * channels + channel, slope)
    tl.store(d_affine + channel, d_weight)
    tl.store(d_affine + channels + channel, d_bias)


@triton.jit
def _affine(a, b, factors, out, rows, channels: tl.constexpr, height: tl.constexpr, columns: tl.constexpr):
    cell, inside = _cells(tl.program_id(0), rows, channels, height, columns)
    channel = tl.arange(0, columns)[None, :]
    factors += channel
    value = tl.load(a + cell, inside) * tl.load(factors, channel < channels)
    value += tl.load(factors + channels, channel < channels)
    if b is not None:
        value += tl.load(b + cell, inside) * tl.load(factors + 2 * channels, channel < channels)
    tl.store(out + cell, value, inside)


def _pass(kernel: Any, most_programs: int | None, a: Tensor, *others: Tensor | None) -> int:
    """Launch a kernel over the cells of `a`. Returns how many programs ran."""
    channels = a.shape[-1]
    rows, (height, columns) = a.numel() // channels, tile_shape(channels)
    programs = min(triton.cdiv(rows, height), most_programs or rows)
    kernel[(programs,)](a, *others, rows, channels, height, columns)
    return programs


class _BatchNorm(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        cells: Tensor,
        weight: Tensor,
        bias: Tensor,
        shift: Tensor | None,
        norm: nn.BatchNorm2d,
        groups: list[int],
    ) -> Tensor:
        channels, normed = cells.shape[-1], torch.empty_like(cells)
        partial, factors = weight.new_empty(channels, 2, _PARTIAL_SUMS), weight.new_empty(len(groups), 4, channels)
        for part, out, own in zip(cells.split(groups), normed.split(groups), factors, strict=True):
            parts, count = _pass(_partial_sums, _PARTIAL_SUMS, part, None, partial), part.numel() / channels
            buffers = partial, weight, bias, shift, norm.running_mean, norm.running_var, own
            _forward_factors[(channels,)](*buffers, parts, count, norm.eps, norm.momentum, _PARTIAL_SUMS)
            _pass(_affine, None, part, None, own, out)
        norm.get_buffer("num_batches_tracked").add_(len(groups))
        ctx.save_for_backward(cells, factors)
        ctx.groups, ctx.shifted = groups, shift is not None
        return normed

    @staticmethod
    def backward(ctx: Any, d_normed: Tensor) -> tuple[Tensor | None, ...]:
        (cells, forward), groups = ctx.saved_tensors, ctx.groups
        channels, d_cells = cells.shape[-1], torch.empty_like(cells)
        partial, factors = forward.new_empty(channels, 2, _PARTIAL_SUMS), forward.new_empty(3, channels)
        d_affine = forward.new_zeros(len(groups), 3, channels)
        splits = (tensor.split(groups) for tensor in (cells, d_normed.contiguous(), d_cells))
        for part, d_part, out, own, d_own in zip(*splits, forward, d_affine, strict=True):
            parts, count = _pass(_partial_sums, _PARTIAL_SUMS, d_part, part, partial), part.numel() / channels
            _backward_factors[(channels,)](partial, own, factors, d_own, parts, count, _PARTIAL_SUMS)
            _pass(_affine, None, d_part, part, factors, out)
        d_weight, d_bias, zeros = d_affine.sum(0)
        return d_cells, d_weight, d_bias, zeros if ctx.shifted else None, None, None


def batch_norm(cells: Tensor, shift: Tensor | None, norm: nn.BatchNorm2d, groups: tuple[int, ...]) -> Tensor:
    """`norm` of `cells + shift`, (clip, frame, band, channel), one group of clips at a time.

    Subtracting the mean cancels `shift`, a convolution's bias, so it only enters the running mean.
    """
    return _BatchNorm.apply(cells.contiguous(), norm.weight, norm.bias, shift, norm, list(groups))
