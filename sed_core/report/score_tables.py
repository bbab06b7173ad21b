"""Tables of metrics by arm, and of their differences from the baseline."""

import re
import statistics
from itertools import combinations, product
from typing import Any, NamedTuple

from sed_core.report import differences
from sed_core.report.config import TableConfig
from sed_core.report.findings import Findings
from sed_core.report.tables import METRIC_TITLES, PUBLISHED_NOTE, Grid, Records, beside, mean_and_spread, mean_cell

_TOOLKIT_FORM = "intersection_f1_psds_eval"
_TOOLKIT_NOTE = "psds_eval's form leaves out classes without a hit, as the published values do; ours counts them as 0."


class _Row(NamedTuple):
    """`splits` stand for the table's, which differ where a data set lacks its only one. `summaries` follow them."""

    dataset: str
    arm: str
    statistic: str
    splits: tuple[str, ...]
    summaries: list[list[dict[str, Any]]]
    seeds: str

    def values(self, position: int, metric: str) -> list[float]:
        if metric != _TOOLKIT_FORM:
            return [summary[metric] for summary in self.summaries[position]]
        by_class = (summary["by_class"]["intersection_f1"].values() for summary in self.summaries[position])
        return [statistics.fmean([f1 for f1 in each if f1] or [0]) for each in by_class]


def swept_value(arm: str) -> tuple[str, str] | None:
    """("window", "2") for `name[window=2]`."""
    found = re.search(r"\[([^=\[\]]+)=([^=\[\]]+)\]$", arm)
    return (found[1], found[2]) if found else None


def arm_label(config: TableConfig, arm: str) -> str:
    swept = swept_value(arm)
    return config.labels.get(arm, swept[1] if swept and config.heading else arm)


def splits_on(config: TableConfig, findings: Findings, dataset: str) -> tuple[str, ...]:
    lacking = config.splits in (("test",), ("validation",)) and not findings.has(dataset, config.splits[0])
    return (findings.final_split(dataset),) if lacking and dataset in findings.corpora else config.splits


def _rows(config: TableConfig, findings: Findings) -> list[_Row]:
    rows = []
    for dataset, arm in product(config.datasets, config.arms):
        splits, cells = splits_on(config, findings, dataset), findings.cells[dataset, arm]
        seeds = str(len(cells)) if len(cells) == findings.seeds else f"{len(cells)} of {findings.seeds}"
        summaries = [findings.summaries(dataset, arm, split) for split in splits]
        rows.append(_Row(dataset, arm, "mean", splits, summaries, seeds))
        if arm in config.best:
            seed = findings.best_seed(dataset, arm)
            chosen = [[] if seed is None or not each else [each[list(cells).index(seed)]] for each in summaries]
            rows.append(_Row(dataset, arm, "best", splits, chosen, f"best of {len(cells)}"))
    return rows


def _columns(config: TableConfig, findings: Findings, rows: list[_Row]) -> list[tuple[int, str]]:
    """(position of the split, metric). Beside published values, psds_eval's form has a column if it differs."""
    columns = []
    for position, metric in product(range(len(config.splits)), config.metrics):
        columns.append((position, metric))
        if metric == "intersection_f1":
            compared = (row for row in rows if _published(findings, row, position, metric))
            if any(
                mean_cell(row.values(position, metric)) != mean_cell(row.values(position, _TOOLKIT_FORM))
                for row in compared
            ):
                columns.append((position, _TOOLKIT_FORM))
    return columns


def _published(findings: Findings, row: _Row, position: int, metric: str) -> str:
    name = "intersection_f1" if metric == _TOOLKIT_FORM else metric
    return findings.published(row.dataset, row.arm, row.splits[position], row.statistic, name)


def _title(config: TableConfig, position: int, metric: str) -> str:
    if metric == _TOOLKIT_FORM:
        return f"{_title(config, position, 'intersection_f1')} (psds_eval's form)"
    title, split = config.labels.get(metric, METRIC_TITLES[metric]), config.splits[position]
    return title if len(config.splits) == 1 else f"{config.labels.get(split, split)} {title}"


def _cautions(config: TableConfig, findings: Findings) -> list[str]:
    notes = []
    on_validation = any("validation" in splits_on(config, findings, dataset) for dataset in config.datasets)
    if on_validation and (tuned := [arm for arm in config.arms if arm in findings.tuned]):
        notes.append(f"Validation figures are optimistic for arms tuned on that split: {', '.join(tuned)}.")
    for first, second in combinations(config.arms, 2):
        pairs = [(findings.cells[dataset, first], findings.cells[dataset, second]) for dataset in config.datasets]
        if all(a and [c.outputs for c in a.values()] == [c.outputs for c in b.values()] for a, b in pairs):
            notes.append(f"{first} and {second} are the same system: their settings do not differ.")
    return notes


