"""The convolutional blocks. Activations are (clip, channel, frame, band), channels last in memory."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from sed_core.models.config import CnnConfig


def plain_conv(inputs: int, outputs: int) -> nn.Module:
    return nn.Conv2d(inputs, outputs, 3, padding=1)


def by_group(layer: Callable[[Tensor], Tensor], x: Tensor, groups: tuple[int, ...]) -> Tensor:
    return layer(x) if len(groups) == 1 else torch.cat([layer(part) for part in x.split(list(groups))])


class ConvBlock(nn.Module):
    """Convolution, batch norm, context gate or ReLU, dropout, average pooling."""

    def __init__(self, conv: nn.Module, channels: int, pool: tuple[int, int], rate: float, gated: bool) -> None:
        super().__init__()
        self.conv, self.pool, self.dropout = conv, pool, nn.Dropout(rate)
        # The published momentum is a Keras value; in torch it keeps little but the last batch.
        self.norm = nn.BatchNorm2d(channels, eps=1e-3, momentum=0.99)
        self.gate = nn.Linear(channels, channels) if gated else None

    def forward(self, x: Tensor, groups: tuple[int, ...]) -> Tensor:
        cells = by_group(lambda part: self.norm(self.conv(part)), x, groups).permute(0, 2, 3, 1)
        cells = cells.relu() if self.gate is None else cells * self.gate(cells).sigmoid()
        x = self.dropout(cells).permute(0, 3, 1, 2)
        return x if self.pool == (1, 1) else functional.avg_pool2d(x, self.pool)


class Cnn(nn.ModuleList):
    """(clip, frame, mel) to (clip, pooled frame, `width`). Bands that pooling leaves become channels."""

    def __init__(
        self, config: CnnConfig, mels: int, gated: bool, later_conv: Callable[[int, int], nn.Module] = plain_conv
    ) -> None:
        super().__init__()
        for inputs, outputs, pool in zip((1, *config.channels), config.channels, config.pools, strict=False):
            conv = later_conv(inputs, outputs) if len(self) else plain_conv(inputs, outputs)
            self.append(ConvBlock(conv, outputs, pool, config.dropout, gated))
        self.width = config.channels[-1] * (mels // config.frequency_pool)

    def forward(self, features: Tensor, groups: tuple[int, ...]) -> Tensor:
        if torch.is_autocast_enabled(features.device.type):
            features = features.to(torch.get_autocast_dtype(features.device.type))
        # One channel fits either layout; these strides make the convolutions choose channels last.
        x = features.contiguous().unsqueeze(-1).permute(0, 3, 1, 2)
        for block in self:
            x = block(x, groups)
        return torch.flatten(x.permute(0, 2, 3, 1), 2)
