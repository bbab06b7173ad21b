"""The polyphonic sound detection score (Bilen et al., arXiv:1910.08440)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.base.compiled import compiled
from sed_core.base.timegrid import SECOND, Ints
from sed_core.corpus.events import Reference
from sed_core.metrics.changes import Changes
from sed_core.metrics.config import PsdsConfig
from sed_core.metrics.sweep import FALSE_POSITIVE, TRUE_POSITIVE

Floats = NDArray[np.float64]
HOUR = 3600 * SECOND


class Roc(NamedTuple):
    """The PSD-ROC as a staircase: `etpr[i]` holds from `efpr[i]` on. A class without references has NaN."""

    psds: float
    by_class: Floats
    efpr: Floats
    etpr: Floats


@compiled
def _price_of_each_hit(
    level: Floats,
    rows: NDArray[np.int32],
    weights: Ints,
    references: int,
    per_false: float,
    per_cross: Floats,
    limit: float,
) -> Floats:
    """The lowest effective false positive rate at which 1, 2, … references are found, while it is below `limit`."""
    price = np.full(references + 1, np.inf)
    hits = false = 0
    cross = 0.0
    for i in range(len(level)):
        kind, amount = rows[i, 2], rows[i, 3] * weights[rows[i, 1]]
        hits += amount * (kind == TRUE_POSITIVE)
        false += amount * (kind == FALSE_POSITIVE)
        if kind >= 0:
            cross += amount * per_cross[kind]
        if i + 1 == len(level) or level[i + 1] != level[i]:
            price[hits] = min(price[hits], false * per_false + max(cross, 0.0))
    for hits in range(references - 1, 0, -1):
        price[hits] = min(price[hits], price[hits + 1])
    return price[1 : 1 + np.searchsorted(price[1:], limit)]


@compiled
def _false_tail(level: Floats, rows: NDArray[np.int32], clips: int, false: float) -> tuple[int, Ints]:
    """Where the longest tail of levels begins in which the clips' fewest false positives sum to `false`, and those."""
    counts, cut = np.zeros(clips, np.int64), len(level)
    for i in range(len(level)):
        counts[rows[i, 1]] += rows[i, 3] * (rows[i, 2] == FALSE_POSITIVE)
    fewest, total = counts.copy(), counts.sum()
    for i in range(len(level) - 1, -1, -1):
        clip = rows[i, 1]
        counts[clip] -= rows[i, 3] * (rows[i, 2] == FALSE_POSITIVE)
        fall = max(0, fewest[clip] - counts[clip])
        if total - fall < false:
            break
        fewest[clip], total = fewest[clip] - fall, total - fall
        if i == 0 or level[i - 1] != level[i]:
            cut = i
    return cut, fewest


@compiled
def _effective_rates(label: Ints, references: Ints, alpha_st: float) -> Floats:
    """Mean minus `alpha_st` standard deviations of the classes' rates, after each further hit."""
    hits, classes = np.zeros(len(references), np.int64), len(references)
    etpr = np.empty(len(label))
    total = squares = 0.0
    for i, hit in enumerate(label):
        hits[hit] += 1
        total += 1 / references[hit]
        squares += (2 * hits[hit] - 1) / references[hit] ** 2
        mean = total / classes
        variance = squares / classes - mean**2
        if variance < 1e-6:  # the running sums cancel, and the root would magnify their rounding
            mean, variance = (hits / references).mean(), (hits / references).var()
        etpr[i] = max(0.0, mean - alpha_st * np.sqrt(variance))
    return etpr


@dataclass(frozen=True, eq=False)
class Psds:
    """A system's operating points on a reference."""

    changes: Sequence[Changes]
    reference: Reference
    config: PsdsConfig

    def at_thresholds(self, thresholds: Sequence[float]) -> "Psds":
        return Psds([changes.at_thresholds(thresholds) for changes in self.changes], self.reference, self.config)

    @cached_property
    def _tails(self) -> list[tuple[int, Ints]]:
        """Each class's low thresholds that lie past the limit, with room for nearly every resample of the clips."""
        allowed = self.config.max_efpr * self.reference.durations.sum() / HOUR
        clips, false = len(self.reference.clips), float(allowed + 4 * np.sqrt(allowed))
        return [_false_tail(changes.level, changes.rows, clips, false) for changes in self.changes]

    def _prices(self, weights: Ints | None) -> tuple[Ints, dict[int, Floats]]:
        """Each class's references; and for those that have some, the rate at which each hit below the limit comes."""
        truth, resampled = self.reference.events, weights is not None
        weights = np.ones(len(self.reference.clips), np.int64) if weights is None else weights
        references = np.bincount(truth.label, weights[truth.clip], truth.classes).astype(np.int64)
        labelled = np.bincount(truth.label, weights[truth.clip] * (truth.offset - truth.onset), truth.classes)
        scored, per_cross = np.flatnonzero(references), np.zeros(truth.classes)
        per_cross[scored] = self.config.alpha_ct * HOUR / labelled[scored] / max(1, len(scored) - 1)
        per_false, limit = HOUR / float(weights @ self.reference.durations), float(self.config.max_efpr)
        prices = {}
        for label in scored.tolist():
            level, rows = self.changes[label].level, self.changes[label].rows
            if resampled:
                cut, fewest = self._tails[label]
                if (weights @ fewest) * per_false >= limit:
                    level, rows = level[:cut], rows[:cut]
            prices[label] = _price_of_each_hit(level, rows, weights, references[label], per_false, per_cross, limit)
        return references, prices

    def class_curves(self) -> dict[int, tuple[Floats, Floats]]:
        """(effective false positive rates, true positive rates) as staircases."""
        references, prices = self._prices(None)
        return {label: (np.r_[0, x], np.arange(len(x) + 1) / references[label]) for label, x in prices.items()}

    def roc(self, weights: Ints | None = None) -> Roc:
        """`weights` says how often each clip counts. Classes without references are left out."""
        references, prices = self._prices(weights)
        by_class, scored, limit = np.full(len(references), np.nan), list(prices), self.config.max_efpr
        if not prices:
            return Roc(np.nan, by_class, np.zeros(1), np.zeros(1))
        efpr = np.concatenate(list(prices.values()))
        hit_class = np.repeat(np.arange(len(prices)), [len(each) for each in prices.values()])
        by_class[scored] = np.bincount(hit_class, limit - efpr, len(scored)) / limit / references[scored]
        order = np.argsort(efpr)
        etpr = np.append(0, _effective_rates(hit_class[order], references[scored], float(self.config.alpha_st)))
        efpr = np.concatenate([[0], efpr[order], [limit]])
        widths = efpr[1:] - efpr[:-1]
        return Roc(float((etpr * widths).sum() / limit), by_class, efpr[:-1][widths > 0], etpr[widths > 0])
