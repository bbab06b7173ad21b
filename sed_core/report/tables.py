"""A table as text, and the figures in its cells."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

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
    "clip_f1_macro": "Clip F1",
    "clip_f1_micro": "Clip F1 (micro)",
    "clip_map": "Clip mAP",
}
PUBLISHED_NOTE = "The published value is in square brackets."

# A table at full precision, with a header, for CSV.
Records = list[list[object]]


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


def mean_and_spread(values: Sequence[float]) -> tuple[float | None, float | None]:
    """The sample standard deviation. One seed has none."""
    return statistics.fmean(values) if values else None, statistics.stdev(values) if len(values) > 1 else None


def mean_cell(values: Sequence[float]) -> str:
    mean, spread = mean_and_spread(values)
    return "missing" if mean is None else f"{mean:.3f}" if spread is None else f"{mean:.3f} ± {spread:.3f}"


def beside(ours: str, published: str) -> str:
    return f"{ours} [{published}]" if published else ours


def as_it_stands(grid: Grid) -> tuple[Grid, Records]:
    return grid, [list(row) for row in (grid.headings, *grid.rows)]
