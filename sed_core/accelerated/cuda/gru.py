"""A bidirectional GRU in Triton, for bfloat16 training on a GPU.

cuDNN takes four slow launches for each time step of a layer. This takes one for both directions, with the
recurrent product and the gates fused. States stay in float32. It needs a CUDA graph to pay off.

The buffers `states` and `d_hidden` have a frame of zeros at each end, so the first step needs no branch.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor, nn
from torch.nn import functional

_CLIPS, _UNITS = 16, 32


@triton.jit
def _tile(step, clips, frames, width: tl.constexpr, tile_clips: tl.constexpr, tile_units: tl.constexpr):
    """This program's clips and units, and its row in the buffers without and with the end frames."""
    clip = tl.program_id(0) * tile_clips + tl.arange(0, tile_clips)[:, None]
    unit = tl.program_id(1) * tile_units + tl.arange(0, tile_units)[None, :]
    direction = tl.program_id(2)
    frame = step + direction * (frames - 1 - 2 * step)
    row = (clip.to(tl.int64) * frames + frame) * 2 + direction
    return clip, unit, (clip < clips) & (unit < width), row, row + 4 * clip + 2


@triton.jit(do_not_specialize=["step"])
def _forward_step(
    inputs, weight, bias, states, gates, step, clips, frames,
    width: tl.constexpr, depth: tl.constexpr, tile_clips: tl.constexpr, tile_units: tl.constexpr,
):  # fmt: skip
    clip, unit, inside, row, padded_row = _tile(step, clips, frames, width, tile_clips, tile_units)
    direction = tl.program_id(2)
    earlier = states + (padded_row - 2 + 4 * direction) * width
    weight += direction * 3 * width * width + unit * width
    bias += direction * 3 * width + unit
    # Loaded first, so that the product hides their latency.
    inputs += row * 3 * width + unit
    reset_in, update_in = tl.load(inputs, inside), tl.load(inputs + width, inside)
    new_in, kept = tl.load(inputs + 2 * width, inside), tl.load(earlier + unit, inside)
    zero = tl.zeros((tile_clips, tile_units), tl.float32)
    reset = zero + tl.load(bias, unit < width)
    update = zero + tl.load(bias + width, unit < width)
    recalled = zero + tl.load(bias + 2 * width, unit < width)
    for first in tl.static_range(0, width, depth):
        k = first + tl.arange(0, depth)
        state = tl.load(earlier + k[None, :], (clip < clips) & (k[None, :] < width), 0).to(tl.bfloat16)
        known = (k[:, None] < width) & (unit < width)
        to_reset = tl.load(weight + k[:, None], known, 0)
        to_update = tl.load(weight + width * width + k[:, None], known, 0)
        to_new = tl.load(weight + 2 * width * width + k[:, None], known, 0)
        reset, update = tl.dot(state, to_reset, reset), tl.dot(state, to_update, update)
        recalled = tl.dot(state, to_new, recalled)
    reset, update = tl.sigmoid(reset + reset_in), tl.sigmoid(update + update_in)
    new = 2 * tl.sigmoid(2 * (reset * recalled + new_in)) - 1
    tl.store(states + padded_row * width + unit, new + update * (kept - new), inside)
    gates += row * 4 * width + unit
    tl.store(gates, reset, inside)
    tl.store(gates + width, update, inside)
    tl.store(gates + 2 * width, new, inside)
    tl.store(gates + 3 * width, recalled, inside)


