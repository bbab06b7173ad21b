"""Post-processing with a threshold and a median length for each class, and the search for them."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.base.machine import scoring_threads
from sed_core.base.timegrid import SECOND
from sed_core.corpus.decode import active_frames, decode
from sed_core.corpus.events import Events
from sed_core.corpus.scores import Scores
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.f1 import event_counts
from sed_core.postprocessing.boxes import BoxRule, in_boxes
from sed_core.postprocessing.config import BoxesConfig, Edges, PostprocessConfig
from sed_core.postprocessing.median import median_filter

SEARCHED_THRESHOLDS = tuple(i / 10 for i in range(1, 10))
SEARCHED_MEDIANS = tuple(range(1, 30, 2))
# A figure for each class, of filtered validation scores.
Quality = Callable[[Scores], NDArray[np.float64]]


@dataclass(frozen=True)
class Postprocessor:
    config: PostprocessConfig
    thresholds: tuple[float, ...]
    medians: tuple[int, ...]
    boxes: tuple[BoxRule, ...] | None = None

    @property
    def choices(self) -> dict[str, tuple[Any, ...]]:
        """Each field that has a value for each class."""
        return {name: by_class for name, by_class in vars(self).items() if isinstance(by_class, tuple)}

    def of_class(self, label: int) -> "Postprocessor":
        return Postprocessor(self.config, **{name: (by_class[label],) for name, by_class in self.choices.items()})

    def apply(self, raw: Scores) -> tuple[Scores, Events]:
        """The filtered scores, for PSDS, and the events, for F1."""
        filtered = median_filter(_masked(raw, self.config), self.medians, self.config.edges)
        filtered = in_boxes(filtered, self.boxes) if self.boxes else filtered
        return filtered, decode(filtered, self.thresholds, self.config.inclusive)


def _masked(scores: Scores, config: PostprocessConfig) -> Scores:
    if not config.mask_with_clip:
        return scores
    if (ceilings := scores.ceilings) is None:
        assert scores.clip_values is not None
        ceilings = np.repeat(scores.clip_values.T, np.diff(scores.starts), axis=1)
    return replace(scores, values=np.minimum(scores.values, ceilings, order="C"), ceilings=None)


def _best_boxes(config: BoxesConfig, scores: Scores, edges: Edges, quality: Quality) -> list[tuple[int, BoxRule]]:
    """A median length and a rule for each class. Only one of the two does anything, and ties go to the median."""
    frame = float(np.median(np.abs(np.diff(scores.edges)))) / SECOND
    candidates, classes = [(median, BoxRule(0)) for median in config.medians], len(scores.classes)
    for half in dict.fromkeys(max(1, round(seconds / 2 / frame)) for seconds in config.seconds):
        candidates += [(1, BoxRule(half, difference=each)) for each in config.differences]
        candidates += [(1, BoxRule(half, ratio=each)) for each in config.ratios]
    table = [quality(in_boxes(median_filter(scores, [n] * classes, edges), [rule] * classes)) for n, rule in candidates]
    return [candidates[best] for best in np.nan_to_num(table).argmax(axis=0)]


def fit_postprocessor(
    config: PostprocessConfig,
    classes: int,
    validation: tuple[Scores, Events] | None,
    collar: CollarConfig,
    box_quality: Quality | None = None,
) -> Postprocessor:
    """Search, where the config asks for it, on the raw validation scores and their truth.

    As in ConformerSED, thresholds come first, on unfiltered scores, and ties go to the smaller value.
    A class that no threshold finds keeps 0.5. With boxes, `box_quality` chooses the filter before that.
    """
    thresholds = np.full(classes, 0.5 if config.threshold == "search" else config.threshold)
    medians, boxes = np.full(classes, 1 if config.median == "search" else config.median), None
    if config.searches:
        assert validation is not None
        scores, truth = _masked(validation[0], config), validation[1]
        if config.boxes:
            assert box_quality is not None
            lengths, boxes = zip(*_best_boxes(config.boxes, scores, config.edges, box_quality), strict=True)
            medians, scores = np.array(lengths), in_boxes(median_filter(scores, lengths, config.edges), boxes)

        def f1_of(detect: Callable[[Any], Events], candidates: Iterable[float]) -> NDArray[np.float64]:
            """(candidate, class)"""
            with ThreadPoolExecutor(scoring_threads()) as pool:
                rows = pool.map(lambda each: event_counts(detect(each), truth, collar).f1().by_class, candidates)
                return np.array([np.nan_to_num(row) for row in rows])

        if config.threshold == "search":
            table = f1_of(lambda value: decode(scores, value, config.inclusive), SEARCHED_THRESHOLDS)
            thresholds = np.where(table.any(axis=0), np.take(SEARCHED_THRESHOLDS, table.argmax(axis=0)), 0.5)
        if config.median == "search" and not boxes:
            # The median commutes with a threshold, and filtering decisions is far quicker.
            decided = replace(scores, values=active_frames(scores, thresholds, config.inclusive).astype(np.float32))
            table = f1_of(lambda n: decode(median_filter(decided, [n] * classes, config.edges), 0.5), SEARCHED_MEDIANS)
            medians = np.take(SEARCHED_MEDIANS, table.argmax(axis=0))
    return Postprocessor(config, tuple(thresholds.tolist()), tuple(medians.tolist()), boxes)
