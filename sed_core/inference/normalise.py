"""From dB to a network's input. The statistics are buffers, so they are saved with the model."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from sed_core.inference.config import InferenceConfig, NormaliseConfig


def valid_frames(lengths: Tensor, frames: int) -> Tensor:
    """(clip, frame, 1), false in the padding."""
    return (torch.arange(frames, device=lengths.device) < lengths[:, None]).unsqueeze(-1)


def valid_outputs(lengths: Tensor, recipe: InferenceConfig) -> Tensor:
    """The same at the network's output rate."""
    pool = recipe.model.time_pool
    return valid_frames(-(-lengths // pool), recipe.features.frames // pool)


class Normaliser(nn.Module):
    """(x - origin) / scale for each band, and zeros in the padding.

    `batch_minmax` trains on each batch's own extremes, as FDY-SED does, and predicts with their running
    mean, so that a clip's scores do not depend on the clips beside it.
    """

    origin: Tensor
    scale: Tensor
    batches: Tensor

    def __init__(self, config: NormaliseConfig, mels: int) -> None:
        super().__init__()
        self.config = config
        self.register_buffer("origin", torch.zeros(mels))
        self.register_buffer("scale", torch.ones(mels))
        self.register_buffer("batches", torch.zeros(()))

    def limit(self, decibels: Tensor) -> Tensor:
        if self.config.clamp_db:
            decibels = decibels.clamp(*self.config.clamp_db)
        if self.config.range_db:
            decibels = torch.maximum(decibels, decibels.amax((1, 2), keepdim=True) - self.config.range_db)
        return decibels

    def fit(self, batches: Iterable[tuple[Tensor, Tensor]]) -> None:
        """Average each training clip's own mean and standard deviation, as ConformerSED does."""
        if self.config.kind != "standardise":
            return
        means, deviations = [], []
        for decibels, lengths in batches:
            x, valid = self.limit(decibels.float()), valid_frames(lengths, decibels.shape[1])
            means.append((x * valid).sum(1) / lengths[:, None])
            deviations.append((((x - means[-1][:, None]) * valid).square().sum(1) / lengths[:, None]).sqrt())
        self.origin.copy_(torch.cat(means).mean(0))
        # A band that is always silent has no spread to divide by.
        self.scale.copy_(torch.cat(deviations).mean(0).clamp_min(1e-2))

    def forward(self, decibels: Tensor, lengths: Tensor, remember: bool = True) -> Tensor:
        x, valid = self.limit(decibels), valid_frames(lengths, decibels.shape[1])
        origin, scale = self.origin, self.scale
        if self.training and self.config.kind == "batch_minmax":
            origin = torch.where(valid, x, torch.inf).amin(1).amin(0)
            scale = torch.where(valid, x, -torch.inf).amax(1).amax(0) - origin + 1e-8
            if remember:
                self.batches += 1
                self.origin.lerp_(origin, 1 / self.batches)
                self.scale.lerp_(scale, 1 / self.batches)
        return (x - origin) / scale * valid
