"""The plain layers' replacements on a GPU."""

import torch
from torch import Tensor, nn

from sed_core.accelerated.convolution import without_bias
from sed_core.accelerated.cuda.batch_norm import batch_norm
from sed_core.accelerated.cuda.first_conv import first_conv
from sed_core.accelerated.cuda.gru import fused_gru
from sed_core.accelerated.cuda.pooling import activate_and_pool
from sed_core.models.cnn import ConvBlock
from sed_core.models.crnn import BidirectionalGru


class FusedConvBlock(ConvBlock):
    def forward(self, x: Tensor, groups: tuple[int, ...]) -> Tensor:
        if not self.training:
            return super().forward(x, groups)
        cells = without_bias(self.conv, x, groups, first_conv if x.dtype == torch.bfloat16 else None)
        cells = batch_norm(cells, getattr(self.conv, "bias", None), self.norm, groups)
        gate = None if self.gate is None else self.gate(cells)
        return activate_and_pool(cells, gate, self.dropout.p, self.pool).permute(0, 3, 1, 2)


class FusedGru(BidirectionalGru):
    def forward(self, frames: Tensor) -> Tensor:  # type: ignore[override]
        return fused_gru(self, frames) if frames.dtype == torch.bfloat16 else super().forward(frames)


REPLACEMENTS: dict[type[nn.Module], type[nn.Module]] = {ConvBlock: FusedConvBlock, BidirectionalGru: FusedGru}
