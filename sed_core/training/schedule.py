"""What changes from step to step. Updates are numbered from 1."""

import math

import torch
from torch import Tensor

from sed_core.training.config import OptimiserConfig, TeacherConfig


def ramp(progress: Tensor, length: float) -> Tensor:
    """exp(-5 (1 - min(n / N, 1))²), where N is the share `length` of the training."""
    if length == 0:
        return torch.ones_like(progress)
    return (-5 * (1 - (progress / length).clamp_max(1)).square()).exp()


def learning_rate(config: OptimiserConfig, update: int, updates: int) -> float:
    drops = (update - 1) // math.ceil(config.drop_every * updates - 1e-6) if config.drop_every else 0
    warmth = float(ramp(torch.tensor(update / updates, dtype=torch.float64), config.warm_up))
    if config.cool_down:
        warmth *= min(1, (updates + 1 - update) / (config.cool_down * updates))
    return config.learning_rate * warmth * config.drop_factor**drops


def teacher_decay(config: TeacherConfig, update: int) -> float:
    return min(1 - 1 / (update + 1), config.decay)
