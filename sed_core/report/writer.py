"""Putting a study's tables, figures and page into a folder."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from sed_core.metrics.config import CLIP_METRICS, METRICS
from sed_core.report import clip_plots, diagnosis, markup, plots, verdicts
from sed_core.report.config import CLIP_LEVEL, DIFFERENCES, FigureConfig, PageConfig, TableConfig
from sed_core.report.count_tables import COUNT_TABLES
from sed_core.report.findings import RESULT_COLUMNS, Findings
from sed_core.report.page import Folded, Picture, Report
from sed_core.report.score_tables import cross_check_table, difference_table, score_table
from sed_core.report.tables import Grid, Records, as_it_stands

# More arms than this make the figures unreadable.
_MOST_DETAILED_ARMS = 6


@dataclass(frozen=True)
class Writer:
    findings: Findings
    tables: Mapping[str, TableConfig]
    figures: Mapping[str, FigureConfig]
    page: PageConfig
    out: Path
    # The data sets whose audio the page may hold.
    audible: Sequence[str] = ()

    def write(
        self, name: str, description: str, missing: str, notes: Sequence[str], derived: Mapping[str, Sequence[str]]
    ) -> Report:
        """Writes each table and figure, and returns the report that shows them."""
        # A name such as "$5" is text, and one in a script that the font lacks is no fault.
        with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            claims = self._saved("verdicts", *as_it_stands(verdicts.verdict_table(self.findings)))
            results = [block for name, table in self.tables.items() for block in self._table(name, table)]
            results += self._saved("cross-check", *as_it_stands(cross_check_table(self.findings)))
            sections: dict[str, list[Grid | Folded | Picture]] = {"Verdicts": [*claims], "Results": results}
            sections["Figures"] = [
                block for name, figure in self.figures.items() for block in self._figure(name, figure)
            ]
            for dataset in self.findings.corpora:
                sections[f"Why these scores on {dataset}"] = list(self._diagnosis(dataset))
        markup.write_csv(self.out / "results.csv", [RESULT_COLUMNS, *self.findings.results()])
        summary = [block for block in (*results, *claims) if isinstance(block, Grid)]
        lists = {"Deviations from the paper": verdicts.deviations(self.findings), **derived, "Notes on the data": notes}
        return Report(name, description, [missing, verdicts.bars(self.findings)], summary, sections, lists)

    def _saved(self, name: str, grid: Grid, records: Records) -> list[Grid]:
        if not grid.rows:
            return []
        markup.write_csv(self.out / f"{name}.csv", records)
        (self.out / f"{name}.md").write_text(markup.as_markdown(grid), encoding="utf-8")
        (self.out / f"{name}.tex").write_text(markup.as_latex(grid), encoding="utf-8")
        return [grid]

    def _picture(self, title: str, figure: Figure, name: str | None = None) -> Picture:
        # Without the library's version and the date, equal figures are equal files.
        figure.savefig(png := io.BytesIO(), format="png", dpi=100, metadata={"Software": None})
        if name:
            figure.savefig(self.out / f"{name}.pdf", metadata={"Creator": None, "Producer": None, "CreationDate": None})
        return Picture(title, png.getvalue())

    def _caption(self, title: str, dataset: str) -> str:
        split = self.findings.final_split(dataset)
        return f"{title}: {dataset}, {split} ({self.findings.coverage(dataset, split)} clips)"

    def _named(self, name: str, dataset: str, datasets: Sequence[str]) -> str:
        """A data set's own name may be unfit for a file, so its number stands in."""
        return name if len(datasets) == 1 else f"{name}-{list(datasets).index(dataset) + 1}"

    def _table(self, name: str, table: TableConfig) -> Iterator[Grid | Folded | Picture]:
        findings = self.findings
        if table.kind != "scores":
            yield from self._saved(name, *as_it_stands(COUNT_TABLES[table.kind](table, findings)))
            return
        timed = tuple(filter(findings.is_timed, table.datasets))
        untimed = tuple(dataset for dataset in table.datasets if dataset not in timed)
        for datasets, valid, usual in ((timed, METRICS, TableConfig.metrics), (untimed, CLIP_METRICS, CLIP_METRICS)):
            if datasets:
                metrics = tuple(metric for metric in table.metrics if metric in valid) or usual
                own_name = name + CLIP_LEVEL if timed and datasets is untimed else name
                yield from self._scores(own_name, replace(table, datasets=datasets, metrics=metrics))

    def _scores(self, name: str, table: TableConfig) -> Iterator[Grid | Folded | Picture]:
        findings = self.findings
        grid, records = score_table(table, findings)
        # A table is copied into papers alone, so it says itself what it is not.
        standings = (findings.standings.get((dataset, arm)) for dataset in table.datasets for arm in table.arms)
        if any(standing and standing.bar for standing in standings):
            grid = replace(grid, notes=[*grid.notes, "This is no reproduction."])
        yield from self._saved(name, grid, records)
        differences = self._saved(name + DIFFERENCES, *difference_table(table, findings))
        yield from map(Folded, differences) if findings.paper else differences
        for dataset in (dataset for dataset in table.datasets if dataset in findings.corpora):
            if figure := plots.sweep_figure(findings, dataset, table):
                yield self._picture(
                    self._caption(table.title, dataset), figure, self._named(name, dataset, table.datasets)
                )

    def _figure(self, name: str, config: FigureConfig) -> Iterator[Picture]:
        for dataset in filter(self.findings.is_timed, config.datasets):
            if all(self.findings.cells[dataset, arm] for arm in config.arms):
                if config.kind == "classes":
                    figure = plots.class_figure(self.findings, dataset, config.arms)
                else:
                    draw = clip_plots.case_figure if config.kind == "cases" else clip_plots.activation_figure
                    figure = draw(self.findings, dataset, config.arms, config.classes)
                yield self._picture(
                    self._caption(config.title, dataset), figure, self._named(name, dataset, config.datasets)
                )

    def _diagnosis(self, dataset: str) -> Iterator[Grid | Picture]:
        """For the figures' arms and then the tables', as many as can be read."""
        findings = self.findings
        listed = [arm for each in (*self.figures.values(), *self.tables.values()) for arm in each.arms]
        finished = [arm for (data, arm), cells in findings.cells.items() if data == dataset and cells]
        chosen = list(dict.fromkeys(arm for arm in (*listed, *finished) if arm in finished))[:_MOST_DETAILED_ARMS]
        if not (arms := [arm for arm in finished if arm in chosen]):
            return
        timed = [("errors", diagnosis.error_table)] if findings.is_timed(dataset) else []
        for name, build in (*timed, ("classes", diagnosis.class_table)):
            yield from self._saved(
                self._named(name, dataset, list(findings.corpora)), *as_it_stands(build(findings, dataset, arms))
            )
        if not timed:
            return
        yield self._picture(self._caption("PSD-ROC", dataset), plots.roc_figure(findings, dataset, arms))
        for clip in clip_plots.example_clips(findings, dataset, arms, self.page.examples):
            picture = self._picture(f"Example: {clip.name}", clip_plots.example_figure(clip, arms))
            yield replace(picture, mp3=clip.as_mp3()) if dataset in self.audible else picture
