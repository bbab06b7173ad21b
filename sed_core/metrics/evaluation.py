"""Every named metric of one system on one reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.base.timegrid import Ints
from sed_core.corpus.events import Events, Reference
from sed_core.corpus.scores import Scores
from sed_core.metrics.changes import detection_changes, score_changes
from sed_core.metrics.config import CLIP_METRICS, FIFTY_THRESHOLDS, METRICS, MetricsConfig, PsdsConfig
from sed_core.metrics.f1 import Counts, event_counts, intersection_counts, segment_counts
from sed_core.metrics.psds import Psds
from sed_core.metrics.tags import average_precision, tag_counts


class Value(NamedTuple):
    """A micro average has no figures by class. A class without references is NaN."""

    overall: float
    by_class: NDArray[np.float64] | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """F1 scores come from `detections`. PSDS comes from `scores`, or else from `operating_points`.

    All hold the reference's clips and classes in its order. Counts are made once, on first use.
    """

    reference: Reference
    detections: Events | None = None
    scores: Scores | None = None
    operating_points: Sequence[Events] = ()
    config: MetricsConfig = MetricsConfig()
    # The operating points are those of the papers' 50 thresholds.
    at_fifty_thresholds: bool = False

    def __post_init__(self) -> None:
        if self.scores is not None:
            assert (self.scores.clips, self.scores.classes) == (self.reference.clips, self.reference.classes)

    @property
    def metrics(self) -> list[str]:
        """The metrics that this input allows."""

        def possible(name: str) -> bool:
            if not name.startswith("psds"):
                return self.detections is not None
            from_points = self.at_fifty_thresholds if name.endswith("_50") else bool(self.operating_points)
            return self.scores is not None or from_points

        return list(filter(possible, METRICS) if self.reference.timed else CLIP_METRICS)

    @property
    def has_detections(self) -> bool:
        """At the system's thresholds, or at any of its operating points."""
        if not self.reference.timed:
            return bool(self.clip.hits.any() or self.clip.false.any())
        return any(map(len, [*self.operating_points, *([] if self.detections is None else [self.detections])]))

    def value(self, metric: str, weights: Ints | None = None) -> Value:
        """`weights` says how often each clip counts, as in a resample."""
        if metric.startswith("psds"):
            roc = getattr(self, metric).roc(weights)
            return Value(roc.psds, roc.by_class)
        if metric == "clip_map":
            weights = np.ones(len(self.reference.clips), np.int64) if weights is None else weights
            by_class = average_precision(*self._tags, weights)
            return Value(np.nan if np.isnan(by_class).all() else float(np.nanmean(by_class)), by_class)
        f1 = getattr(self, metric.partition("_")[0]).f1(weights)
        return Value(f1.micro, None) if metric.endswith("_micro") else Value(f1.macro, f1.by_class)

    def summary(self, weights: Ints | None = None) -> dict[str, Any]:
        """Each metric under its name, and `by_class[metric][class]` for the classes that have references."""
        values = {metric: self.value(metric, weights) for metric in self.metrics}
        by_class = {
            metric: {name: float(x) for name, x in zip(self.reference.classes, each, strict=True) if not np.isnan(x)}
            for metric, (_, each) in values.items()
            if each is not None
        }
        return {metric: value.overall for metric, value in values.items()} | {"by_class": by_class}

    def _psds(self, config: PsdsConfig) -> Psds:
        truth = self.reference.events
        if self.scores is None:
            return Psds(detection_changes(self.operating_points, truth, config), self.reference, config)
        return Psds(score_changes(self.scores, truth, config), self.reference, config)

    @cached_property
    def psds1(self) -> Psds:
        return self._psds(self.config.psds1)

    @cached_property
    def psds2(self) -> Psds:
        return self._psds(self.config.psds2)

    @cached_property
    def psds1_50(self) -> Psds:
        return self.psds1 if self.scores is None else self.psds1.at_thresholds(FIFTY_THRESHOLDS)

    @cached_property
    def psds2_50(self) -> Psds:
        return self.psds2 if self.scores is None else self.psds2.at_thresholds(FIFTY_THRESHOLDS)

    @cached_property
    def event(self) -> Counts:
        assert self.detections is not None
        return event_counts(self.detections, self.reference.events, self.config.event)

    @cached_property
    def segment(self) -> Counts:
        assert self.detections is not None
        return segment_counts(self.detections, self.reference, self.config.segment)

    @cached_property
    def intersection(self) -> Counts:
        assert self.detections is not None
        return intersection_counts(self.detections, self.reference.events, self.config.intersection)

    @property
    def _tags(self) -> tuple[NDArray[np.floating], NDArray[np.bool_]]:
        assert self.scores is not None
        assert self.scores.clip_values is not None
        return self.scores.clip_values, self.reference.events.counts > 0

    @cached_property
    def clip(self) -> Counts:
        return tag_counts(*self._tags)