def _clips_cell(findings: Findings, row: _Row, split: str) -> str:
    """With what keeps the row from being a plain result. It stands in the row, since notes get lost."""
    doubts = ["too few clips"] * findings.has_too_few_clips(row.dataset, split)
    doubts += ["nothing detected"] * findings.detected_nothing(row.dataset, row.arm, split)
    return findings.coverage(row.dataset, split) + (f" ({'; '.join(doubts)})" if doubts else "")


def score_table(config: TableConfig, findings: Findings) -> tuple[Grid, Records]:
    rows = _rows(config, findings)
    columns = _columns(config, findings, rows)
    named = {
        "Data": not config.heading or len(config.datasets) > 1,
        "Split": any(r.splits != config.splits for r in rows),
    }
    named["Split"] |= not config.heading and len(config.splits) == 1
    headings = [*(name for name, shown in named.items() if shown), config.heading or "Arm"]
    cells, best, any_published = [], set(), False
    records: Records = [
        ["dataset", "split", "arm", "statistic", "seeds", "clips", "metric", "mean", "std", "published"]
    ]
    for index, row in enumerate(rows):
        names = [
            text for text, shown in zip((row.dataset, " and ".join(row.splits)), named.values(), strict=True) if shown
        ]
        line = [*names, arm_label(config, row.arm) + (" (best)" if row.statistic == "best" else "")]
        rivals = [
            other
            for other in rows
            if other is not row and (other.dataset, other.statistic) == (row.dataset, row.statistic)
        ]
        for position, metric in columns:
            values, split = row.values(position, metric), row.splits[position]
            displaced = metric == "intersection_f1" and (position, _TOOLKIT_FORM) in columns
            published = "" if displaced else _published(findings, row, position, metric)
            means = [statistics.fmean(theirs) for other in rivals if (theirs := other.values(position, metric))]
            if values and means and statistics.fmean(values) > max(means):
                best.add((index, len(line)))
            line.append(beside(mean_cell(values), published))
            any_published |= bool(published)
            place = row.dataset, split, row.arm, row.statistic, len(values), findings.coverage(row.dataset, split)
            records.append([*place, metric, *mean_and_spread(values), published])
        cells.append([*line, row.seeds, ", ".join(_clips_cell(findings, row, split) for split in row.splits)])
    notes = {
        "Mean ± standard deviation over seeds." if findings.seeds > 1 else "One seed, so the spread is unknown.": True,
        PUBLISHED_NOTE: any_published,
        _TOOLKIT_NOTE: any(metric == _TOOLKIT_FORM for _, metric in columns),
        "The best seed is chosen by validation event F1.": bool(config.best),
    }
    titles = [*headings, *(_title(config, *column) for column in columns), "Seeds", "Clips"]
    return Grid(
        config.title,
        titles,
        cells,
        len(headings),
        [*(note for note, due in notes.items() if due), *_cautions(config, findings)],
        frozenset(best),
    ), records


def difference_table(config: TableConfig, findings: Findings) -> tuple[Grid, Records]:
    """Each arm against the table's first: overall in the grid, and by class too in the records."""
    baseline, shown, records, notes = config.arms[0], [], [], [differences.INTERVAL_NOTE]
    notes += _cautions(config, findings)
    for dataset, arm in product(config.datasets, config.arms[1:]):
        for split in splits_on(config, findings, dataset):
            if (comparison := findings.compare(dataset, baseline, arm, split, config.metrics)) is None:
                continue
            notes += [note for note in comparison.notes if note not in notes]
            data = f"{dataset}, {split} ({findings.coverage(dataset, split)})"
            for metric, overall in comparison.metrics.items():
                shown.append(([data, arm, METRIC_TITLES[metric]], overall, 1 in comparison.seeds))
                for label, found in {"": overall, **comparison.by_class.get(metric, {})}.items():
                    records.append(([dataset, split, baseline, arm, metric, label], found))
    title, headings = (
        f"{config.title}: differences from {baseline}",
        ["Data (clips)", "Arm", "Metric", "Baseline", "Mean"],
    )
    names = ["dataset", "split", "baseline", "arm", "metric", "class"]
    return differences.difference_grid(title, headings, shown, notes), differences.difference_records(names, records)


def cross_check_table(findings: Findings) -> Grid:
    rows = []
    for (dataset, arm), cells in findings.cells.items():
        for seed, cell in cells.items():
            summary = cell.results[split := findings.final_split(dataset)]
            lines = differences.cross_check_cells(summary, summary.get("reference", {}))
            rows += [[dataset, split, arm, str(seed), *line] for line in lines]
    headings = ["Data", "Split", "Arm", "Seed", "Metric", "Toolkit", "sedlab", "Toolkit's value"]
    return Grid("Cross-check", headings, rows, 6, [differences.CROSS_CHECK_NOTE])
