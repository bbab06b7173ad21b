"""Pseudo strong labels from loudness: a tagged sound is where its clip rises above its own background."""

import torch
from torch import Tensor

from sed_core.frontends.config import SILENCE_DB
from sed_core.inference.normalise import valid_frames
from sed_core.training.config import ForegroundConfig
from sed_core.training.losses.step import TrainingStep

# The share of a band's frames that lie below its background, and of the bands that speak for a frame.
_QUIET_FRAMES, _LOUD_BANDS = 0.05, 0.1
_SOFTNESS_DB = 2.0


def loudness(decibels: Tensor, lengths: Tensor, pool: int, config: ForegroundConfig) -> Tensor:
    """From (clip, frame, mel) to how surely each output frame rises above the background: (clip, frame, 1).

    Padding and digital silence are no background. Where nothing rises, the tagged sound must fill the clip.
    """
    # The input frame in each output frame's middle.
    middles = slice(pool // 2, decibels.shape[1] // pool * pool, pool)
    levels = decibels[:, middles].float()
    heard = valid_frames(lengths, decibels.shape[1])[:, middles] & (levels.amax(2, keepdim=True) > SILENCE_DB)
    rank = (heard.sum(1, keepdim=True) * _QUIET_FRAMES).long().expand(-1, 1, levels.shape[2])
    background = torch.where(heard, levels, torch.inf).sort(1).values.gather(1, rank)
    rises = (levels - background).topk(max(1, round(_LOUD_BANDS * levels.shape[2]))).values
    excess = torch.where(heard, rises.mean(2, keepdim=True), 0)
    greatest = excess.amax(1, keepdim=True)
    needed = config.margin_db + config.share * greatest
    return torch.where(greatest > needed, ((excess - needed) / _SOFTNESS_DB).sigmoid(), 1) * heard


def foreground_loss(step: TrainingStep, config: ForegroundConfig) -> Tensor:
    """A loud frame holds at least one of its clip's tagged classes, and a quiet one holds none.

    The labels are (source, clip, frame, class), where a mixed clip has two sources: tags times loudness.
    """
    if "foreground" not in step.labels:  # the corpus has no weak clips
        return step.progress.new_zeros(())
    frame, possible = step.on("weak").frame, step.labels["foreground"]
    log_absent = ((1 - frame).clamp_min(0) + 1e-7).log()
    none_sounds = (log_absent * (possible > 0)).sum(-1, keepdim=True).clamp_max(-1e-7)
    missed = -(possible.amax(-1, keepdim=True) * (-none_sounds.expm1()).log()).sum(0)
    false = -((1 - possible.amax(0)) * log_absent)
    return config.weight * step.frame_mean("weak", false + missed / frame.shape[-1])
