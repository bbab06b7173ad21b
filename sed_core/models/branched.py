"""Layers with one set of weights for each branch, applied to all branches in one product.

Activations are (branch, clip, position, width). A Conformer is the case of one branch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class BranchLinear(nn.Module):
    """Starts as `nn.Linear` does."""

    def __init__(self, branches: int, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(branches, outputs, inputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(branches, 1, outputs).uniform_(-bound, bound)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(1, -2)
        y = rows @ self.weight.mT if self.bias is None else torch.baddbmm(self.bias, rows, self.weight.mT)
        return y.view(*x.shape[:-1], -1)


class BranchNorm(nn.Module):
    """Layer norm. An input with one branch is normalised once and shared by all."""

    def __init__(self, branches: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(branches, 1, 1, width))
        self.bias = nn.Parameter(torch.zeros(branches, 1, 1, width))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addcmul(self.bias, functional.layer_norm(x, x.shape[-1:]), self.weight)
