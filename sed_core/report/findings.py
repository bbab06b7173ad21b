"""All that a report draws on."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sed_core.base.timegrid import Ints
from sed_core.corpus.clips import Corpus
from sed_core.corpus.events import Reference
from sed_core.metrics.comparison import Replicates, resample
from sed_core.metrics.config import CLIP_METRICS, FEWEST_CLIPS, METRICS
from sed_core.metrics.errors import overlapping_clips
from sed_core.metrics.evaluation import Evaluation
from sed_core.metrics.systems import Comparison, from_replicates
from sed_core.report.config import Paper, Standing

OVERLAP = "test_overlap"
RESULT_COLUMNS = ("dataset", "arm", "seed", "split", "metric", "class", "value")


class Trained(NamedTuple):
    """One finished cell. `results` has its summaries by split, and `size` its widths and parameters."""

    dataset: str
    results: dict[str, Any]
    outputs: Path
    size: Mapping[str, int]
    model: Path | None


@dataclass
class Findings:
    """`cells` has every planned (data set, arm), with its finished seeds."""

    corpora: Mapping[str, Corpus]
    cells: Mapping[tuple[str, str], Mapping[int, Trained]]
    seeds: int
    open_evaluation: Callable[[Path, str, Reference], Evaluation]
    read_audio: Callable[[str, str], bytes]
    tuned: frozenset[str] = frozenset()
    paper: Paper | None = None
    standings: Mapping[tuple[str, str], Standing] = field(default_factory=dict)
    trust_code: bool = False

    def __post_init__(self) -> None:
        # A baseline stands in many tables, and arms share outputs, so each is worked on once.
        self.reference = cache(lambda dataset, split: self.corpora[dataset].reference(split.partition("_")[0]))
        self._opened = lru_cache(16)(
            lambda dataset, path, split: self.open_evaluation(path, split, self.reference(dataset, split))
        )
        self._replicates: dict[tuple[Path, str, str], Replicates] = {}
        self.clips = cache(self._clips)

    def _clips(self, dataset: str, split: str) -> Ints:
        """The positions of a split's clips in its reference, by name."""
        reference = self.reference(dataset, split)
        order = np.argsort(reference.clips)
        return order[np.isin(order, overlapping_clips(reference.events))] if split == OVERLAP else order

    def has(self, dataset: str, split: str) -> bool:
        known = dataset in self.corpora and split.partition("_")[0] in self.corpora[dataset].sizes
        return known and (split != OVERLAP or self.is_timed(dataset)) and len(self.clips(dataset, split)) > 0

    def final_split(self, dataset: str) -> str:
        return self.corpora[dataset].scored_splits[-1]

    def is_timed(self, dataset: str) -> bool:
        """Whether events are scored on it, not whole clips."""
        return dataset not in self.corpora or self.corpora[dataset].is_timed

    def headline_f1(self, dataset: str) -> str:
        return str(self.reference(dataset, self.final_split(dataset)).headline_f1)

    def coverage(self, dataset: str, split: str) -> str:
        """Clips scored, of those that there should be."""
        if not self.has(dataset, split):
            return "none"
        whole = "{}/{}".format(*self.corpora[dataset].coverage(split.partition("_")[0]))
        return f"{len(self.clips(dataset, split))} of {whole}" if split == OVERLAP else whole

    def has_too_few_clips(self, dataset: str, split: str) -> bool:
        return self.has(dataset, split) and len(self.clips(dataset, split)) < FEWEST_CLIPS

    def detected_nothing(self, dataset: str, arm: str, split: str) -> bool:
        """With every finished seed. A hit shows without opening the detections."""
        cells = self.cells.get((dataset, arm), {}).values() if self.has(dataset, split) else ()
        metric = "segment_f1_micro" if self.is_timed(dataset) else "clip_f1_micro"
        found = (self.summary(cell, split)[metric] > 0 or self.evaluation(cell, split).has_detections for cell in cells)
        return bool(cells) and not any(found)

    def evaluation(self, cell: Trained, split: str) -> Evaluation:
        evaluation: Evaluation = self._opened(cell.dataset, cell.outputs, split.partition("_")[0])
        return evaluation

    def summary(self, cell: Trained, split: str) -> dict[str, Any]:
        if split not in cell.results:
            weights = np.bincount(
                self.clips(cell.dataset, split), minlength=len(self.reference(cell.dataset, split).clips)
            )
            cell.results[split] = self.evaluation(cell, split).summary(weights)
        return dict(cell.results[split])

    def summaries(self, dataset: str, arm: str, split: str) -> list[dict[str, Any]]:
        """One a finished seed."""
        cells = self.cells.get((dataset, arm), {}).values() if self.has(dataset, split) else ()
        return [self.summary(cell, split) for cell in cells]

    def best_seed(self, dataset: str, arm: str) -> int | None:
        """By validation event F1, and never by the held-out split. Ties go to the lower seed."""
        cells = self.cells.get((dataset, arm), {}) if self.has(dataset, "validation") else {}
        return max(cells, key=lambda seed: cells[seed].results["validation"][self.headline_f1(dataset)], default=None)

    def shown(self, dataset: str, arm: str) -> tuple[int, Trained]:
        """The seed that stands for an arm in a figure: its best, or without a validation split its first."""
        seed = min(self.cells[dataset, arm]) if (best := self.best_seed(dataset, arm)) is None else best
        return seed, self.cells[dataset, arm][seed]

    def compare(self, dataset: str, baseline: str, arm: str, split: str, metrics: tuple[str, ...]) -> Comparison | None:
        """None where an arm has no results, or the split too few clips."""
        sides = [self.cells.get((dataset, name), {}) for name in (baseline, arm)]
        if not (all(sides) and self.has(dataset, split) and len(clips := self.clips(dataset, split)) >= FEWEST_CLIPS):
            return None

        def replicates(cell: Trained) -> dict[str, Replicates]:
            if new := [metric for metric in metrics if (cell.outputs, split, metric) not in self._replicates]:
                made = resample(self.evaluation(cell, split), new, clips)
                self._replicates |= {(cell.outputs, split, metric): each for metric, each in made.items()}
            return {metric: self._replicates[cell.outputs, split, metric] for metric in metrics}

        a, b = ({seed: replicates(cell) for seed, cell in side.items()} for side in sides)
        return from_replicates(a, b, len(clips))

    def published(self, dataset: str, arm: str, split: str, statistic: str, metric: str, label: str = "") -> str:
        """The paper's figure as printed, or nothing. Another corpus under a benchmark's name gets none."""
        if not self.paper or (dataset in self.corpora and self.corpora[dataset].benchmark != dataset):
            return ""
        return self.paper.values.get("/".join([dataset, arm, split, statistic, metric, label]), "")

    def results(self) -> Iterator[tuple[str, str, int, str, str, str, float]]:
        """The long table. The class is empty for an overall figure."""
        for (dataset, arm), cells in self.cells.items():
            for seed, cell in cells.items():
                for split, summary in cell.results.items():
                    for metric in (name for name in METRICS + CLIP_METRICS if name in summary):
                        for label, value in {"": summary[metric], **summary["by_class"].get(metric, {})}.items():
                            yield dataset, arm, seed, split, metric, label, value
