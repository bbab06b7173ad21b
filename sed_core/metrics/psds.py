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
    level: Floats, rows: NDArray[np.int32], weights: Ints, references: int, per_false: float, per_cross: Floats
) -> Floats:
    """The lowest effective false positive rate at which 1, 2, … references are found."""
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
    return price[1:]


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

    def roc(self, weights: Ints | None = None) -> Roc:
        """`weights` says how often each clip counts. Classes without references are left out."""
        truth, limit = self.reference.events, self.config.max_efpr
        weights = np.ones(truth.clips, np.int64) if weights is None else weights
        references = np.bincount(truth.label, weights[truth.clip], truth.classes).astype(np.int64)
        scored = np.flatnonzero(references)
        by_class = np.full(truth.classes, np.nan)
        if not len(scored):
            return Roc(np.nan, by_class, np.zeros(1), np.zeros(1))
        labelled = np.bincount(truth.label, weights[truth.clip] * (truth.offset - truth.onset), truth.classes)
        per_cross = np.zeros(truth.classes)
        per_cross[scored] = self.config.alpha_ct * HOUR / labelled[scored] / max(1, len(scored) - 1)
        per_false = HOUR / float(weights @ self.reference.durations)
        prices = []
        for label in scored:
            changes = self.changes[label]
            price = _price_of_each_hit(changes.level, changes.rows, weights, references[label], per_false, per_cross)
            prices.append(price[price < limit])
            by_class[label] = (limit - prices[-1]).sum() / limit / references[label]
        efpr = np.concatenate(prices)
        order = np.argsort(efpr)
        hit_class = np.repeat(np.arange(len(scored)), [len(price) for price in prices])[order]
        etpr = np.r_[0, _effective_rates(hit_class, references[scored], float(self.config.alpha_st))]
        efpr = np.r_[0, efpr[order]]
        widths = np.diff(efpr, append=limit)
        return Roc(float((etpr * widths).sum() / limit), by_class, efpr[widths > 0], etpr[widths > 0])
