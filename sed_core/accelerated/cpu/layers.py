"""The plain layers' replacements on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sed_core.accelerated.convolution import without_bias
from sed_core.accelerated.cpu.banded_conv import banded_conv
from sed_core.accelerated.cpu.block import norm_to_pool
from sed_core.accelerated.cpu.dropout import looped_dropout
from sed_core.accelerated.cpu.gru import looped_gru
from sed_core.accelerated.cpu.patches import patches_by_band
from sed_core.models.attention import Attention
from sed_core.models.blocks import FeedForward
from sed_core.models.branched import BranchLinear, BranchNorm, branch_product
from sed_core.models.cnn import ConvBlock
from sed_core.models.crnn import BidirectionalGru
from sed_core.models.dynamic_conv import Patches


def _suits_loops(x: object) -> bool:
    return isinstance(x, Tensor) and x.dtype in (torch.float32, torch.bfloat16)


class LoopedConvBlock(ConvBlock):
    def forward(self, x: Tensor, groups: tuple[int, ...]) -> Tensor:
        cells = without_bias(self.conv, x, groups, banded_conv)
        shift, rate = getattr(self.conv, "bias", None), self.dropout.p if self.training else 0.0
        return norm_to_pool(cells, shift, self.norm, self.gate, rate, self.pool, groups).permute(0, 3, 1, 2)


class LoopedDropout(nn.Dropout):
    """torch's own masks are a main cost of a step."""

    def forward(self, input: Tensor) -> Tensor:
        applies = self.training and 0 < self.p < 1 and _suits_loops(input) and input.dim() > 2 and not self.inplace
        return looped_dropout(input, self.p) if applies else super().forward(input)


class LoopedBidirectionalGru(BidirectionalGru):
    def forward(self, frames: Tensor) -> Tensor:  # type: ignore[override]
        return looped_gru(self, frames)


class LoopedGru(nn.GRU):
    """For a user's network. The loop keeps no state but the last layer's, so it serves GRUs of one layer."""

    def forward(self, input: Any, hx: Tensor | None = None) -> Any:
        is_usual = self.batch_first and self.bidirectional and self.bias and self.num_layers == 1
        if not (is_usual and hx is None and _suits_loops(input) and input.dim() == 3):
            return super().forward(input, hx)
        states = looped_gru(self, input)
        return states, torch.stack([states[:, -1, : self.hidden_size], states[:, 0, self.hidden_size :]])


class LoopedPatches(Patches):
    def forward(self, x: Tensor) -> Tensor:
        return patches_by_band(x.permute(0, 2, 3, 1))


class PaddedSoftmax(nn.Softmax):
    """In bfloat16, torch takes what is left after whole vectors of 32 one number at a time, which costs most."""

    def forward(self, input: Tensor) -> Tensor:
        if input.dtype != torch.bfloat16 or self.dim != -1:
            return super().forward(input)
        count = input.shape[-1]
        return functional.pad(input, (0, -count % 32), value=-torch.inf).softmax(-1)[..., :count]


def _with_folded_norm(linear: BranchLinear, norm: BranchNorm, x: Tensor) -> Tensor:
    """`linear(norm(x))`. The weights are far smaller than all branches' activations."""
    if len(linear.weight) == 1:
        return linear.forward(norm(x))
    shift = (linear.weight * norm.bias[:, 0]).sum(2)[:, None]
    weight, bias = linear.weight * norm.weight[:, 0], shift if linear.bias is None else linear.bias + shift
    return branch_product(functional.layer_norm(x, x.shape[-1:]), weight, bias)


class FoldedAttention(Attention):
    def project(self, x: Tensor) -> Tensor:
        return _with_folded_norm(self.qkv, self.norm, x)


class FoldedFeedForward(FeedForward):
    def project(self, x: Tensor) -> Tensor:
        return _with_folded_norm(self.up, self.norm, x)


REPLACEMENTS: dict[type[nn.Module], type[nn.Module]] = {
    ConvBlock: LoopedConvBlock,
    BidirectionalGru: LoopedBidirectionalGru,
    Patches: LoopedPatches,
    Attention: FoldedAttention,
    FeedForward: FoldedFeedForward,
    nn.Dropout: LoopedDropout,
    nn.GRU: LoopedGru,
    nn.Softmax: PaddedSoftmax,
}
