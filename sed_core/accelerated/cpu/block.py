"""Batch norm, context gate or ReLU, dropout and average pooling, in as few passes over the cells as they allow.

The loops see (clip, frame, band · channel), and each clip's `factors` repeated for each band, so that rows are long.
"""

from typing import Any

import numpy as np
import torch
from numpy import float32, uint32
from torch import Tensor, nn

from sed_core.accelerated.cpu.cells import ONE, ZERO, Cells, is_kept, load, mask_of, raw, sigmoid, store
from sed_core.accelerated.cpu.threads import for_each
from sed_core.base.compiled import vectorised


@vectorised
def _add_row(a: Cells, b: Cells, total: Cells, product: Cells, centre: Cells, square: bool) -> None:
    """Adds x and x · (b - centre), where x is a, or with `square` a - centre."""
    for j in range(len(a)):
        x = load(a[j]) - (centre[j] if square else ZERO)
        total[j] += x
        product[j] += x * (load(b[j]) - centre[j])


@vectorised
def _sums(a: Cells, b: Cells, out: Cells, centres: Cells, square: bool) -> None:
    for clip in range(len(a)):
        total, product, centre = out[clip, 0], out[clip, 1], centres[clip, 0]
        for frame in range(a.shape[1]):
            _add_row(a[clip, frame], b[clip, frame], total, product, centre, square)


