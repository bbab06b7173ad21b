"""A study's tables, from the long table of results."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sed_core.report.config import TableConfig

METRIC_TITLES = {
    "psds1": "PSDS1",
    "psds2": "PSDS2",
    "psds1_50": "PSDS1 (50 thresholds)",
    "psds2_50": "PSDS2 (50 thresholds)",
    "event_f1_macro": "Event F1",
    "event_f1_micro": "Event F1 (micro)",
    "segment_f1_macro": "Segment F1",
    "segment_f1_micro": "Segment F1 (micro)",
    "intersection_f1": "Intersection F1",
}
RESULT_COLUMNS = ("dataset", "arm", "seed", "split", "metric", "class", "value")


class Result(NamedTuple):
    """`label` is the class, or empty for an overall figure."""

    dataset: str
    arm: str
    seed: int
    split: str
    metric: str
    label: str
    value: float


@dataclass(frozen=True)
class Grid:
    """A table as text, ready for any format. The first `text_columns` are names, and the rest are figures."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    notes: Sequence[str] = ()
    # (row, column) of each cell to stress.
    best: frozenset[tuple[int, int]] = field(default_factory=frozenset)
    text_last: bool = False

    @property
    def is_text(self) -> list[bool]:
        """For each column."""
        last = len(self.headings) - 1
        return [j < self.text_columns or (self.text_last and j == last) for j in range(last + 1)]


class Figures(NamedTuple):
    """One arm's values on one data set: for each metric, one value a finished seed."""

    dataset: str
    arm: str
    split: str
    values: dict[str, list[float]]

    @property
    def seeds(self) -> int:
        return max(map(len, self.values.values()))


def collect(config: TableConfig, results: Iterable[Result], datasets: Sequence[str]) -> list[Figures]:
    """A data set that lacks the table's split gets its other one, and its rows say so."""
    values, splits = defaultdict(list), defaultdict(set)
    for result in results:
        if not result.label:
            values[result.dataset, result.arm, result.split, result.metric].append(result.value)
            splits[result.dataset].add(result.split)
    rows = []
    for dataset in datasets:
        split = config.split if config.split in splits[dataset] else min(splits[dataset], default=config.split)
        for arm in config.arms:
            rows.append(Figures(dataset, arm, split, {m: values[dataset, arm, split, m] for m in config.metrics}))
    return rows


def mean_and_spread(values: Sequence[float]) -> tuple[float | None, float | None]:
    """The sample standard deviation. One seed has none."""
    return statistics.fmean(values) if values else None, statistics.stdev(values) if len(values) > 1 else None


def _cell(values: Sequence[float]) -> str:
    mean, spread = mean_and_spread(values)
    return "missing" if mean is None else f"{mean:.3f}" if spread is None else f"{mean:.3f} ± {spread:.3f}"


def score_grid(config: TableConfig, rows: Sequence[Figures], seeds: int, tuned_arms: Sequence[str]) -> Grid:
    """`tuned_arms` chose weights or post-processing on the validation split."""
    cells, best = [], set()
    for index, row in enumerate(rows):
        count = str(seeds) if row.seeds == seeds else f"{row.seeds} of {seeds}"
        cells.append([row.dataset, row.split, row.arm, count, *map(_cell, row.values.values())])
        rivals = [other for other in rows if other.dataset == row.dataset and other is not row and other.seeds]
        for column, (metric, values) in enumerate(row.values.items(), start=4):
            means = [statistics.fmean(other.values[metric]) for other in rivals]
            if values and means and statistics.fmean(values) > max(means):
                best.add((index, column))
    notes = ["Mean ± standard deviation over seeds." if seeds > 1 else "One seed, so the spread is unknown."]
    if optimistic := list(dict.fromkeys(r.arm for r in rows if r.split == "validation" and r.arm in tuned_arms)):
        notes.append(f"Validation figures are optimistic for arms tuned on that split: {', '.join(optimistic)}.")
    headings = ["Data", "Split", "Arm", "Seeds", *(METRIC_TITLES[metric] for metric in config.metrics)]
    return Grid(config.title, headings, cells, 3, notes, frozenset(best))


def score_records(rows: Sequence[Figures]) -> list[list[object]]:
    """The same table at full precision, with a header, for CSV."""
    header = ["dataset", "split", "arm", "seeds", *(name for m in rows[0].values for name in (m, f"{m}_std"))]
    records: list[list[object]] = [list(header)]
    for row in rows:
        figures = (figure for values in row.values.values() for figure in mean_and_spread(values))
        records.append([row.dataset, row.split, row.arm, row.seeds, *figures])
    return records
