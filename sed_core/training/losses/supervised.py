"""Cross-entropy against the given labels."""

from torch import Tensor

from sed_core.training.config import SupervisedConfig
from sed_core.training.losses.forward import Forward, cross_entropy


def supervised_loss(config: SupervisedConfig, forward: Forward) -> Tensor:
    loss = forward.progress.new_zeros(())
    if "strong" in forward.labels:
        targets, output = forward.labels["strong"], forward.on("strong")
        loss = loss + config.strong_frames * forward.frame_mean("strong", cross_entropy(output.frame, targets))
        loss = loss + config.strong_tags * cross_entropy(output.clip, targets.amax(1)).mean()
    if "weak" in forward.labels:
        loss = loss + config.weak_tags * cross_entropy(forward.on("weak").clip, forward.labels["weak"]).mean()
    return loss
