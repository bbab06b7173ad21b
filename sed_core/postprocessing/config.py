"""Settings of post-processing. The defaults filter nothing and decide at 0.5."""

from dataclasses import dataclass
from typing import Literal

from sed_core.base.settings import Settings, require, setting

Edges = Literal["reflect", "zeros"]


@dataclass(frozen=True, kw_only=True)
class BoxesConfig(Settings):
    """The candidates for each class: τ, and γ as a difference or as a ratio."""

    seconds: tuple[float, ...] = setting((0.32, 0.48, 0.64), above=0, at_most=600)
    differences: tuple[float, ...] = setting((0.15, 0.2, 0.3), at_least=0)
    ratios: tuple[float, ...] = setting((1.5, 2.0, 3.0), at_least=1)
    # Median filters compete too, since boxes do not suit every class or model.
    medians: tuple[int, ...] = setting((1, 3, 5, 9), at_least=1, at_most=9_999)

    def check(self) -> None:
        require(bool(self.seconds and self.differences + self.ratios), "it needs seconds, and differences or ratios")
        require(all(median % 2 for median in self.medians), "medians must be odd")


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
    # In place of `median`: a filter for each class, chosen by its PSDS1 on the validation split.
    boxes: BoxesConfig | None = None

    def check(self) -> None:
        require(self.threshold == self.threshold, "threshold must be a number")
        require(self.median == "search" or self.median % 2 == 1, "median must be odd: an even filter is off centre")

    @property
    def searches(self) -> bool:
        return "search" in (self.threshold, self.median) or bool(self.boxes)
