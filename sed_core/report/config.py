"""Settings of a study's tables and figures, and what a paper published and claims."""

from dataclasses import dataclass, field
from typing import Literal

from sed_core.base.settings import Settings, require, setting
from sed_core.metrics.config import require_metrics

DIFFERENCES, CLIP_LEVEL = "-differences", "-clip-level"
# What the report writes of its own accord.
RESERVED_NAMES = ("classes", "cross-check", "data-lock", "errors", "report", "results", "runs", "study", "verdicts")

# `test_overlap` is the held-out clips in which events of two classes overlap.
ReportedSplit = Literal["test", "validation", "test_overlap"]


@dataclass(frozen=True, kw_only=True)
class ShownConfig(Settings):
    """A table or a figure. No arms, or no data sets, means all."""

    title: str
    arms: tuple[str, ...] = ()
    datasets: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class TableConfig(ShownConfig):
    """The first arm is the baseline."""

    kind: Literal["scores", "precision_recall", "clips", "events", "parameters"] = "scores"
    metrics: tuple[str, ...] = ("psds1", "psds2", "event_f1_macro", "segment_f1_macro", "intersection_f1")
    splits: tuple[ReportedSplit, ...] = ("test",)
    # Arms that also get a row for their best seed, by validation event F1.
    best: tuple[str, ...] = ()
    # The heading of the arms' column. With one, a swept arm is shown by its value alone.
    heading: str | None = None
    # How to show an arm, a metric or a split.
    labels: dict[str, str] = field(default_factory=dict)

    def check(self) -> None:
        require(bool(self.metrics and self.splits), "metrics and splits must each name at least one")
        require_metrics(self.metrics)


@dataclass(frozen=True, kw_only=True)
class FigureConfig(ShownConfig):
    """Event F1 by class; clips with truth and scores; or a Conformer's and an ESA-Net's activations on a clip."""

    kind: Literal["classes", "cases", "activations"]
    # The classes to show. Others stand in for those that a corpus lacks.
    classes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class PageConfig(Settings):
    # Scored clips that the page shows.
    examples: int = setting(3, at_least=0, at_most=50)
    # Whether it embeds their audio. None is only for benchmarks and generated sounds, since the page gets passed on.
    audio: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Claim(Settings):
    """That each arm is `better` or `worse` than the baseline, for every combination listed."""

    subject: str
    datasets: tuple[str, ...]
    baseline: str
    arms: tuple[str, ...]
    metrics: tuple[str, ...]
    splits: tuple[ReportedSplit, ...] = ("test",)
    classes: tuple[str, ...] = ("",)
    expect: Literal["better", "worse"] = "better"


@dataclass(frozen=True, kw_only=True)
class Paper(Settings):
    """`values` has each published figure as printed, under "data set/arm/split/statistic/metric/class"."""

    title: str
    deviations: tuple[str, ...]
    claims: tuple[Claim, ...]
    values: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Standing(Settings):
    """How an arm on a data set departs from the paper. With a `bar`, it is no reproduction at all."""

    dataset: str
    arm: str
    bar: str = ""
    deviations: tuple[str, ...] = ()
