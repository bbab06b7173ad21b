"""Triton kernels for training on a GPU. Each stands in for a few lines of torch, and is tested against them."""

from torch import Tensor

from sed_core.machine import has_triton


def kernels_apply(x: Tensor) -> bool:
    return x.is_cuda and has_triton()
