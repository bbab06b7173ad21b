"""A bidirectional GRU with one product and one loop a frame. torch's takes some thirty operations for each."""

from typing import Any

import torch
from numpy import float32
from torch import Tensor, nn

from sed_core.accelerated.cpu.cells import ONE, Cells, raw, sigmoid
from sed_core.base.compiled import vectorised
from sed_core.models.network import full_precision

_TWO = float32(2)
_WEIGHTS = ("weight_ih", "bias_ih", "weight_hh", "bias_hh")


@vectorised
def _step(inputs: Cells, hidden: Cells, before: Cells, after: Cells) -> None:
    """Each is (row, …). Leaves the reset gate, the update gate and the candidate in `inputs`."""
    width = before.shape[1]
    for row in range(len(before)):
        gates, recurrent, old, new = inputs[row], hidden[row], before[row], after[row]
        for j in range(2 * width):
            gates[j] = sigmoid(gates[j] + recurrent[j])
        update, candidate, recalled = gates[width:], gates[2 * width :], recurrent[2 * width :]
        for j in range(width):
            candidate[j] = _TWO * sigmoid(_TWO * (candidate[j] + gates[j] * recalled[j])) - ONE
        for j in range(width):
            new[j] = candidate[j] + update[j] * (old[j] - candidate[j])


@vectorised
def _step_back(
    carried: Cells, gates: Cells, hidden: Cells, before: Cells, d_out: Cells, d_inputs: Cells, d_hidden: Cells
) -> None:
    width = before.shape[1]
    for row in range(len(before)):
        reset, update, candidate = gates[row], gates[row][width:], gates[row][2 * width :]
        d_reset, d_update, d_candidate = d_inputs[row], d_inputs[row][width:], d_inputs[row][2 * width :]
        recalled, old, given, carry = hidden[row][2 * width :], before[row], d_out[row], carried[row]
        d_recurrent, d_recalled = d_hidden[row], d_hidden[row][2 * width :]
        for j in range(width):
            carry[j] += given[j]
        for j in range(width):
            d_candidate[j] = carry[j] * (ONE - update[j]) * (ONE - candidate[j] * candidate[j])
        for j in range(width):
            d_update[j] = carry[j] * (old[j] - candidate[j]) * update[j] * (ONE - update[j])
            carry[j] *= update[j]
        for j in range(width):
            d_recalled[j] = d_candidate[j] * reset[j]
            d_reset[j] = d_recalled[j] * recalled[j] * (ONE - reset[j])
        for j in range(2 * width):
            d_recurrent[j] = d_reset[j]


def _rows(tensor: Tensor) -> Cells:
    return raw(tensor.flatten(1, 2))


class _Recurrence(torch.autograd.Function):
    """Activations are (step, direction, clip, unit)."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        gates, across = inputs.clone(memory_format=torch.contiguous_format), weight.mT.contiguous()
        hidden = torch.empty_like(gates).copy_(bias[:, None])
        states = inputs.new_zeros(len(inputs) + 1, *inputs.shape[1:3], weight.shape[2])
        gate_rows, hidden_rows, state_rows = map(_rows, (gates, hidden, states))
        for step, (recurrent, state) in enumerate(zip(hidden, states, strict=False)):
            recurrent.baddbmm_(state, across)
            _step(gate_rows[step], hidden_rows[step], state_rows[step], state_rows[step + 1])
        ctx.save_for_backward(gates, hidden, states, weight)
        return states[1:]

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        gates, hidden, states, weight = ctx.saved_tensors
        d_inputs, d_hidden, carried = torch.empty_like(gates), torch.empty_like(gates), torch.zeros_like(states[0])
        arrays = list(map(_rows, (gates, hidden, states, d_states.contiguous(), d_inputs, d_hidden)))
        carried_rows = raw(carried.flatten(0, 1))
        for step in reversed(range(len(gates))):
            _step_back(carried_rows, *(each[step] for each in arrays))
            carried.baddbmm_(d_hidden[step], weight)
        d_rows, state_rows = (each.transpose(0, 1).flatten(1, 2) for each in (d_hidden, states[:-1]))
        return d_inputs, d_rows.mT @ state_rows, d_rows.sum(1)


def looped_gru(gru: nn.GRU, frames: Tensor) -> Tensor:
    """`gru(frames)[0]`. The inputs' products follow autocast, and the states are float32."""
    x = frames.transpose(0, 1)
    for layer in range(gru.num_layers):
        both = [[getattr(gru, f"{name}_l{layer}{way}") for way in ("", "_reverse")] for name in _WEIGHTS]
        onward, backward = nn.functional.linear(x, torch.cat(both[0]), torch.cat(both[1])).float().chunk(2, -1)
        with full_precision(x):
            states = _Recurrence.apply(torch.stack([onward, backward.flip(0)], 1), *map(torch.stack, both[2:]))
        x = torch.cat([states[:, 0], states[:, 1].flip(0)], -1)
    return x.transpose(0, 1)
