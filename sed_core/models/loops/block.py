"""Batch norm, context gate or ReLU, dropout and average pooling, in as few passes over the cells as they allow.

The loops see (clip, frame, band · channel), and `factors` repeated for each band, so that rows are long.
"""

from typing import Any

import numpy as np
import torch
from numpy import float32, uint32
from torch import Tensor, nn

from sed_core.compiled import vectorised
from sed_core.models.loops.cells import ONE, ZERO, Cells, for_each, is_kept, load, mask_of, raw, sigmoid, store


@vectorised
def _sums(a: Cells, b: Cells, out: Cells, centre: Cells, square: bool) -> None:
    """For each clip, over its frames: x and x · (b - centre), where x is a, or with `square` a - centre."""
    for clip in range(len(a)):
        total, product = out[clip, 0], out[clip, 1]
        for frame in range(a.shape[1]):
            first, second = a[clip, frame], b[clip, frame]
            for j in range(len(first)):
                x = load(first[j]) - (centre[j] if square else ZERO)
                total[j] += x
                product[j] += x * (load(second[j]) - centre[j])


@vectorised
def _pool(
    cells: Cells, gate: Cells | None, keys: Cells, pooled: Cells,
    factors: Cells, dropped: uint32, share: float32, time_pool: int, band_pool: int,
) -> None:  # fmt: skip
    scale, offset, total = factors[0], factors[1], np.empty(cells.shape[2], float32)
    channels = pooled.shape[3]
    for clip in range(len(cells)):
        for line in range(pooled.shape[1]):
            total[:] = 0
            for frame in range(line * time_pool, (line + 1) * time_pool):
                row, key = cells[clip, frame], keys[clip, frame]
                logits = row if gate is None else gate[clip, frame]
                for j in range(len(row)):
                    x = load(row[j]) * scale[j] + offset[j]
                    x = (ZERO if x < 0 else x) if gate is None else x * sigmoid(load(logits[j]))
                    total[j] += x * float32(is_kept(key, j, dropped))
            for band in range(pooled.shape[2]):
                out, first = pooled[clip, line, band], total[band * band_pool * channels :]
                for other in range(1, band_pool):
                    beside = first[other * channels :]
                    for j in range(channels):
                        first[j] += beside[j]
                for j in range(channels):
                    store(out, j, first[j] * share)