@vectorised
def _pool(
    cells: Cells, gate: Cells | None, keys: Cells, pooled: Cells,
    factors: Cells, dropped: uint32, share: float32, time_pool: int, band_pool: int,
) -> None:  # fmt: skip
    total = np.empty(cells.shape[2], float32)
    channels = pooled.shape[3]
    for clip in range(len(cells)):
        scale, offset = factors[clip, 0], factors[clip, 1]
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
    cells: Cells, gate: Cells | None, keys: Cells, d_pooled: Cells, d_normed: Cells, sums: Cells,
    factors: Cells, dropped: uint32, share: float32, time_pool: int, band_pool: int,
) -> None:  # fmt: skip
    """Fills `d_normed`, and turns `gate` into its own gradient, which `sums` adds up.

    Without a gate `d_normed` is complete, so `sums` gets its `_sums` while each row is in the cache.
    """
    spread, channels = np.zeros(cells.shape[2], float32), d_pooled.shape[3]
    for clip in range(len(cells)):
        scale, offset, mean, total = factors[clip, 0], factors[clip, 1], factors[clip, 2], sums[clip, 0]
        for frame in range(cells.shape[1]):
            if frame // time_pool >= d_pooled.shape[1]:
                spread[:] = 0
            elif frame % time_pool == 0:
                for band in range(d_pooled.shape[2] * band_pool):
                    given, into = d_pooled[clip, frame // time_pool, band // band_pool], spread[band * channels :]
                    for j in range(channels):
                        into[j] = load(given[j]) * share
            row, key, out = cells[clip, frame], keys[clip, frame], d_normed[clip, frame]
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
            if gate is None:
                _add_row(out, row, total, sums[clip, 1], mean, False)


@vectorised
def _unnormalise(cells: Cells, gradient: Cells, factors: Cells) -> None:
    for clip in range(len(cells)):
        scale, offset, slope = factors[clip, 0], factors[clip, 1], factors[clip, 2]
        for frame in range(cells.shape[1]):
            row, out = cells[clip, frame], gradient[clip, frame]
            for j in range(len(row)):
                store(out, j, load(out[j]) * scale[j] + offset[j] + load(row[j]) * slope[j])


def _rows(cells: Tensor | None) -> Cells | None:
    return None if cells is None else raw(cells.flatten(2))


class _Groups:
    """Runs of clips that batch norm sees one at a time. Their statistics are (group, channel)."""

    def __init__(self, cells: Tensor, sizes: tuple[int, ...]) -> None:
        self.shape, self.sizes = cells.shape, list(sizes)
        self.counts = torch.tensor(sizes)[:, None] * cells.shape[1] * cells.shape[2]

    def for_loops(self, *factors: Tensor) -> Cells:
        return np.tile(raw(torch.stack(factors, 1).float()), self.shape[2]).repeat(self.sizes, 0)

    def rows(self, cells: Tensor) -> list[Tensor]:
        return [part.flatten(0, 2) for part in cells.split(self.sizes)]

    def new_sums(self) -> Cells:
        """They are by clip, so the threads' number does not change them."""
        return np.zeros((self.shape[0], 2, self.shape[2] * self.shape[3]), float32)

    def means(self, sums: Cells) -> Tensor:
        """(2, group, channel) in float64."""
        by_clip = sums.reshape(len(sums), 2, *self.shape[2:]).sum(2, np.float64)
        by_group = np.add.reduceat(by_clip, np.cumsum([0, *self.sizes[:-1]]))
        return torch.from_numpy(by_group).transpose(0, 1) / self.counts

    def moments(self, a: Tensor, b: Tensor, centre: Tensor, square: bool) -> Tensor:
        for_each(_sums, [_rows(a), _rows(b), sums := self.new_sums(), self.for_loops(centre)], square)
        return self.means(sums)


def _batch_statistics(cells: Tensor, groups: _Groups, shift: Tensor, norm: nn.BatchNorm2d) -> tuple[Tensor, Tensor]:
    # Squares about a rough mean lose no digits to it.
    middles = cells[:, cells.shape[1] // 2].float().split(groups.sizes)
    centre = torch.stack([middle.mean((0, 1)) for middle in middles])
    beside, squares = groups.moments(cells, cells, centre, square=True)
    mean, variance = (centre + beside).float(), (squares - beside.square()).clamp_min(0).float()
    unbiased = variance * (groups.counts / (groups.counts - 1).clamp_min(1))
    assert norm.momentum is not None
    for name, values in (("running_mean", mean + shift), ("running_var", unbiased)):
        for value in values:
            norm.get_buffer(name).lerp_(value, norm.momentum)
    norm.get_buffer("num_batches_tracked").add_(len(mean))
    return mean, variance


class _Block(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, cells: Tensor, shift: Tensor, weight: Tensor, bias: Tensor, gate_weight: Tensor | None,
        gate_bias: Tensor | None, norm: nn.BatchNorm2d, rate: float, pool: tuple[int, int], sizes: tuple[int, ...],
    ) -> Tensor:  # fmt: skip
        clips, frames, bands, channels = cells.shape
        groups = _Groups(cells, sizes if norm.training else (clips,))
        if norm.training:
            mean, variance = _batch_statistics(cells, groups, shift, norm)
        else:
            mean, variance = norm.get_buffer("running_mean")[None] - shift, norm.get_buffer("running_var")[None]
        inverse = (variance + norm.eps).rsqrt()
        scale, gate = weight * inverse, None
        offset = bias - mean * scale
        if gate_weight is not None and gate_bias is not None:
            # The gate takes the norm into its weights, so the normed cells are never written out.
            gate = torch.empty_like(cells)
            weights = (gate_weight * scale[:, None]).to(cells.dtype)
            biases = ((gate_weight * offset[:, None]).sum(2) + gate_bias).to(cells.dtype)
            for group, (rows, out) in enumerate(zip(groups.rows(cells), groups.rows(gate), strict=True)):
                torch.addmm(biases[group], rows, weights[group].T, out=out)
        keys, dropped = mask_of((clips, frames), rate)
        pooled, factors = (
            cells.new_empty(clips, frames // pool[0], bands // pool[1], channels),
            groups.for_loops(scale, offset, mean),
        )
        settings = dropped, float32(1 / ((1 - rate) * pool[0] * pool[1])), *pool
        for_each(_pool, [_rows(cells), _rows(gate), keys, raw(pooled), factors], *settings)
        ctx.save_for_backward(cells, gate, gate_weight, mean, inverse, scale, offset)
        ctx.groups, ctx.keys, ctx.factors, ctx.settings, ctx.training = groups, keys, factors, settings, norm.training
        return pooled

    @staticmethod
    def backward(ctx: Any, d_pooled: Tensor) -> tuple[Tensor | None, ...]:
        cells, gate, gate_weight, mean, inverse, scale, offset = ctx.saved_tensors
        groups, gradient, sums = ctx.groups, torch.empty_like(cells), ctx.groups.new_sums()
        buffers = [_rows(cells), _rows(gate), ctx.keys, raw(d_pooled.contiguous()), _rows(gradient), sums, ctx.factors]
        for_each(_unpool, buffers, *ctx.settings)
        means, d_gate_weight, d_gate_bias = groups.means(sums), None, None
        if gate is not None:
            # The saved logits are gone now, so torch must refuse a second backward pass.
            torch.autograd.graph.increment_version(gate)
            d_biases = (means[0] * groups.counts).float()
            d_gate_weight, d_gate_bias = (d_biases[:, :, None] * offset[:, None]).sum(0), d_biases.sum(0)
            gradient.view(-1, len(gate_weight)).addmm_(gate.flatten(0, 2), gate_weight.to(cells.dtype))
            # By clip, since one product over all cells would use one thread.
            by_clip = (gate.flatten(1, 2).mT @ cells.flatten(1, 2)).split(groups.sizes)
            d_gate_weight += sum(part.sum(0, dtype=own.dtype) * own for part, own in zip(by_clip, scale, strict=True))
            means = groups.moments(gradient, cells, mean, square=False)
        level, tilt = means.float()
        # In evaluation the statistics do not depend on the cells.
        slope = -scale * inverse.square() * tilt * ctx.training
        factors = groups.for_loops(scale, -scale * level * ctx.training - slope * mean, slope)
        for_each(_unnormalise, [_rows(cells), _rows(gradient), factors])
        d_norm = torch.stack([scale * level * (not ctx.training), tilt * inverse, level]) * groups.counts
        return gradient, *d_norm.sum(1), d_gate_weight, d_gate_bias, None, None, None, None


def norm_to_pool(
    cells: Tensor,
    shift: Tensor | None,
    norm: nn.BatchNorm2d,
    gate: nn.Linear | None,
    rate: float,
    pool: tuple[int, int],
    groups: tuple[int, ...],
) -> Tensor:
    """A block after its convolution, whose output is `cells + shift`, (clip, frame, band, channel)."""
    shift = torch.zeros_like(norm.bias) if shift is None else shift
    gating = (None, None) if gate is None else (gate.weight, gate.bias)
    return _Block.apply(cells.contiguous(), shift, norm.weight, norm.bias, *gating, norm, rate, pool, groups)
