"""Pseudo strong labels from loudness: a tagged sound is where its clip rises above its own background."""

import torch
from torch import Tensor

from sed_core.training.config import ForegroundConfig
from sed_core.training.losses.forward import Forward

# The share of a band's frames that lie below its background, and of the bands that speak for a frame.
_QUIET_FRAMES, _LOUD_BANDS = 0.05, 0.1
_SOFTNESS_DB = 2.0


def loudness(decibels: Tensor, valid: Tensor, pool: int, config: ForegroundConfig) -> Tensor:
    """From (clip, frame, mel) to how surely each output frame rises above the background: (clip, frame, 1)."""
    # The input frame in each output frame's middle.
    levels = decibels[:, pool // 2 :: pool][:, : valid.shape[1]].float()
    rank = (valid.sum(1, keepdim=True) * _QUIET_FRAMES).long().expand(-1, 1, levels.shape[2])
    background = torch.where(valid, levels, torch.inf).sort(1).values.gather(1, rank)
    excess = (levels - background).topk(max(1, round(_LOUD_BANDS * levels.shape[2]))).values.mean(
        2, keepdim=True
    ) * valid
    needed = config.margin_db + config.share * excess.amax(1, keepdim=True)
    return ((excess - needed) / _SOFTNESS_DB).sigmoid() * valid


def foreground_loss(config: ForegroundConfig, forward: Forward) -> Tensor:
    """A loud frame holds at least one of its clip's tagged classes, and a quiet one holds none.

    The labels are (source, clip, frame, class), where a mixed clip has two sources: tags times loudness.
    """
    if "foreground" not in forward.labels:  # the corpus has no weak clips
        return forward.progress.new_zeros(())
    frame, possible = forward.on("weak").frame, forward.labels["foreground"]
    log_absent = ((1 - frame).clamp_min(0) + 1e-7).log()
    none_sounds = (log_absent * (possible > 0)).sum(-1, keepdim=True).clamp_max(-1e-7)
    missed = -(possible.amax(-1, keepdim=True) * (-none_sounds.expm1()).log()).sum(0)
    false = -((1 - possible.amax(0)) * log_absent)
    return config.weight * forward.frame_mean("weak", false + missed / frame.shape[-1])
