"""A network's unfrozen parameters in one vector, so that optimiser and teacher each need one update."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sed_core.base.errors import InputError

# Compiled kernels want each parameter to start on a 16-byte boundary.
_ALIGNMENT = 4


class FlatParameters:
    def __init__(self, network: nn.Module) -> None:
        self.parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        if not self.parameters:
            raise InputError("the network has no parameter to train. Leave some unfrozen.")
        self._sizes = [-(-parameter.numel() // _ALIGNMENT) * _ALIGNMENT for parameter in self.parameters]
        self.vector = self.parameters[0].new_zeros(sum(self._sizes))
        for parameter, view in zip(self.parameters, self.views(self.vector), strict=True):
            parameter.data = view.copy_(parameter.data)
        self.vector.grad = torch.zeros_like(self.vector)
        self.gradients = self.views(self.vector.grad)

    def views(self, vector: Tensor) -> list[Tensor]:
        parts = zip(self.parameters, vector.split(self._sizes), strict=True)
        return [part[: parameter.numel()].view(parameter.shape) for parameter, part in parts]

    def set_gradients(self, gradients: Sequence[Tensor]) -> None:
        torch._foreach_copy_(self.gradients, [gradient.contiguous() for gradient in gradients])
