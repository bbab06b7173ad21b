"""Figures of scores: PSD-ROC curves, sweeps, and classes."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from sed_core.report.config import TableConfig
from sed_core.report.diagnosis import class_values
from sed_core.report.findings import Findings
from sed_core.report.score_tables import swept_value
from sed_core.report.tables import METRIC_TITLES, mean_and_spread


def _bars(by_seed: Sequence[Sequence[float]]) -> tuple[list[float], list[float]]:
    pairs = list(map(mean_and_spread, by_seed))
    return [mean or 0 for mean, _ in pairs], [spread or 0 for _, spread in pairs]


def roc_figure(findings: Findings, dataset: str, arms: Sequence[str]) -> Figure:
    """Each curve is the mean over seeds, so the area under it is the arm's mean PSDS."""
    figure, split = Figure((10, 3.6), layout="constrained"), findings.final_split(dataset)
    for axes, name in zip(figure.subplots(1, 2), ("psds1", "psds2"), strict=True):
        lines = []
        for arm in arms:
            curves = [getattr(findings.evaluation(cell, split), name) for cell in findings.cells[dataset, arm].values()]
            rocs, limit = [curve.roc() for curve in curves], curves[0].config.max_efpr
            efpr = np.unique(np.concatenate([[limit], *(roc.efpr for roc in rocs)]))
            etpr = np.mean([roc.etpr[np.searchsorted(roc.efpr, efpr, side="right") - 1] for roc in rocs], axis=0)
            lines += axes.step(efpr, etpr, where="post")
        axes.set(xlim=(0, limit), ylim=(0, 1), title=METRIC_TITLES[name])
        axes.set(xlabel="Effective false positives per hour", ylabel="Effective true positive rate")
    figure.legend(lines, arms, loc="outside right upper")
    return figure


def sweep_figure(findings: Findings, dataset: str, table: TableConfig) -> Figure | None:
    """For a table whose arms sweep one number. Its first arm, if it is not swept, is the dashed line."""
    split, done = findings.final_split(dataset), [arm for arm in table.arms if findings.cells[dataset, arm]]
    swept = {arm: found for arm in done if (found := swept_value(arm)) and re.fullmatch(r"[\d.e+-]*\d", found[1])}
    if len(swept) < 2 or len({arm.rpartition("=")[0] for arm in swept}) > 1:
        return None
    figure = Figure((2.3 * len(table.metrics) + 0.5, 2.8), layout="constrained")
    for axes, metric in zip(figure.subplots(1, len(table.metrics), squeeze=False)[0], table.metrics, strict=True):
        values = {arm: [summary[metric] for summary in findings.summaries(dataset, arm, split)] for arm in done}
        axes.errorbar(range(len(swept)), *_bars([values[arm] for arm in swept]), marker="o", capsize=3, label="sedlab")
        if all(published := [findings.published(dataset, arm, split, "mean", metric).split() for arm in swept]):
            axes.plot([float(each[0]) for each in published], "x:", color="C1", label="published")
        if done[0] not in swept:
            axes.axhline(float(np.mean(values[done[0]])), color="0.4", linestyle="--", label=done[0])
        axes.set_xticks(range(len(swept)), [value for _, value in swept.values()])
        axes.set(xlabel=next(iter(swept.values()))[0], title=table.labels.get(metric, METRIC_TITLES[metric]))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def class_figure(findings: Findings, dataset: str, arms: Sequence[str]) -> Figure:
    columns = [class_values(findings, dataset, arm, "event_f1_macro") for arm in arms]
    figure, width = Figure((10, 4), layout="constrained"), 0.8 / len(arms)
    axes, places, bars = figure.subplots(), np.arange(len(columns[0])), []
    for number, column in enumerate(columns):
        means, spreads = _bars(list(column.values()))
        bars.append(axes.bar(places - 0.4 + (number + 0.5) * width, means, width, yerr=spreads))
    axes.set_xticks(places, list(columns[0]), rotation=30, ha="right")
    axes.set(ylabel="Event F1", ylim=(0, None))
    axes.legend(bars, arms)
    return figure
