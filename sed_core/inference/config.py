"""All the settings that it takes to run a trained model."""

from dataclasses import dataclass
from typing import Literal

from sed_core.base.settings import Settings, require, setting
from sed_core.base.timegrid import TimeGrid
from sed_core.frontends.config import FeatureConfig
from sed_core.models.config import ModelConfig


@dataclass(frozen=True, kw_only=True)
class NormaliseConfig(Settings):
    kind: Literal["batch_minmax", "standardise"] = "standardise"
    clamp_db: tuple[float, float] | None = None
    # Raise every value to at most this far below its clip's maximum.
    range_db: float | None = setting(None, above=0)

    def check(self) -> None:
        require(self.clamp_db is None or self.clamp_db[0] < self.clamp_db[1], "clamp_db must be [lowest, highest]")


@dataclass(frozen=True, kw_only=True)
class InferenceConfig(Settings):
    features: FeatureConfig = FeatureConfig()
    normalise: NormaliseConfig = NormaliseConfig()
    model: ModelConfig

    def check(self) -> None:
        features, model = self.features, self.model
        require(
            model.frequency_pool <= features.bands,
            f"model.pools divide frequency by more than features.mels ({features.bands})",
        )
        require(
            features.clip_seconds is None or features.hop * model.pooled_frames <= features.samples,
            "features.clip_seconds is shorter than one pooled frame; raise it, or lower features.hop",
        )

    @property
    def output_grid(self) -> TimeGrid:
        return self.features.grid.pooled(self.model.time_pool)

    @property
    def output_stride(self) -> int:
        """Output frames from one window to the next. About a fifth of a window overlaps."""
        frames = self.features.frames // self.model.time_pool
        return min(frames - frames // 5, self.features.samples // self.output_grid.hop)