@triton.jit(do_not_specialize=["step"])
def _backward_step(
    d_output, weight, states, gates, carried, d_inputs, d_hidden, step, clips, frames,
    width: tl.constexpr, depth: tl.constexpr, tile_clips: tl.constexpr, tile_units: tl.constexpr,
):  # fmt: skip
    clip, unit, inside, row, padded_row = _tile(step, clips, frames, width, tile_clips, tile_units)
    direction = tl.program_id(2)
    later = d_hidden + (padded_row + 2 - 4 * direction) * 3 * width
    weight += direction * 3 * width * width + unit
    carried += (clip * 2 + direction) * width + unit
    gates += row * 4 * width + unit
    reset, update, new = tl.load(gates, inside), tl.load(gates + width, inside), tl.load(gates + 2 * width, inside)
    earlier = tl.load(states + (padded_row - 2 + 4 * direction) * width + unit, inside)
    recalled = tl.load(gates + 3 * width, inside)
    d_state = tl.load(d_output + row * width + unit, inside) + tl.load(carried, inside)
    for first in tl.static_range(0, 3 * width, depth):
        k = first + tl.arange(0, depth)
        d_later = tl.load(later + k[None, :], (clip < clips) & (k[None, :] < 3 * width), 0)
        rows = tl.load(weight + k[:, None] * width, (k[:, None] < 3 * width) & (unit < width), 0)
        d_state = tl.dot(d_later, rows, d_state)
    d_new = d_state * (1 - update) * (1 - new * new)
    d_update = d_state * (earlier - new) * update * (1 - update)
    d_reset = d_new * recalled * reset * (1 - reset)
    tl.store(carried, d_state * update, inside)
    d_inputs += row * 3 * width + unit
    d_hidden += padded_row * 3 * width + unit
    tl.store(d_inputs, d_reset, inside)
    tl.store(d_hidden, d_reset, inside)
    tl.store(d_inputs + width, d_update, inside)
    tl.store(d_hidden + width, d_update, inside)
    tl.store(d_inputs + 2 * width, d_new, inside)
    tl.store(d_hidden + 2 * width, d_new * reset, inside)


def _sweep(kernel: Any, steps: range, clips: int, frames: int, width: int, *buffers: Tensor) -> None:
    launch = kernel[triton.cdiv(clips, _CLIPS), triton.cdiv(width, _UNITS), 2]
    depth = min(256, max(16, triton.next_power_of_2(width)))
    for step in steps:
        launch(*buffers, step, clips, frames, width, depth, _CLIPS, _UNITS)


class _Recurrence(torch.autograd.Function):
    """(clip, frame, direction, 3 * width) input projections to (clip, frame, direction, width) states."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        (clips, frames, *_), width, weight = inputs.shape, weight.shape[-1], weight.bfloat16()
        states, gates = bias.new_zeros(clips, frames + 2, 2, width), bias.new_empty(clips, frames, 2, 4 * width)
        _sweep(_forward_step, range(frames), clips, frames, width, inputs, weight, bias, states, gates)
        ctx.save_for_backward(weight, states, gates)
        return states[:, 1:-1].clone(memory_format=torch.contiguous_format)

    @staticmethod
    def backward(ctx: Any, d_output: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (weight, states, gates), (clips, frames, _, width) = ctx.saved_tensors, d_output.shape
        d_inputs = weight.new_empty(clips, frames, 2, 3 * width)
        d_hidden = weight.new_zeros(clips, frames + 2, 2, 3 * width)
        buffers = d_output.contiguous(), weight, states, gates, states.new_zeros(clips, 2, width), d_inputs, d_hidden
        _sweep(_backward_step, range(frames)[::-1], clips, frames, width, *buffers)
        # The frames of zeros keep one clip's gradients from meeting the next clip's states.
        d_rows, rows = d_hidden.flatten(0, 1), states.flatten(0, 1).bfloat16()
        d_weight = torch.stack([d_rows[1:, 0].T @ rows[:-1, 0], d_rows[:-1, 1].T @ rows[1:, 1]])
        return d_inputs, d_weight.float(), d_rows.sum(0, dtype=torch.float32)


def fused_gru(gru: nn.GRU, x: Tensor) -> Tensor:
    """As `gru(x)[0]` for a batch-first, bidirectional GRU. Call it under bfloat16 autocast."""
    for layer in range(gru.num_layers):
        weight_in, bias_in, weight, bias = (
            torch.stack([getattr(gru, f"{name}_l{layer}{suffix}") for suffix in ("", "_reverse")])
            for name in ("weight_ih", "bias_ih", "weight_hh", "bias_hh")
        )
        inputs = functional.linear(x, weight_in.flatten(0, 1), bias_in.flatten()).unflatten(-1, (2, -1))
        x = _Recurrence.apply(inputs.contiguous(), weight, bias).flatten(2)
    return x
