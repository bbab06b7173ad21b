"""Is a difference between two systems more than the luck of clips and seeds? docs/comparing.md has the method."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from sed_core.machine import scoring_threads
from sed_core.metrics.evaluation import Evaluation
from sed_core.timegrid import Ints

Floats = NDArray[np.float64]

RESAMPLES = 1000
MOST_SEEDS = 1000
FEWEST_CLIPS = 10
_UPPER = 0.975  # of a 95% interval
_NORMAL = float(ndtri(_UPPER))


@dataclass(frozen=True)
class Difference:
    """System b minus system a, each a mean over its seeds, with a 95% interval."""

    a: float
    b: float
    difference: float
    low: float
    high: float
    verdict: Literal["better", "worse", "inconclusive"]
    # For each system, to settle an inconclusive one. None if more seeds cannot, or their spread is unknown.
    more_seeds: int | None
    # What keeps the verdict open, if it is.
    needs: Literal["", "seeds", "clips"]


class Replicates(NamedTuple):
    """One metric of one trained model. Row 0 is on all clips, and the others on resamples.

    Column 0 is the overall figure, and the others belong to `classes`.
    """

    values: Floats
    classes: tuple[str, ...]
    # Those with references in so few clips that resampling them shows no spread to speak of.
    rare: frozenset[str] = frozenset()

    def column(self, name: str) -> Floats:
        return self.values[:, self.classes.index(name) + 1 if name else 0]


@lru_cache(maxsize=2)
def _draws(clips: int, resamples: int) -> NDArray[np.uint8]:
    """How often each clip is drawn: once in row 0, with replacement in the others. The same for every system."""
    rng, draws = np.random.default_rng(0), np.ones((1 + resamples, clips), np.uint8)
    for row in draws[1:]:
        row[:] = np.bincount(rng.integers(clips, size=clips), minlength=clips)
    return draws


def resample(
    evaluation: Evaluation, metrics: Iterable[str], shared: Ints | None = None, resamples: int = RESAMPLES
) -> dict[str, Replicates]:
    """`shared` are the positions of the clips to use, in an order that both systems agree on."""
    clips = evaluation.reference.clips
    chosen = np.argsort(clips) if shared is None else shared

    def figures(metric: str, draws: NDArray[np.uint8]) -> list[Floats]:
        weights, rows = np.zeros(len(clips), np.int64), []
        for draw in draws:
            weights[chosen] = draw
            overall, by_class = evaluation.value(metric, weights)
            rows.append(np.append(overall, () if by_class is None else by_class))
        return rows

    classes, holding = evaluation.reference.classes, (evaluation.reference.events.counts[chosen] > 0).sum(axis=0)
    rare = frozenset(name for name, count in zip(classes, holding, strict=True) if 0 < count < FEWEST_CLIPS)
    draws, replicates = _draws(len(chosen), resamples), {}
    with ThreadPoolExecutor(threads := scoring_threads()) as pool:
        for metric in metrics:
            # Row 0 comes alone, since it makes the counts that the threads then share.
            first = figures(metric, draws[:1])
            rest = pool.map(partial(figures, metric), np.array_split(draws[1:], threads))
            values = np.array([*first, *(row for rows in rest for row in rows)])
            replicates[metric] = Replicates(values, classes, rare) if values.shape[1] > 1 else Replicates(values, ())
    return replicates


def differences(a: Sequence[Replicates], b: Sequence[Replicates], paired: bool) -> dict[str, Difference]:
    """One `Replicates` a seed. The overall figure is under "", and each class with references under its name."""
    found = {}
    for name in ("", *a[0].classes):
        if not name or all(name in each.classes for each in (*a, *b)):
            first, second = (np.array([each.column(name) for each in side]) for side in (a, b))
            if not np.isnan(first[0, 0]):
                found[name] = difference(first, second, paired=paired)
            if name in a[0].rare:
                found[name] = replace(found[name], verdict="inconclusive", more_seeds=None, needs="clips")
    return found


def difference(a: Floats, b: Floats, *, paired: bool) -> Difference:
    """Each is (seed, 1 + resample). With `paired`, row i of both has the same seed."""
    mean_a, mean_b = float(a[:, 0].mean()), float(b[:, 0].mean())
    # A resample may hold no event of a rare class.
    usable = np.r_[True, ~np.isnan(a[0, 1:] + b[0, 1:])]
    a, b = a[:, usable], b[:, usable]
    clip_variance = float(np.var(b[:, 1:].mean(axis=0) - a[:, 1:].mean(axis=0), ddof=1))
    spreads = []
    for runs in (runs for runs in ([b - a] if paired else [a, b]) if len(runs) > 1):
        spreads.append((len(runs), float(runs[:, 0].var(ddof=1))))
        # What one seed does on one clip shows in both the seeds' spread and the resamples'. Count it once.
        own_luck = (runs - runs.mean(axis=0))[:, 1:].var(axis=1, ddof=1).sum() / (len(runs) - 1)
        clip_variance -= own_luck / len(runs)

    def margin(more: float) -> float:
        """Banerjee's bound for a sum of estimated variances. Unlike Welch's, it holds with three seeds."""
        seeds = sum(stdtrit(min(n + more, 1e9) - 1, _UPPER) ** 2 * variance / (n + more) for n, variance in spreads)
        return math.sqrt(seeds + _NORMAL**2 * max(clip_variance, 0)) + 1e-12

    gap = mean_b - mean_a
    interval = mean_a, mean_b, gap, gap - margin(0), gap + margin(0)
    if abs(gap) > margin(0):
        return Difference(*interval, "better" if gap > 0 else "worse", 0, "")
    if min(len(a), len(b)) == 1:
        return Difference(*interval, "inconclusive", None, "seeds")
    more = bisect_left(range(MOST_SEEDS), True, key=lambda extra: abs(gap) > margin(extra))
    if more < MOST_SEEDS:
        return Difference(*interval, "inconclusive", more, "seeds")
    return Difference(*interval, "inconclusive", None, "clips" if abs(gap) <= margin(math.inf) else "seeds")
