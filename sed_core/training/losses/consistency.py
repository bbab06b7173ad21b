"""The mean teacher's consistency loss (Tarvainen and Valpola, arXiv:1703.01780)."""

import torch
from torch import Tensor

from sed_core.training.config import ConsistencyConfig
from sed_core.training.losses.step import TrainingStep
from sed_core.training.schedule import ramp


def consistency_loss(step: TrainingStep, config: ConsistencyConfig) -> Tensor:
    """Squared error of frame and clip probabilities. Each group of the batch counts the same."""
    student, teacher = step.student, step.teacher
    assert teacher is not None
    frames = (student.frame - teacher.frame).square().mean((1, 2))
    frames = frames if step.valid is None else frames / step.valid.float().mean((1, 2))
    by_clip = frames + (student.clip - teacher.clip).square().mean(1)
    error = torch.stack([group.mean() for group in by_clip.split(list(step.batch.groups))]).mean()
    return config.weight * ramp(step.progress, config.ramp_up) * error
