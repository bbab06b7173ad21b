"""What the loops share: float32 arithmetic on cells of either type, and random masks."""

from typing import Any

import numba
import numpy as np
import torch
from numpy import float32, uint32
from numpy.typing import NDArray
from torch import Tensor

from sed_core.base.compiled import vectorised

Cells = NDArray[Any]
ZERO, ONE = float32(0), float32(1)
# Adding this leaves a float32's nearest whole number in its last bits.
_ROUNDER = float32(1.5 * 2**23)
_EXP_SERIES = tuple(float32(1 / factorial) for factorial in (720, 120, 24, 6, 2, 1, 1))


def load(cell: Any) -> float32:
    """A cell as float32. Only compiled code calls it."""
    raise NotImplementedError


def store(cells: Cells, index: int, value: float32) -> None:
    """Only compiled code calls it."""
    raise NotImplementedError


@numba.extending.overload(load)
def _load(cell):  # type: ignore[no-untyped-def]
    if cell == numba.float32:
        return lambda cell: cell
    return lambda cell: uint32(uint32(cell) << 16).view(float32)


@numba.extending.overload(store)
def _store(cells, index, value):  # type: ignore[no-untyped-def]
    def exactly(cells, index, value):  # type: ignore[no-untyped-def]
        cells[index] = value

    def to_nearest_even(cells, index, value):  # type: ignore[no-untyped-def]
        bits = float32(value).view(uint32)
        cells[index] = uint32(bits + 0x7FFF + (bits >> 16 & 1)) >> 16 if value == value else 0x7FC0

    return exactly if cells.dtype == numba.float32 else to_nearest_even


@vectorised
def sigmoid(x: float32) -> float32:
    """To within float32 rounding. The C library's exp would keep a loop from using vector instructions."""
    x = float32(-80) if x > 80 else float32(80) if x < -80 else -x
    rounded = x * float32(1.4426950408889634) + _ROUNDER
    rest, power = x - (rounded - _ROUNDER) * float32(0.6931471805599453), ZERO
    for coefficient in _EXP_SERIES:
        power = power * rest + coefficient
    return ONE / (ONE + power * uint32(uint32(float32(rounded).view(uint32) + 127) << 23).view(float32))


@vectorised
def is_kept(key: uint32, index: int, dropped: uint32) -> bool:
    """Whether a hash of the row's key and the cell's place reaches `dropped`, of 2**32 (Wellons's lowbias32)."""
    bits = uint32(key + uint32(index))
    bits = uint32(uint32(bits ^ (bits >> 16)) * uint32(0x7FEB352D))
    bits = uint32(uint32(bits ^ (bits >> 15)) * uint32(0x846CA68B))
    return bool(bits >= dropped)


def mask_of(shape: tuple[int, ...], rate: float) -> tuple[Cells, uint32]:
    """A key for each row, and the level for `is_kept`. torch draws them, so its state is all there is to keep."""
    keys = torch.randint(2**32, shape).numpy().astype(uint32) if rate else np.zeros(shape, uint32)
    return keys, uint32(round(rate * 2**32))


def raw(tensor: Tensor) -> Cells:
    """The tensor's own memory. numpy has no bfloat16, so those cells are their 16 bits."""
    assert tensor.is_contiguous()
    return (tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor.detach()).numpy()
