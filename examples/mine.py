"""A network, a loss term and an augmentation of one's own. They import nothing of sedlab; tcn.yaml names them."""

import torch
from torch import Tensor, nn


class Tcn(nn.Module):
    """A temporal convolutional network, from (clip, frame, feature) to logits (clip, frame / 2, class)."""

    def __init__(self, features: int, classes: int, width: int = 64, blocks: int = 4, dropout: float = 0.1) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv1d(features, width, 3, padding=1), nn.ReLU(), nn.AvgPool1d(2))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv1d(width, width, 3, padding=2**depth, dilation=2**depth),
                nn.BatchNorm1d(width),
                nn.ReLU(),
                nn.Dropout(dropout),
            )
            for depth in range(blocks)
        )
        self.head = nn.Conv1d(width, classes, 1)

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.stem(features.transpose(1, 2))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.head(hidden).transpose(1, 2)


def focal_loss(step, *, gamma: float = 2.0, weight: float = 4.0) -> Tensor:
    """Cross-entropy on the strongly labelled frames, with less weight on those that are already right."""
    probability, target = step.on("strong").frame, step.labels["strong"]
    of_target = (target * probability + (1 - target) * (1 - probability)).clamp_min(1e-7)
    return weight * step.frame_mean("strong", -((1 - of_target) ** gamma) * of_target.log())


def spectral_tilt(features: Tensor, *, strength: float = 0.5) -> Tensor:
    """Raise one end of each clip's spectrum and lower the other, as another microphone would."""
    slope = torch.randn(len(features), 1, 1, device=features.device)
    return features + strength * slope * torch.linspace(-1, 1, features.shape[2], device=features.device)
