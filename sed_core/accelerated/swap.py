"""The one place where plain layers are exchanged for quick ones.

A replacement is a subclass without parameters of its own, so a layer keeps its weights and their names.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

from sed_core.base.machine import has_numba, has_triton

Replacements = dict[type[nn.Module], type[nn.Module]]


def _replacements(device: torch.device) -> tuple[str, Replacements]:
    if device.type == "cpu" and has_numba():
        from sed_core.accelerated.cpu import layers

        return "numba", layers.REPLACEMENTS
    if device.type == "cuda" and has_triton():
        from sed_core.accelerated.cuda.layers import REPLACEMENTS

        return "triton", REPLACEMENTS
    return "torch", {}


def _is_watched(layer: nn.Module) -> bool:
    """A replacement would go round the hooks of the layers inside it."""
    return any(part._forward_hooks or part._forward_pre_hooks or part._backward_hooks for part in layer.modules())


def accelerate(network: nn.Module) -> str:
    """Swap in what suits the network's device, for good. Returns whose kernels run: numba's, triton's or torch's."""
    kernels, replacements = _replacements(next(network.parameters()).device)
    swapped = [layer for layer in network.modules() if type(layer) in replacements and not _is_watched(layer)]
    for layer in swapped:
        layer.__class__ = replacements[type(layer)]
    return kernels if swapped else "torch"


@contextmanager
def accelerated(network: nn.Module) -> Iterator[str]:
    """The same for the block alone, so that the network stays plain for whoever exports or inspects it."""
    kinds = {layer: type(layer) for layer in network.modules()}
    # A dispatch mode, such as a FLOP counter, sees only torch's own operations.
    kernels = "torch" if torch._C._len_torch_dispatch_stack() else accelerate(network)
    swapped = {layer: kind for layer, kind in kinds.items() if type(layer) is not kind}
    try:
        yield kernels
    finally:
        for layer, kind in swapped.items():
            layer.__class__ = kind
