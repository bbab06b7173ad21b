"""Dropout in one pass. The backward pass draws the same mask again."""

from typing import Any

import torch
from numpy import float32, uint32
from torch import Tensor

from sed_core.accelerated.cpu.cells import ZERO, Cells, is_kept, load, mask_of, raw, store
from sed_core.accelerated.cpu.threads import for_each
from sed_core.base.compiled import vectorised


@vectorised
def _drop(x: Cells, y: Cells, keys: Cells, dropped: uint32, scale: float32) -> None:
    for line in range(len(x)):
        row, out, key = x[line], y[line], keys[line]
        for j in range(len(row)):
            store(out, j, load(row[j]) * (scale if is_kept(key, j, dropped) else ZERO))


def _masked(x: Tensor, keys: Cells, dropped: uint32, rate: float) -> Tensor:
    y = torch.empty_like(x := x.contiguous())
    for_each(_drop, [raw(x.view(len(keys), -1)), raw(y.view(len(keys), -1)), keys], dropped, float32(1 / (1 - rate)))
    return y


class _Dropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, rate: float) -> Tensor:
        ctx.mask = *mask_of((x.shape[:-2].numel(),), rate), rate
        return _masked(x, *ctx.mask)

    @staticmethod
    def backward(ctx: Any, d_y: Tensor) -> tuple[Tensor, None]:
        return _masked(d_y, *ctx.mask), None


def looped_dropout(x: Tensor, rate: float) -> Tensor:
    return _Dropout.apply(x, rate)
