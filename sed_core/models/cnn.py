"""The convolutional blocks. Activations are (clip, channel, frame, band), channels last in memory."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from sed_core.models.banded_conv import banded_conv
from sed_core.models.config import CnnConfig
from sed_core.models.dropout import dropout
from sed_core.models.kernels import kernels_apply
from sed_core.models.loops import loops_apply


def plain_conv(inputs: int, outputs: int) -> nn.Module:
    return nn.Conv2d(inputs, outputs, 3, padding=1)


def by_group(layer: Callable[[Tensor], Tensor], x: Tensor, groups: tuple[int, ...]) -> Tensor:
    return layer(x) if len(groups) == 1 else torch.cat([layer(part) for part in x.split(list(groups))])


class ConvBlock(nn.Module):
    """Convolution, batch norm, context gate or ReLU, dropout, average pooling."""

    def __init__(self, conv: nn.Module, channels: int, pool: tuple[int, int], rate: float, gated: bool) -> None:
        super().__init__()
        self.conv, self.pool, self.rate = conv, pool, rate
        # The published momentum is a Keras value; in torch it keeps little but the last batch.
        self.norm = nn.BatchNorm2d(channels, eps=1e-3, momentum=0.99)
        self.gate = nn.Linear(channels, channels) if gated else None

    def forward(self, x: Tensor, groups: tuple[int, ...]) -> Tensor:
        if self.training and kernels_apply(x):
            return self._fused(x, groups)
        return self._looped(x, groups) if loops_apply(x) else by_group(self._plain, x, groups)

    def _unshifted(
        self, x: Tensor, groups: tuple[int, ...], first_conv: Callable[[Tensor, Tensor], Tensor] | None
    ) -> Tensor:
        """The convolution without its bias: (clip, frame, band, channel)."""
        if not isinstance(self.conv, nn.Conv2d):
            return by_group(self.conv, x, groups).permute(0, 2, 3, 1)
        if first_conv and x.shape[1] == 1 and not x.requires_grad:
            return first_conv(x[:, 0], self.conv.weight)
        return functional.conv2d(x, self.conv.weight, padding=1).permute(0, 2, 3, 1)

    def _looped(self, x: Tensor, groups: tuple[int, ...]) -> Tensor:
        from sed_core.models.loops.block import norm_to_pool

        cells = self._unshifted(x, groups, banded_conv)
        shift, rate = getattr(self.conv, "bias", None), self.rate if self.training else 0.0
        return norm_to_pool(cells, shift, self.norm, self.gate, rate, self.pool, groups).permute(0, 3, 1, 2)

    def _plain(self, x: Tensor) -> Tensor:
        cells = self.norm(self.conv(x)).permute(0, 2, 3, 1)
        cells = cells.relu() if self.gate is None else cells * self.gate(cells).sigmoid()
        x = dropout(cells, self.rate, self.training).permute(0, 3, 1, 2)
        return x if self.pool == (1, 1) else functional.avg_pool2d(x, self.pool)

    def _fused(self, x: Tensor, groups: tuple[int, ...]) -> Tensor:
        from sed_core.models.kernels.batch_norm import batch_norm
        from sed_core.models.kernels.first_conv import first_conv
        from sed_core.models.kernels.pooling import activate_and_pool

        cells = self._unshifted(x, groups, first_conv if x.dtype == torch.bfloat16 else None)
        cells = batch_norm(cells, getattr(self.conv, "bias", None), self.norm, groups)
        gate = None if self.gate is None else self.gate(cells)
        return activate_and_pool(cells, gate, self.rate, self.pool).permute(0, 3, 1, 2)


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
