"""Cross-entropy against the given labels."""

from torch import Tensor

from sed_core.training.config import SupervisedConfig
from sed_core.training.losses.step import TrainingStep, cross_entropy


def supervised_loss(step: TrainingStep, config: SupervisedConfig) -> Tensor:
    loss = step.progress.new_zeros(())
    if "strong" in step.labels:
        targets, output = step.labels["strong"], step.on("strong")
        loss = loss + config.strong_frames * step.frame_mean("strong", cross_entropy(output.frame, targets))
        loss = loss + config.strong_tags * cross_entropy(output.clip, targets.amax(1)).mean()
    if "weak" in step.labels:
        loss = loss + config.weak_tags * cross_entropy(step.on("weak").clip, step.labels["weak"]).mean()
    return loss
