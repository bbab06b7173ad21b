"""Compiled loops for the CPU. Each stands in for a few lines of torch, and is tested against them."""

import torch
from torch import Tensor

from sed_core.machine import has_numba


def loops_apply(x: Tensor) -> bool:
    return x.device.type == "cpu" and x.dtype in (torch.float32, torch.bfloat16) and has_numba()
