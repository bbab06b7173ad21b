"""Report: the cells' results become the long table, each study table, and the page."""

from collections.abc import Iterator
from dataclasses import dataclass

from sed_components.job import Context, Step
from sed_components.steps.evaluate import RESULTS
from sed_components.stores.base import Outcome
from sed_core import formats
from sed_core.errors import some_of
from sed_core.metrics.config import METRICS, MetricsConfig
from sed_core.report import markup
from sed_core.report.config import TableConfig
from sed_core.report.tables import RESULT_COLUMNS, Result, collect, score_grid, score_records
from sed_core.settings import Settings

PAGE, MARKDOWN, TEXT = "report.html", "report.md", "report.txt"
DIFFERENCES, CROSS_CHECK = "-differences", "cross-check"


@dataclass(frozen=True, kw_only=True)
class ReportedCell(Settings):
    dataset: str
    arm: str
    seed: int
    done: bool


@dataclass(frozen=True, kw_only=True)
class ReportConfig(Settings):
    """The inputs of `cells[n]`, if it is done, are `results-n`, `postprocess-n` and `corpus-<its data set>`."""

    name: str
    description: str
    tables: tuple[tuple[str, TableConfig], ...]
    metrics: MetricsConfig
    cells: tuple[ReportedCell, ...]
    notes: tuple[str, ...]
    tuned: tuple[str, ...]


def _results(config: ReportConfig, context: Context) -> Iterator[Result]:
    for number, cell in enumerate(config.cells):
        splits = formats.read_json(context.inputs[f"results-{number}"] / RESULTS, "results") if cell.done else {}
        for split, summary in splits.items():
            for metric in METRICS:
                for label, value in {"": summary[metric], **summary["by_class"].get(metric, {})}.items():
                    yield Result(cell.dataset, cell.arm, cell.seed, split, metric, label, value)


def run(config: ReportConfig, context: Context) -> Outcome:
    from sed_components.steps.report_comparisons import Comparisons
    from sed_core.report.page import Report

    results = list(_results(config, context))
    markup.write_csv(context.out / "results.csv", [RESULT_COLUMNS, *results])
    datasets = list(dict.fromkeys(cell.dataset for cell in config.cells))
    seeds, comparisons, tables = len({cell.seed for cell in config.cells}), Comparisons(config, context), {}
    for name, table in config.tables:
        rows = collect(table, results, datasets)
        tables[name] = score_grid(table, rows, seeds, config.tuned), score_records(rows)
        tables[f"{name}{DIFFERENCES}"] = comparisons.of_table(table, rows)
    cross_check = comparisons.cross_check()
    tables[CROSS_CHECK] = cross_check, [list(row) for row in (cross_check.headings, *cross_check.rows)]
    grids, texts = [], dict[str, str]()
    for name, (grid, records) in tables.items():
        if grid.rows:
            grids.append(grid)
            markup.write_csv(context.out / f"{name}.csv", records)
            texts |= {f"{name}.md": markup.as_markdown(grid), f"{name}.tex": markup.as_latex(grid)}
    undone = [f"{cell.arm} (seed {cell.seed}, {cell.dataset})" for cell in config.cells if not cell.done]
    missing = f"Missing results: {some_of(undone, 50)}. Run the study again to complete it." if undone else ""
    report = Report(config.name, config.description, missing, grids, config.notes)
    for name, text in (
        texts | {PAGE: report.as_html(), MARKDOWN: report.as_markdown(), TEXT: report.as_text()}
    ).items():
        (context.out / name).write_text(text, encoding="utf-8")
    return Outcome({"complete": not undone}, {"cells_done": len(config.cells) - len(undone)})


REPORT = Step("report", 1, run, artifacts=("",))
