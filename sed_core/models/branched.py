"""Layers with one set of weights for each branch, applied to all branches in one product.

Activations are (branch, clip, position, width). A Conformer is the case of one branch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


def branch_product(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    rows = x.flatten(1, -2)
    y = rows @ weight.mT if bias is None else torch.baddbmm(bias, rows.expand(len(weight), -1, -1), weight.mT)
    return y.view(len(weight), *x.shape[1:-1], -1)


class BranchLinear(nn.Module):
    """Starts as `nn.Linear` does."""

    def __init__(self, branches: int, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(branches, outputs, inputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(branches, 1, outputs).uniform_(-bound, bound)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        return branch_product(x, self.weight, self.bias)


class BranchNorm(nn.Module):
    """Layer norm. An input with one branch is normalised once and shared by all."""

    def __init__(self, branches: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(branches, 1, 1, width))
        self.bias = nn.Parameter(torch.zeros(branches, 1, 1, width))

    def forward(self, x: Tensor) -> Tensor:
        if len(self.weight) == 1:
            return functional.layer_norm(x, x.shape[-1:], self.weight.flatten(), self.bias.flatten())
        return torch.addcmul(self.bias, functional.layer_norm(x, x.shape[-1:]), self.weight)
