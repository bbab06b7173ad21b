"""Post-processing with a threshold and a median length for each class, and the search for them."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.data.events import Events
from sed_core.data.scores import Scores
from sed_core.machine import scoring_threads
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.f1 import event_counts
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.postprocessing.decode import active_frames, decode
from sed_core.postprocessing.median import median_filter

SEARCHED_THRESHOLDS = tuple(i / 10 for i in range(1, 10))
SEARCHED_MEDIANS = tuple(range(1, 30, 2))


@dataclass(frozen=True)
class Postprocessor:
    config: PostprocessConfig
    thresholds: tuple[float, ...]
    medians: tuple[int, ...]

    @property
    def choices(self) -> dict[str, tuple[Any, ...]]:
        """Each field that has a value for each class."""
        return {name: by_class for name, by_class in vars(self).items() if isinstance(by_class, tuple)}

    def of_class(self, label: int) -> "Postprocessor":
        return Postprocessor(self.config, **{name: (by_class[label],) for name, by_class in self.choices.items()})

    def apply(self, raw: Scores) -> tuple[Scores, Events]:
        """The filtered scores, for PSDS, and the events, for F1."""
        filtered = median_filter(_masked(raw, self.config), self.medians, self.config.edges)
        return filtered, decode(filtered, self.thresholds, self.config.inclusive)


def _masked(scores: Scores, config: PostprocessConfig) -> Scores:
    if not config.mask_with_clip:
        return scores
    if (ceilings := scores.ceilings) is None:
        assert scores.clip_values is not None
        ceilings = np.repeat(scores.clip_values.T, np.diff(scores.starts), axis=1)
    return replace(scores, values=np.minimum(scores.values, ceilings, order="C"), ceilings=None)


def fit_postprocessor(
    config: PostprocessConfig, classes: int, validation: tuple[Scores, Events] | None, collar: CollarConfig
) -> Postprocessor:
    """Search, where the config asks for it, on the raw validation scores and their truth.

    As in ConformerSED, thresholds come first, on unfiltered scores, and ties go to the smaller value.
    A class that no threshold finds keeps 0.5.
    """
    thresholds = np.full(classes, 0.5 if config.threshold == "search" else config.threshold)
    medians = np.full(classes, 1 if config.median == "search" else config.median)
    if config.searches:
        assert validation is not None
        scores, truth = _masked(validation[0], config), validation[1]

        def f1_of(detect: Callable[[Any], Events], candidates: Iterable[float]) -> NDArray[np.float64]:
            """(candidate, class)"""
            with ThreadPoolExecutor(scoring_threads()) as pool:
                rows = pool.map(lambda each: event_counts(detect(each), truth, collar).f1().by_class, candidates)
                return np.array([np.nan_to_num(row) for row in rows])

        if config.threshold == "search":
            table = f1_of(lambda value: decode(scores, value, config.inclusive), SEARCHED_THRESHOLDS)
            thresholds = np.where(table.any(axis=0), np.take(SEARCHED_THRESHOLDS, table.argmax(axis=0)), 0.5)
        if config.median == "search":
            # The median commutes with a threshold, and filtering decisions is far quicker.
            decided = replace(scores, values=active_frames(scores, thresholds, config.inclusive).astype(np.float32))
            table = f1_of(lambda n: decode(median_filter(decided, [n] * classes, config.edges), 0.5), SEARCHED_MEDIANS)
            medians = np.take(SEARCHED_MEDIANS, table.argmax(axis=0))
    return Postprocessor(config, tuple(thresholds.tolist()), tuple(medians.tolist()))
