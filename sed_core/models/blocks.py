"""The Conformer block, and the Transformer and Macaron blocks that it contains."""

from torch import Tensor, nn
from torch.nn import functional

from sed_core.models.attention import Attention
from sed_core.models.branched import BranchLinear, BranchNorm
from sed_core.models.cnn import by_group
from sed_core.models.config import ConformerConfig


class FeedForward(nn.Module):
    def __init__(self, config: ConformerConfig, branches: int, hidden: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)
        self.norm = BranchNorm(branches, config.width)
        self.up = BranchLinear(branches, config.width, hidden)
        self.down = BranchLinear(branches, hidden, config.width)

    def project(self, x: Tensor) -> Tensor:
        return self.up(self.norm(x))

    def forward(self, x: Tensor) -> Tensor:
        hidden = self.dropout(functional.silu(self.project(x)))
        return self.dropout(self.down(hidden))


class ConvModule(nn.Module):
    def __init__(self, config: ConformerConfig) -> None:
        super().__init__()
        width, self.dropout = config.width, nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(width)
        self.up = nn.Linear(width, 2 * width)
        # Two-dimensional, because only then do the kernels take channels last without a copy.
        self.depthwise = nn.Conv2d(width, width, (1, config.conv_kernel), padding="same", groups=width)
        self.batch_norm = nn.BatchNorm1d(width)
        self.down = nn.Linear(width, width)

    def forward(self, x: Tensor, groups: tuple[int, ...]) -> Tensor:
        gated = functional.glu(self.up(self.norm(x[0])))
        smoothed = self.depthwise(gated.unsqueeze(1).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        normed = by_group(lambda part: self.batch_norm(part.flatten(0, 2)), smoothed, groups)
        return self.dropout(self.down(functional.silu(normed)).view(x.shape))


class Block(nn.Module):
    """[Half a feed-forward step,] attention, [convolution,] a half or whole feed-forward step, layer norm."""

    def __init__(
        self, config: ConformerConfig, branches: int, ff_width: int, *, macaron: bool, relative: bool, conv: bool
    ) -> None:
        super().__init__()
        self.ff1 = FeedForward(config, branches, ff_width) if macaron else None
        self.attention = Attention(config, branches, relative)
        self.conv = ConvModule(config) if conv else None
        self.ff2 = FeedForward(config, branches, ff_width)
        self.norm = BranchNorm(branches, config.width)

    def forward(self, x: Tensor, groups: tuple[int, ...], valid: Tensor | None = None) -> Tensor:
        if self.ff1 is not None:
            x = x.add(self.ff1(x), alpha=0.5)
        x = x + self.attention(x, valid)
        if self.conv is not None:
            x = x + self.conv(x, groups)
        normed: Tensor = self.norm(x.add(self.ff2(x), alpha=1 if self.ff1 is None else 0.5))
        return normed
