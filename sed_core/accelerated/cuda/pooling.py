"""Context gate or ReLU, dropout and average pooling in one pass. The backward pass draws the same mask again."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from sed_core.accelerated.cuda.batch_norm import tile_shape


@triton.jit
def _pool(
    cells, gate, seed, pooled, d_cells, d_gate, rows, frames, bands, rate,
    channels: tl.constexpr, time_pool: tl.constexpr, band_pool: tl.constexpr,
    height: tl.constexpr, columns: tl.constexpr,
):  # fmt: skip
    """Fill `pooled`; or, given `d_cells`, read `pooled` as the output's gradient and fill the inputs'."""
    row, channel = tl.program_id(0) * height + tl.arange(0, height)[:, None], tl.arange(0, columns)[None, :]
    inside, out = (row < rows) & (channel < channels), row * channels + channel
    pooled_frames, pooled_bands = frames // time_pool, bands // band_pool
    line = row // pooled_bands
    frame = line // pooled_frames * frames + line % pooled_frames * time_pool
    corner = (frame.to(tl.int64) * bands + row % pooled_bands * band_pool) * channels + channel
    share, key = 1 / ((1 - rate) * time_pool * band_pool), tl.load(seed)
    if d_cells is None:
        total = tl.zeros((height, columns), tl.float32)
    else:
        total = tl.load(pooled + out, inside).to(tl.float32) * share
    for i in tl.static_range(time_pool * band_pool):
        # One Philox block serves four cells. Seven rounds pass BigCrush (Salmon et al., 2011).
        if i % 4 == 0:
            draw, second, third, fourth = tl.rand4x(key + i, out, 7)
        else:
            draw, second, third = second, third, fourth
        cell = corner + (i // band_pool * bands + i % band_pool) * channels
        x = tl.load(cells + cell, inside).to(tl.float32)
        if gate is None:  # noqa: SIM108 - decided when compiling
            opening = (x > 0).to(tl.float32)
        else:
            opening = tl.sigmoid(tl.load(gate + cell, inside).to(tl.float32))
        passed = tl.where(draw >= rate, opening, 0)
        if d_cells is None:
            total += x * passed
        else:
            tl.store(d_cells + cell, total * passed, inside)
            if gate is not None:
                tl.store(d_gate + cell, total * passed * x * (1 - opening), inside)
    if d_cells is None:
        tl.store(pooled + out, total * share, inside)


def _launch(buffers: list[Any], rate: float, pool: tuple[int, int]) -> None:
    cells, _, _, pooled, _, _ = buffers
    _, frames, bands, channels = cells.shape
    rows, (height, columns) = pooled.numel() // channels, tile_shape(channels)
    assert pooled.numel() < 2**31, "the pooled cells are indexed with 32 bits"
    _pool[(triton.cdiv(rows, height),)](
        *buffers, rows, frames, bands, float(rate), channels, *pool, height, columns, num_warps=8
    )


class _ActivatePool(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, cells: Tensor, gate: Tensor | None, rate: float, pool: tuple[int, int]) -> Tensor:
        clips, frames, bands, channels = cells.shape
        pooled = cells.new_empty(clips, frames // pool[0], bands // pool[1], channels)
        seed = torch.randint(2**62, (1,), device=cells.device)
        _launch([cells, gate, seed, pooled, None, None], rate, pool)
        ctx.save_for_backward(cells, gate, seed)
        ctx.rate, ctx.pool = rate, pool
        return pooled

    @staticmethod
    def backward(ctx: Any, d_pooled: Tensor) -> tuple[Tensor | None, ...]:
        cells, gate, seed = ctx.saved_tensors
        d_cells, d_gate = torch.empty_like(cells), None if gate is None else torch.empty_like(gate)
        for gradient in (d_cells,) if d_gate is None else (d_cells, d_gate):
            # Frames and bands that fill no window.
            gradient[:, d_pooled.shape[1] * ctx.pool[0] :].zero_()
            gradient[:, :, d_pooled.shape[2] * ctx.pool[1] :].zero_()
        _launch([cells, gate, seed, d_pooled.contiguous(), d_cells, d_gate], ctx.rate, ctx.pool)
        return d_cells, d_gate, None, None


def activate_and_pool(cells: Tensor, gate: Tensor | None, rate: float, pool: tuple[int, int]) -> Tensor:
    """`cells` and the gate's logits are (clip, frame, band, channel). Without a gate, the activation is ReLU."""
    return _ActivatePool.apply(cells.contiguous(), None if gate is None else gate.contiguous(), rate, pool)
