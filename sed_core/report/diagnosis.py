"""Tables that say why a score is low."""

from collections.abc import Sequence

import numpy as np

from sed_core.metrics.errors import OUTCOMES, overlapping, split_errors
from sed_core.report.findings import Findings
from sed_core.report.tables import METRIC_TITLES, Grid, mean_cell

_LEGEND = (
    "Percent of the reference events, over all seeds. Correct: matched by event F1. Mistimed: one detection of its "
    "class touches it. Fragmented: several do. Confused: none does, and false alarms of another class cover half of "
    "it. Missed: the rest. A false alarm touches no reference of its class."
)


def _title(findings: Findings, dataset: str, subject: str) -> str:
    split = findings.final_split(dataset)
    return f"{subject}: {dataset}, {split} ({findings.coverage(dataset, split)} clips)"


def class_values(findings: Findings, dataset: str, arm: str, metric: str) -> dict[str, list[float]]:
    """For each class with references, one value a seed."""
    by_seed = [
        summary["by_class"][metric] for summary in findings.summaries(dataset, arm, findings.final_split(dataset))
    ]
    return {label: [values[label] for values in by_seed] for label in by_seed[0]}


def class_table(findings: Findings, dataset: str, arms: Sequence[str]) -> Grid:
    metric = findings.headline_f1(dataset)
    columns = [class_values(findings, dataset, arm, metric) for arm in arms]
    rows = [[label, *(mean_cell(column[label]) for column in columns)] for label in columns[0]]
    return Grid(_title(findings, dataset, f"{METRIC_TITLES[metric]} by class"), ["Class", *arms], rows)


def error_table(findings: Findings, dataset: str, arms: Sequence[str]) -> Grid:
    split = findings.final_split(dataset)
    truth = findings.reference(dataset, split).events
    seconds, crowded = (truth.offset - truth.onset) / 1e6, overlapping(truth)
    groups = {
        "all": seconds > 0,
        "under 1 s": seconds < 1,
        "1 to 4 s": (seconds >= 1) & (seconds <= 4),
        "over 4 s": seconds > 4,
        "alone": ~crowded,
        "overlapping another class": crowded,
    }
    splits = {}
    for arm in arms:
        evaluations = (findings.evaluation(cell, split) for cell in findings.cells[dataset, arm].values())
        splits[arm] = [
            split_errors(each.detections, truth, each.config.event)
            for each in evaluations
            if each.detections is not None
        ]
    rows = []
    for name, chosen in ((name, chosen) for name, chosen in groups.items() if chosen.any()):
        for arm, by_seed in splits.items():
            outcomes = np.concatenate([each.outcome[chosen] for each in by_seed])
            shares = (f"{100 * share:.1f}" for share in np.bincount(outcomes, minlength=len(OUTCOMES)) / len(outcomes))
            false = f"{np.mean([each.false_alarms for each in by_seed]):.0f}" if name == "all" else ""
            rows.append([name, arm, str(chosen.sum()), *shares, false])
    headings = ["Events", "Arm", "Count", *map(str.capitalize, OUTCOMES), "False alarms"]
    return Grid(_title(findings, dataset, "Where the errors are"), headings, rows, 2, [_LEGEND])
