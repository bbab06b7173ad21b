"""Frame-level pseudo strong labels (Zhang et al., arXiv:2501.03740)."""

import torch
from torch import Tensor

from sed_core.training.config import FpslConfig
from sed_core.training.losses.step import TrainingStep, cross_entropy


def pseudo_labels(frame: Tensor, tags: Tensor, config: FpslConfig) -> tuple[Tensor, Tensor]:
    """Eqs. 1 to 5: labels (clip, frame, class), and the mask, which is (clip, frame, 1) if all classes share it."""
    peak, peak_frame = frame.max(1, keepdim=True)
    near_peak = (torch.arange(frame.shape[1], device=frame.device)[:, None] - peak_frame).abs() <= config.window
    is_on = near_peak & (frame >= config.threshold)
    confident = peak >= config.threshold
    if config.extent:
        # Frames with equally many low ones before them are of one run.
        is_high = frame >= config.extent * peak
        run = (~is_high).cumsum(1)
        event = is_high & (run == run.gather(1, peak_frame))
        near_peak, is_on = near_peak | event, is_on | (event & confident)
    labels = is_on * (tags.ceil() if config.hard_tags else tags)[:, None]
    if config.gate_mask:
        confident = confident & (tags[:, None] > 0)
    opens = near_peak & (confident.any(-1, keepdim=True) if config.any_class_opens else confident)
    return labels, opens.any(-1, keepdim=True) if config.mask == "shared" else opens


def fpsl_loss(step: TrainingStep, config: FpslConfig) -> Tensor:
    """The second term of Eq. 6. By default it is averaged over all cells, masked ones included."""
    frame = step.on("weak").frame
    source = step.on("weak", step.teacher).frame if config.source == "teacher" else frame.detach()
    labels, mask = pseudo_labels(source, step.labels["weak"], config)
    loss = config.weight * step.frame_mean("weak", cross_entropy(frame, labels) * mask)
    return loss if config.mean_over == "all" else loss / step.frame_mean("weak", mask.float()).clamp_min(1e-12)
