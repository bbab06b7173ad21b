"""Settings of a study's table."""

from dataclasses import dataclass
from typing import Literal

from sed_core.metrics.config import require_metrics
from sed_core.settings import Settings, require


@dataclass(frozen=True, kw_only=True)
class TableConfig(Settings):
    """One row for each data set and arm. The first arm is the baseline; no arms means all."""

    title: str
    arms: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ("psds1", "psds2", "event_f1_macro", "segment_f1_macro", "intersection_f1")
    split: Literal["test", "validation"] = "test"

    def check(self) -> None:
        require(bool(self.metrics), "metrics must name at least one")
        require_metrics(self.metrics)