@vectorised
def _unpool(
    cells: Cells, gate: Cells | None, keys: Cells, d_pooled: Cells, d_normed: Cells, d_bias: Cells,
    factors: Cells, dropped: uint32, share: float32, time_pool: int, band_pool: int,
) -> None:  # fmt: skip
    """Fills `d_normed`, and turns `gate` into its own gradient, which `d_bias` sums."""
    scale, offset, spread = factors[0], factors[1], np.zeros(cells.shape[2], float32)
    channels = d_pooled.shape[3]
    for clip in range(len(cells)):
        for frame in range(cells.shape[1]):
            if frame // time_pool >= d_pooled.shape[1]:
                spread[:] = 0
            elif frame % time_pool == 0:
                for band in range(d_pooled.shape[2] * band_pool):
                    given, into = d_pooled[clip, frame // time_pool, band // band_pool], spread[band * channels :]
                    for j in range(channels):
                        into[j] = load(given[j]) * share
            row, key, out, total = cells[clip, frame], keys[clip, frame], d_normed[clip, frame], d_bias[clip]
            logits = row if gate is None else gate[clip, frame]
            for j in range(len(row)):
                x, passed = load(row[j]) * scale[j] + offset[j], spread[j] * float32(is_kept(key, j, dropped))
                if gate is None:
                    store(out, j, passed * float32(x > 0))
                else:
                    opening = sigmoid(load(logits[j]))
                    d_logit = passed * x * opening * (ONE - opening)
                    store(out, j, passed * opening)
                    store(logits, j, d_logit)
                    total[j] += d_logit


@vectorised
def _unnormalise(cells: Cells, gradient: Cells, factors: Cells) -> None:
    scale, offset, slope = factors[0], factors[1], factors[2]
    for clip in range(len(cells)):
        for frame in range(cells.shape[1]):
            row, out = cells[clip, frame], gradient[clip, frame]
            for j in range(len(row)):
                store(out, j, load(out[j]) * scale[j] + offset[j] + load(row[j]) * slope[j])


def _rows(cells: Tensor | None) -> Cells | None:
    return None if cells is None else raw(cells.flatten(2))


def _by_band(cells: Tensor, *factors: Tensor) -> Cells:
    return raw(torch.stack(factors).float().repeat(1, cells.shape[2]))


def _means(a: Tensor, b: Tensor, centre: Tensor, square: bool) -> Tensor:
    """(2, channel) in float64. The partial sums are by clip, so the threads' number does not change them."""
    clips, frames, bands, channels = a.shape
    sums = torch.zeros(clips, 2, bands, channels)
    for_each(_sums, [_rows(a), _rows(b), _rows(sums)], _by_band(a, centre)[0], square)
    return sums.sum((0, 2), dtype=torch.float64) / (clips * frames * bands)


def _batch_statistics(cells: Tensor, shift: Tensor, norm: nn.BatchNorm2d) -> tuple[Tensor, Tensor]:
    # Squares about a rough mean lose no digits to it.
    centre, count = cells[:, cells.shape[1] // 2].float().mean((0, 1)), cells[..., 0].numel()
    beside, squares = _means(cells, cells, centre, square=True)
    mean, variance = (centre + beside).float(), (squares - beside.square()).clamp_min(0).float()
    assert norm.momentum is not None
    norm.get_buffer("running_mean").lerp_(mean + shift, norm.momentum)
    norm.get_buffer("running_var").lerp_(variance * (count / max(1, count - 1)), norm.momentum)
    norm.get_buffer("num_batches_tracked").add_(1)
    return mean, variance


class _Block(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, cells: Tensor, shift: Tensor, weight: Tensor, bias: Tensor, gate_weight: Tensor | None,
        gate_bias: Tensor | None, norm: nn.BatchNorm2d, rate: float, pool: tuple[int, int],
    ) -> Tensor:  # fmt: skip
        clips, frames, bands, channels = cells.shape
        if norm.training:
            mean, variance = _batch_statistics(cells, shift, norm)
        else:
            mean, variance = norm.get_buffer("running_mean") - shift, norm.get_buffer("running_var")
        inverse = (variance + norm.eps).rsqrt()
        scale, gate = weight * inverse, None
        offset = bias - mean * scale
        if gate_weight is not None and gate_bias is not None:
            # The gate takes the norm into its weights, so the normed cells are never written out.
            folded = gate_weight * scale, (gate_weight * offset).sum(1) + gate_bias
            gate = nn.functional.linear(cells, *(each.to(cells.dtype) for each in folded))
        keys, dropped = mask_of((clips, frames), rate)
        pooled = cells.new_empty(clips, frames // pool[0], bands // pool[1], channels)
        settings = _by_band(cells, scale, offset), dropped, float32(1 / ((1 - rate) * pool[0] * pool[1])), *pool
        for_each(_pool, [_rows(cells), _rows(gate), keys, raw(pooled)], *settings)
        ctx.save_for_backward(cells, gate, gate_weight, mean, inverse, scale, offset)
        ctx.keys, ctx.settings, ctx.training = keys, settings, norm.training
        return pooled

    @staticmethod
    def backward(ctx: Any, d_pooled: Tensor) -> tuple[Tensor | None, ...]:
        cells, gate, gate_weight, mean, inverse, scale, offset = ctx.saved_tensors
        clips, frames, bands, channels = cells.shape
        gradient, d_logits = torch.empty_like(cells), torch.zeros(clips, bands * channels)
        buffers = [_rows(cells), _rows(gate), ctx.keys, raw(d_pooled.contiguous()), _rows(gradient), raw(d_logits)]
        for_each(_unpool, buffers, *ctx.settings)
        d_gate_weight = d_gate_bias = None
        if gate is not None:
            # The saved logits are gone now, so torch must refuse a second backward pass.
            torch.autograd.graph.increment_version(gate)
            d_gate, d_gate_bias = gate.view(-1, channels), d_logits.view(-1, channels).sum(0)
            gradient.view(-1, channels).addmm_(d_gate, gate_weight.to(cells.dtype))
            d_gate_weight = (d_gate.T @ cells.view(-1, channels)) * scale + torch.outer(d_gate_bias, offset)
        level, tilt = _means(gradient, cells, mean, square=False).float()
        # In evaluation the statistics do not depend on the cells.
        slope, count = -scale * inverse.square() * tilt * ctx.training, clips * frames * bands
        factors = _by_band(cells, scale, -scale * level * ctx.training - slope * mean, slope)
        for_each(_unnormalise, [_rows(cells), _rows(gradient)], factors)
        d_shift = scale * level * count * (not ctx.training)
        return gradient, d_shift, tilt * inverse * count, level * count, d_gate_weight, d_gate_bias, None, None, None


def norm_to_pool(
    cells: Tensor,
    shift: Tensor | None,
    norm: nn.BatchNorm2d,
    gate: nn.Linear | None,
    rate: float,
    pool: tuple[int, int],
) -> Tensor:
    """A block after its convolution, whose output is `cells + shift`, (clip, frame, band, channel)."""
    shift = torch.zeros_like(norm.bias) if shift is None else shift
    gating = (None, None) if gate is None else (gate.weight, gate.bias)
    return _Block.apply(cells.contiguous(), shift, norm.weight, norm.bias, *gating, norm, rate, pool)
