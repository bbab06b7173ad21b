"""Parameters of the metrics. The defaults are DCASE task 4's."""

from collections.abc import Iterable
from dataclasses import dataclass

from sed_core.base.errors import unknown_name
from sed_core.base.settings import Settings, require, setting

METRICS = (
    "psds1",
    "psds2",
    "psds1_50",
    "psds2_50",
    "event_f1_macro",
    "event_f1_micro",
    "segment_f1_macro",
    "segment_f1_micro",
    "intersection_f1",
)
# For clips whose labels have no times.
CLIP_METRICS = ("clip_f1_macro", "clip_f1_micro", "clip_map")
# Fewer independent clips than this show too little spread for a verdict.
FEWEST_CLIPS = 10
FIFTY_THRESHOLDS = tuple((2 * i + 1) / 100 for i in range(50))


def require_metrics(names: Iterable[str]) -> None:
    for name in names:
        if name not in METRICS + CLIP_METRICS:
            raise unknown_name("metric", name, METRICS + CLIP_METRICS)


@dataclass(frozen=True, kw_only=True)
class Criteria(Settings):
    """Shares of a detection (`dtc`) and of a reference (`gtc`) that must be covered."""

    dtc: float = setting(0.5, above=0, at_most=1)
    gtc: float = setting(0.5, above=0, at_most=1)


@dataclass(frozen=True, kw_only=True)
class PsdsConfig(Criteria):
    dtc: float = setting(0.7, above=0, at_most=1)
    gtc: float = setting(0.7, above=0, at_most=1)
    cttc: float = setting(0.3, above=0, at_most=1)
    alpha_ct: float = setting(0.0, at_least=0)
    alpha_st: float = setting(1.0, at_least=0)
    max_efpr: float = setting(100.0, above=0)


@dataclass(frozen=True, kw_only=True)
class Psds2Config(PsdsConfig):
    """A class of its own, so that setting one of PSDS2's parameters keeps the others."""

    dtc: float = setting(0.1, above=0, at_most=1)
    gtc: float = setting(0.1, above=0, at_most=1)
    alpha_ct: float = setting(0.5, at_least=0)


@dataclass(frozen=True, kw_only=True)
class CollarConfig(Settings):
    """Onsets may differ by `collar` seconds; offsets by that, or by `offset_rate` of the reference's length."""

    collar: float = setting(0.2, at_least=0, at_most=1e6)
    offset_rate: float = setting(0.2, at_least=0, at_most=1e3)


@dataclass(frozen=True, kw_only=True)
class SegmentConfig(Settings):
    seconds: float = setting(1.0, at_most=1e6)
    cut_to_duration: bool = False

    def check(self) -> None:
        require(self.seconds >= 1e-6, "seconds must be at least a microsecond")


@dataclass(frozen=True, kw_only=True)
class MetricsConfig(Settings):
    psds1: PsdsConfig = PsdsConfig()
    psds2: Psds2Config = Psds2Config()
    event: CollarConfig = CollarConfig()
    segment: SegmentConfig = SegmentConfig()
    intersection: Criteria = Criteria()
