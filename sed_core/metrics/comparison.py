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
from scipy.special import stdtrit

from sed_core.base.machine import scoring_threads
from sed_core.base.timegrid import Ints
from sed_core.corpus.events import Reference
from sed_core.corpus.splits import merged_groups
from sed_core.metrics.config import FEWEST_CLIPS
from sed_core.metrics.evaluation import Evaluation

Floats = NDArray[np.float64]

RESAMPLES = 1000
MOST_SEEDS = 1000
_UPPER = 0.975  # of a 95% interval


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
    needs: Literal["", "seeds", "clips", "groups", "detections"]


class Replicates(NamedTuple):
    """One metric of one trained model. Row 0 is on all clips, and the others on resamples.

    Column 0 is the overall figure, and the others belong to `classes`.
    """

    values: Floats
    classes: tuple[str, ...]
    # Those with references in so few groups that resampling them shows no spread to speak of.
    rare: frozenset[str] = frozenset()
    # How many independent groups of clips were resampled, and whether the model detected anything.
    groups: float = math.inf
    has_detections: bool = True

    def column(self, name: str) -> Floats:
        return self.values[:, self.classes.index(name) + 1 if name else 0]


@lru_cache(maxsize=2)
def _draws(groups: int, resamples: int) -> NDArray[np.uint8]:
    """How often each group is drawn: once in row 0, with replacement in the others. The same for every system."""
    rng, draws = np.random.default_rng(0), np.ones((1 + resamples, groups), np.uint8)
    for row in draws[1:]:
        row[:] = np.bincount(rng.integers(groups, size=groups), minlength=groups)
    return draws


def group_numbers(references: Sequence[Reference], positions: Sequence[Ints]) -> Ints:
    """For the same clips at these positions of each reference. Clips that any reference groups are one group."""
    keys = {f"{i:09d}": [f"{i:09d}"] for i in range(len(positions[0]))}
    for number, (reference, own) in enumerate(zip(references, positions, strict=True)):
        for clip_keys, position in zip(keys.values(), own, strict=True):
            if group := reference.group_of.get(reference.clips[position]):
                clip_keys.append(f"in {number} {group}")
    numbers = np.zeros(len(keys), np.int64)
    for number, members in enumerate(merged_groups(keys).values()):
        numbers[list(map(int, members))] = number
    return numbers


def resample(
    evaluation: Evaluation,
    metrics: Iterable[str],
    shared: Ints | None = None,
    resamples: int = RESAMPLES,
    groups: Ints | None = None,
) -> dict[str, Replicates]:
    """`shared` are the positions of the clips to use, in an order that both systems agree on.

    `groups` numbers each one's group from 0, by default as the reference has them. A group is drawn as a whole.
    """
    reference, clips = evaluation.reference, evaluation.reference.clips
    chosen = np.argsort(clips) if shared is None else shared
    groups = group_numbers([reference], [chosen]) if groups is None else groups
    count = int(groups.max()) + 1

    def figures(metric: str, draws: NDArray[np.uint8]) -> list[Floats]:
        weights, rows = np.zeros(len(clips), np.int64), []
        for draw in draws:
            weights[chosen] = draw[groups]
            overall, by_class = evaluation.value(metric, weights)
            rows.append(np.append(overall, () if by_class is None else by_class))
        return rows

    holds = np.zeros((count, len(classes := reference.classes)), bool)
    np.logical_or.at(holds, groups, reference.events.counts[chosen] > 0)
    rare = frozenset(
        name for name, holding in zip(classes, holds.sum(axis=0), strict=True) if 0 < holding < FEWEST_CLIPS
    )
    draws, replicates = _draws(count, resamples), {}
    with ThreadPoolExecutor(threads := scoring_threads()) as pool:
        for metric in metrics:
            # Row 0 comes alone, since it makes the counts that the threads then share.
            first = figures(metric, draws[:1])
            rest = pool.map(partial(figures, metric), np.array_split(draws[1:], threads))
            values = np.array([*first, *(row for rows in rest for row in rows)])
            own = (classes, rare) if values.shape[1] > 1 else ((), frozenset[str]())
            replicates[metric] = Replicates(values, *own, count, evaluation.has_detections)
    return replicates


def differences(a: Sequence[Replicates], b: Sequence[Replicates], paired: bool) -> dict[str, Difference]:
    """One `Replicates` a seed. The overall figure is under "", and each class with references under its name."""
    found = {}
    for name in ("", *a[0].classes):
        if not name or all(name in each.classes for each in (*a, *b)):
            first, second = (np.array([each.column(name) for each in side]) for side in (a, b))
            if np.isnan(first[0, 0]):
                continue
            each = difference(first, second, paired=paired, groups=a[0].groups)
            # Every metric lies between 0 and 1.
            found[name] = each = replace(each, low=max(each.low, -1.0), high=min(each.high, 1.0))
            if not any(seed.has_detections for seed in (*a, *b)):
                found[name] = replace(each, verdict="inconclusive", more_seeds=None, needs="detections")
            elif a[0].groups < FEWEST_CLIPS or name in a[0].rare:
                needs: Literal["groups", "clips"] = "groups" if a[0].groups < FEWEST_CLIPS else "clips"
                found[name] = replace(each, verdict="inconclusive", more_seeds=None, needs=needs)
    return found


def difference(a: Floats, b: Floats, *, paired: bool, groups: float = math.inf) -> Difference:
    """Each is (seed, 1 + resample) of so many `groups`. With `paired`, row i of both has the same seed."""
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

    # Resampling n groups shows (n - 1) / n of their variance, and knows it with n - 1 degrees of freedom.
    freedom = min(groups, 1e9) - 1
    of_clips = stdtrit(freedom, _UPPER) ** 2 * (1 + 1 / freedom) * max(clip_variance, 0) if freedom else math.inf

    def margin(more: float) -> float:
        """Banerjee's bound for a sum of estimated variances. Unlike Welch's, it holds with three seeds."""
        seeds = sum(stdtrit(min(n + more, 1e9) - 1, _UPPER) ** 2 * variance / (n + more) for n, variance in spreads)
        return math.sqrt(seeds + of_clips) + 1e-12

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
