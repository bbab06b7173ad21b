"""Muon (K. Jordan et al., 2024): a weight matrix moves equally far along each direction of its gradient's momentum.

torch's own takes no convolutions, and works in bfloat16, which most CPUs only emulate.
"""

import torch
from torch import Tensor, nn

from sed_core.training.config import OptimiserConfig
from sed_core.training.flat import FlatParameters

# Of the polynomial that, applied five times, takes every singular value to about 1.
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315
# Adam's steps have about this root mean square, so one learning rate serves both.
_STEP_SIZE = 0.2


def orthogonalised(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / matrix.norm().clamp_min(1e-20)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=_CUBIC, alpha=_QUINTIC), matrix, beta=_LINEAR)
    return matrix


class Muon:
    """Steps the weights of a network's GRU, and of its plain convolutions that mix channels."""

    def __init__(self, config: OptimiserConfig, network: nn.Module, flat: FlatParameters) -> None:
        self._config, self.momentum = config, torch.zeros_like(flat.vector)
        layers = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d | nn.GRU)]
        own = {weight for layer in layers for weight in layer.parameters() if weight.dim() > 1 and weight.shape[1] > 1}
        every = zip(flat.parameters, flat.gradients, flat.views(self.momentum), strict=True)
        self._matrices = [[each.detach().flatten(1) for each in three] for three in every if three[0] in own]

    def step(self, rate: Tensor) -> None:
        """It zeroes the gradients that it has used, so Adam leaves those weights alone."""
        ema_rate = 1 - self._config.betas[0]
        for weight, gradient, momentum in self._matrices:
            direction = orthogonalised(momentum.lerp_(gradient, ema_rate).lerp(gradient, ema_rate))
            step = torch.add(weight * self._config.weight_decay, direction, alpha=_STEP_SIZE * max(weight.shape) ** 0.5)
            weight.addcmul_(step, rate, value=-1)
            gradient.zero_()
