"""Settings of post-processing. The defaults filter nothing and decide at 0.5."""

from dataclasses import dataclass
from typing import Literal

from sed_core.settings import Settings, require, setting

Edges = Literal["reflect", "zeros"]


@dataclass(frozen=True, kw_only=True)
class PostprocessConfig(Settings):
    """ "search" chooses a value for each class, by event F1 on the validation split."""

    threshold: float | Literal["search"] = 0.5
    median: int | Literal["search"] = setting(1, at_least=1, at_most=9_999)
    edges: Edges = "reflect"
    # A frame whose score equals the threshold is on.
    inclusive: bool = False
    # No frame scores higher than its clip.
    mask_with_clip: bool = False

    def check(self) -> None:
        require(self.threshold == self.threshold, "threshold must be a number")
        require(self.median == "search" or self.median % 2 == 1, "median must be odd: an even filter is off centre")

    @property
    def searches(self) -> bool:
        return "search" in (self.threshold, self.median)
