"""Settings of the front end. The defaults are the FPSL paper's, except that nothing is cut."""

import math
from dataclasses import dataclass, fields
from typing import Any, Literal

from sed_core.base.plugins import Plugin
from sed_core.base.settings import require, setting
from sed_core.base.timegrid import TimeGrid

SILENCE_DB = -100.0
# The mean mel magnitude of a scaled background. Scaling to the peak puts a typical soundscape's there too, so
# added noise and limits in dB suit both ways.
BACKGROUND_DB = 8.0
DB_PER_NEPER = 20 / math.log(10)
# Numbered from 1. "auto" is the mean, after leaving out a dead channel and inverting one in opposite phase.
Channel = int | Literal["auto", "mean"]


@dataclass(frozen=True, kw_only=True)
class FeatureConfig(Plugin):
    """Audio to log-mel magnitudes, or to a user's features. Arms with equal settings share their shards."""

    kind: str = "log-mel"
    sample_rate: int = setting(16_000, at_least=1_000, at_most=768_000)
    channel: Channel = setting("auto", at_least=1)
    n_fft: int = setting(2048, at_least=16, at_most=65_536)
    hop: int = setting(256, at_least=1)
    mels: int = setting(128, at_least=1, at_most=1024)
    mel_scale: Literal["htk", "slaney"] = "htk"
    min_hz: float = setting(0.0, at_least=0)
    max_hz: float | None = setting(None, above=0)
    highpass_hz: float | None = setting(None, above=0)
    # What a window's level is measured by. The papers' "peak" moves with a single click or a DC offset.
    # "background" removes both, and sets the window's quieter frames to one level.
    scale_to: Literal["peak", "background"] = "peak"
    peak_dbfs: float = setting(0.0, at_most=0)
    # What the network sees at once. None is chosen from the corpus.
    clip_seconds: float | None = setting(10.0, above=0, at_most=600)
    # "window" masks the rest of a short clip, and gives a long one several windows. The papers cut a long one, and
    # give a short one silence before the STFT ("waveform") or zeros after normalising ("features").
    pad: Literal["window", "waveform", "features"] = "window"

    def check(self) -> None:
        if not self.is_log_mel:
            super().check()
        require(self.top_hz <= self.sample_rate / 2, "max_hz must be at most half of sample_rate")
        require(self.min_hz < self.top_hz, "min_hz must be below max_hz")
        require((self.highpass_hz or 0) < self.sample_rate / 2, "highpass_hz must be below half of sample_rate")
        require(self.hop <= self.n_fft, "hop must be at most n_fft, or audio between the windows is lost")

    @property
    def is_log_mel(self) -> bool:
        return self.kind == "log-mel"

    @property
    def shared_settings(self) -> dict[str, Any]:
        """Those that every front end has. A user's gets the ones that it names."""
        return {spec.name: getattr(self, spec.name) for spec in fields(self)[len(fields(Plugin)) :]}

    @property
    def bands(self) -> int:
        """The features of a frame."""
        return (self.found and self.found.size) or self.mels

    @property
    def padding(self) -> float:
        """What fills a window after its clip's end."""
        return SILENCE_DB if self.is_log_mel else 0.0

    @property
    def top_hz(self) -> float:
        return self.max_hz or self.sample_rate / 2

    @property
    def grid(self) -> TimeGrid:
        return TimeGrid(self.sample_rate, self.hop)

    @property
    def samples(self) -> int:
        assert self.clip_seconds is not None, "fit the arm to its corpus first"
        return round(self.clip_seconds * self.sample_rate)

    @property
    def frames(self) -> int:
        return self.samples // self.hop + 1
