"""The polyphonic sound detection score (Bilen et al., arXiv:1910.08440)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sed_core.compiled import compiled
from sed_core.data.events import Reference
from sed_core.metrics.changes import Changes
from sed_core.metrics.config import PsdsConfig
from sed_core.metrics.sweep import FALSE_POSITIVE, TRUE_POSITIVE
from sed_core.timegrid import SECOND, Ints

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

    def _prices(self, weights: Ints) -> tuple[Ints, dict[int, Floats]]:
        """Each class's references; and for those that have some, the rate at which each hit below the limit comes."""
        truth = self.reference.events
        references = np.bincount(truth.label, weights[truth.clip], truth.classes).astype(np.int64)
        labelled = np.bincount(truth.label, weights[truth.clip] * (truth.offset - truth.onset), truth.classes)
        scored, per_cross = np.flatnonzero(references), np.zeros(truth.classes)
        per_cross[scored] = self.config.alpha_ct * HOUR / labelled[scored] / max(1, len(scored) - 1)
        costs = HOUR / float(weights @ self.reference.durations), per_cross, float(self.config.max_efpr)
        return references, {
            label: _price_of_each_hit(
                self.changes[label].level, self.changes[label].rows, weights, references[label], *costs
            )
            for label in scored.tolist()
        }

    def class_curves(self) -> dict[int, tuple[Floats, Floats]]:
        """(effective false positive rates, true positive rates) as staircases."""
        references, prices = self._prices(np.ones(len(self.reference.clips), np.int64))
        return {label: (np.r_[0, x], np.arange(len(x) + 1) / references[label]) for label, x in prices.items()}

    def roc(self, weights: Ints | None = None) -> Roc:
        """`weights` says how often each clip counts. Classes without references are left out."""
        references, prices = self._prices(np.ones(len(self.reference.clips), np.int64) if weights is None else weights)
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
