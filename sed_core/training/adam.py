"""Adam and RAdam on one vector, through torch's functions. Its classes import the compiler, which takes seconds."""

from functools import partial

import torch
from torch import Tensor
from torch.optim.adam import adam
from torch.optim.radam import radam

from sed_core.training.config import OptimiserConfig


class Adam:
    def __init__(self, config: OptimiserConfig, vector: Tensor) -> None:
        self._vector = vector
        self.state = {
            "step": vector.new_zeros(()),
            "exp_avg": torch.zeros_like(vector),
            "exp_avg_sq": torch.zeros_like(vector),
        }
        self._update = partial(
            radam if config.kind == "radam" else partial(adam, max_exp_avg_sqs=[], fused=True, amsgrad=False),
            foreach=False,
            capturable=vector.is_cuda,
            maximize=False,
            beta1=config.betas[0],
            beta2=config.betas[1],
            eps=config.eps,
            weight_decay=0.0 if config.kind == "muon" else config.weight_decay,
        )

    def step(self, rate: Tensor) -> None:
        moments = [self.state["exp_avg"]], [self.state["exp_avg_sq"]]
        self._update([self._vector], [self._vector.grad], *moments, state_steps=[self.state["step"]], lr=rate)
