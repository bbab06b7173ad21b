"""The report's paired differences and its cross-check."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from sed_components.job import Context
from sed_components.steps.download import CORPUS
from sed_components.steps.evaluate import RESULTS, open_evaluation
from sed_core import formats
from sed_core.data.corpus import Corpus
from sed_core.data.events import Reference
from sed_core.metrics.comparison import Replicates, resample
from sed_core.metrics.systems import FEWEST_CLIPS, Comparison, from_replicates
from sed_core.report import differences
from sed_core.report.config import TableConfig
from sed_core.report.tables import METRIC_TITLES, Figures, Grid

if TYPE_CHECKING:
    from sed_components.steps.report import ReportConfig


class Comparisons:
    def __init__(self, config: "ReportConfig", context: Context) -> None:
        self._config, self._inputs = config, context.inputs
        # A baseline stands in many tables, and is resampled once.
        self._reference: Callable[[str, str], Reference] = cache(self._read_reference)
        self._replicates: Callable[..., dict[int, dict[str, Replicates]]] = cache(self._resample)

    def _read_reference(self, dataset: str, split: str) -> Reference:
        return Corpus.load(self._inputs[f"corpus-{dataset}"] / CORPUS).reference(split)

    def _resample(
        self, dataset: str, arm: str, split: str, metrics: tuple[str, ...]
    ) -> dict[int, dict[str, Replicates]]:
        reference, by_seed = self._reference(dataset, split), {}
        for number, cell in enumerate(self._config.cells):
            if cell.done and (cell.dataset, cell.arm) == (dataset, arm):
                folder = self._inputs[f"postprocess-{number}"]
                by_seed[cell.seed] = resample(open_evaluation(folder, split, reference, self._config.metrics), metrics)
        return by_seed

    def _against_baseline(self, table: TableConfig, rows: list[Figures]) -> Iterator[tuple[Figures, Comparison]]:
        baselines = {row.dataset for row in rows if row.arm == table.arms[0] and row.seeds}
        for row in (row for row in rows if row.arm != table.arms[0] and row.seeds and row.dataset in baselines):
            if (clips := len(self._reference(row.dataset, row.split).clips)) >= FEWEST_CLIPS:
                a, b = (
                    self._replicates(row.dataset, arm, row.split, table.metrics) for arm in (table.arms[0], row.arm)
                )
                yield row, from_replicates(a, b, clips)

    def of_table(self, table: TableConfig, rows: list[Figures]) -> tuple[Grid, list[list[object]]]:
        """Each arm against the table's first: overall as a grid, and by class too as records."""
        shown, records, notes = [], [], [differences.INTERVAL_NOTE]
        for row, comparison in self._against_baseline(table, rows):
            notes += [note for note in comparison.notes if note not in notes]
            for metric, overall in comparison.metrics.items():
                shown.append(([row.dataset, row.arm, METRIC_TITLES[metric]], overall, 1 in comparison.seeds))
                for label, found in {"": overall, **comparison.by_class.get(metric, {})}.items():
                    records.append(([row.dataset, row.split, table.arms[0], row.arm, metric, label], found))
        title, headings = (
            f"{table.title}: differences from {table.arms[0]}",
            ["Data", "Arm", "Metric", "Baseline", "Mean"],
        )
        names = ["dataset", "split", "baseline", "arm", "metric", "class"]
        return differences.difference_grid(title, headings, shown, notes), differences.difference_records(
            names, records
        )

    def cross_check(self) -> Grid:
        """On each data set's last split, which is the held-out one if there is one."""
        rows = []
        for number, cell in enumerate(self._config.cells):
            if cell.done:
                *_, (split, summary) = formats.read_json(self._inputs[f"results-{number}"] / RESULTS, "results").items()
                cells = differences.cross_check_cells(summary, summary.get("reference", {}))
                rows += [[cell.dataset, split, cell.arm, str(cell.seed), *each] for each in cells]
        headings = ["Data", "Split", "Arm", "Seed", "Metric", "Toolkit", "sedlab", "Toolkit's value"]
        return Grid("Cross-check", headings, rows, 6, [differences.CROSS_CHECK_NOTE])
