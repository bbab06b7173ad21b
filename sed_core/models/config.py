"""Settings of the networks. The defaults are the published sizes."""

import math
from dataclasses import dataclass
from typing import ClassVar, Literal

from sed_core.base.plugins import Plugin
from sed_core.base.settings import Settings, require, setting

Pools = tuple[tuple[int, int], ...]
_WIDEST, _DEEPEST = 16_384, 256


@dataclass(frozen=True, kw_only=True)
class CnnConfig(Settings):
    """The convolutional blocks that every network starts with. A pool is (time, frequency)."""

    channels: tuple[int, ...]
    pools: Pools
    dropout: float
    # A clip scores its frames' mean, weighted by their own scores to this power. 1 is linear softmax.
    # None is the network's own way: attention, or a tag token.
    pooling_power: float | None = setting(None, at_least=0, at_most=16)
    # This many networks share out each batch, and their probabilities are averaged.
    members: int = setting(1, at_least=1, at_most=64)

    def check(self) -> None:
        require(len(self.channels) == len(self.pools) > 0, "channels and pools need one entry for each block")

    @property
    def pooled_frames(self) -> int:
        """Input frames in one of the CNN's."""
        return math.prod(time for time, _ in self.pools)

    @property
    def time_pool(self) -> int:
        """Input frames in one output frame."""
        return self.pooled_frames

    @property
    def frequency_pool(self) -> int:
        return math.prod(frequency for _, frequency in self.pools)


@dataclass(frozen=True, kw_only=True)
class CrnnConfig(CnnConfig):
    kind: Literal["crnn"] = "crnn"
    channels: tuple[int, ...] = setting((32, 64, 128, 256, 256, 256, 256), at_least=1, at_most=_WIDEST)
    pools: Pools = setting(((2, 2), (2, 2), (1, 2), (1, 2), (1, 2), (1, 2), (1, 2)), at_least=1)
    dropout: float = setting(0.5, at_least=0, at_most=0.99)
    gru_width: int = setting(256, at_least=1, at_most=_WIDEST)
    # False is a ReLU in place of each block's context gate, which takes a third of a small network's time.
    gated: bool = True
    gru_layers: int = setting(2, at_least=1, at_most=_DEEPEST)
    # Each of the GRU's steps gives this many output frames, which makes edges finer at almost no cost.
    subframes: int | None = setting(None, at_least=1)
    # The frames' probability before training. From a half, the first steps only learn that classes are rare.
    prior: float | None = setting(None, above=0, below=1)

    def check(self) -> None:
        super().check()
        require(
            self.pooled_frames % (self.subframes or 1) == 0,
            f"subframes ({self.subframes}) must divide the pools' product in time ({self.pooled_frames}), or be null",
        )

    @property
    def time_pool(self) -> int:
        return self.pooled_frames // (self.subframes or 1)


@dataclass(frozen=True, kw_only=True)
class FdyCrnnConfig(CrnnConfig):
    kind: Literal["fdy-crnn"] = "fdy-crnn"  # type: ignore[assignment]
    basis_kernels: int = setting(4, at_least=1, at_most=_DEEPEST)
    temperature: float = setting(31.0, above=0)


@dataclass(frozen=True, kw_only=True)
class ConformerConfig(CnnConfig):
    kind: Literal["conformer"] = "conformer"
    channels: tuple[int, ...] = setting((16, 32, 64, 128, 128, 128, 128), at_least=1, at_most=_WIDEST)
    pools: Pools = setting(((2, 2), (2, 2), (2, 2), (1, 2), (1, 2), (1, 2), (1, 1)), at_least=1)
    dropout: float = setting(0.1, at_least=0, at_most=0.99)
    width: int = setting(144, at_least=2, at_most=_WIDEST)
    heads: int = setting(4, at_least=1)
    blocks: int = setting(3, at_least=1, at_most=_DEEPEST)
    ff_width: int = setting(576, at_least=1, at_most=_WIDEST)
    conv_kernel: int = setting(7, at_least=1, at_most=_WIDEST)
    # "wrapped" is ConformerSED's causal shift without a causal mask; "signed" uses true distances.
    distances: Literal["wrapped", "signed"] = "wrapped"

    def check(self) -> None:
        super().check()
        require(self.width % self.heads == 0 and self.width % 2 == 0, "width must be even and a multiple of heads")
        require(self.conv_kernel % 2 == 1, "conv_kernel must be odd")


_PUBLISHED_BRANCH_FF = {"t-mhsa": 144, "t-rmhsa": 64, "m-mhsa": 64, "m-rmhsa": 32}


@dataclass(frozen=True, kw_only=True)
class EsaNetConfig(ConformerConfig):
    kind: Literal["esa-net"] = "esa-net"  # type: ignore[assignment]
    blocks: int = setting(1, at_least=1, at_most=_DEEPEST)
    ff_width: int = setting(128, at_least=1, at_most=_WIDEST)
    # Transformer or Macaron style, with (r) or without relative positions.
    branch: Literal["t-mhsa", "t-rmhsa", "m-mhsa", "m-rmhsa"] = "t-rmhsa"
    # None is the paper's width for the variant.
    branch_ff_width: int | None = setting(None, at_least=1, at_most=_WIDEST)

    # Classes of like duration share this many branches. None is the paper's one branch for each class.
    duration_groups: int | None = setting(None, at_least=1, at_most=_DEEPEST)
    # Each class's branch. With `duration_groups`, it comes from the corpus.
    branch_of: tuple[int, ...] | None = setting(None, at_least=0, at_most=_WIDEST)

    @property
    def branch_ff(self) -> int:
        return self.branch_ff_width or _PUBLISHED_BRANCH_FF[self.branch]


@dataclass(frozen=True, kw_only=True)
class UserModelConfig(Plugin):
    """A user's network gives only frames, so a clip's score is pooled from them: by default with linear softmax."""

    pooling_power: float = setting(1.0, at_least=0, at_most=16)
    frequency_pool: ClassVar[int] = 1
    members: ClassVar[int] = 1

    @property
    def time_pool(self) -> int:
        return (self.found and self.found.size) or 1

    @property
    def pooled_frames(self) -> int:
        return self.time_pool


ModelConfig = CrnnConfig | FdyCrnnConfig | ConformerConfig | EsaNetConfig | UserModelConfig
