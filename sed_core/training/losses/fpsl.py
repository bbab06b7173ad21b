"""Frame-level pseudo strong labels (Zhang et al., arXiv:2501.03740)."""

import torch
from torch import Tensor

from sed_core.training.config import FpslConfig
from sed_core.training.losses.forward import Forward, cross_entropy


def pseudo_labels(frame: Tensor, tags: Tensor, config: FpslConfig) -> tuple[Tensor, Tensor]:
    """Eqs. 1 to 5: labels (clip, frame, class), and the mask (clip, frame, 1) that all classes share."""
    peak, peak_frame = frame.max(1, keepdim=True)
    near_peak = (torch.arange(frame.shape[1], device=frame.device)[:, None] - peak_frame).abs() <= config.window
    labels = (near_peak & (frame >= config.threshold)) * tags[:, None]
    opens = near_peak & (peak >= config.threshold)
    if config.gate_mask:
        opens = opens & (tags[:, None] > 0)
    return labels, opens.any(-1, keepdim=True)


def fpsl_loss(config: FpslConfig, forward: Forward) -> Tensor:
    """The second term of Eq. 6, averaged over all cells, masked ones included."""
    frame = forward.student_on("weak").frame
    labels, mask = pseudo_labels(frame.detach(), forward.labels["weak"], config)
    return config.weight * (cross_entropy(frame, labels) * mask).mean()
