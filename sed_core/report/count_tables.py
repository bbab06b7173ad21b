"""Tables of clips, events and parameters, and of precision and recall by class."""

from collections import Counter
from collections.abc import Callable
from itertools import product

from sed_core.report.config import TableConfig
from sed_core.report.findings import Findings
from sed_core.report.score_tables import arm_label
from sed_core.report.tables import PUBLISHED_NOTE, Grid, beside

_SUBSETS = {
    "strong": ("Training", "Strong"),
    "weak": ("Training", "Weak"),
    "unlabelled": ("Training", "None"),
    "validation": ("Validation", "Strong"),
    "test": ("Held out", "Strong"),
}


def _grid(config: TableConfig, headings: list[str], rows: list[list[str]], text_columns: int, *notes: str) -> Grid:
    """Each row starts with its data set, which is shown only if there are several."""
    several = len(config.datasets) > 1
    published = [PUBLISHED_NOTE] if any(cell.endswith("]") for row in rows for cell in row[1 + text_columns :]) else []
    shown = [row if several else row[1:] for row in rows]
    return Grid(config.title, ["Data"] * several + headings, shown, text_columns + several, [*published, *notes])


def _present(config: TableConfig, findings: Findings) -> list[str]:
    return [dataset for dataset in config.datasets if dataset in findings.corpora]


def clip_table(config: TableConfig, findings: Findings) -> Grid:
    rows = []
    for dataset in _present(config, findings):
        for subset in (subset for subset in _SUBSETS if subset in findings.corpora[dataset].sizes):
            (present, expected), (partition, kind) = findings.corpora[dataset].coverage(subset), _SUBSETS[subset]
            count = beside(f"{present:,}", findings.published(dataset, "", subset, "", "clips"))
            rows.append([dataset, config.labels.get(subset, partition), kind, count, f"{expected:,}"])
    return _grid(config, ["Partition", "Labels", "Clips", "In the full set"], rows, 2)


def event_table(config: TableConfig, findings: Findings) -> Grid:
    rows, subsets = [], ("strong", "validation", "test")
    for dataset in _present(config, findings):
        corpus = findings.corpora[dataset]
        counts = {name: Counter(label for clip in corpus.subset(name) for label, *_ in clip.events) for name in subsets}
        for label in corpus.classes:
            cells = (
                beside(str(counts[s][label]), findings.published(dataset, "", s, "", "events", label)) for s in subsets
            )
            rows.append([dataset, label, *cells])
    headings = ["Event", *(config.labels.get(subset, _SUBSETS[subset][0]) for subset in subsets)]
    return _grid(
        config, headings, rows, 1, "Labelled events in the clips that are present, before overlaps are merged."
    )


def parameter_table(config: TableConfig, findings: Findings) -> Grid:
    rows = []
    for dataset, arm in product(_present(config, findings), config.arms):
        cell = next(iter(findings.cells[dataset, arm].values()), None)
        sizes = [str(cell.size.get(name, "")) if cell else "missing" for name in ("width", "ff_width", "heads")]
        count = f"{cell.size['parameters']:,}" if cell else "missing"
        rows.append(
            [
                dataset,
                arm_label(config, arm),
                *sizes,
                beside(count, findings.published(dataset, arm, "", "", "parameters")),
            ]
        )
    return _grid(config, [config.heading or "Arm", "d_model", "d_FF", "Heads", "Trainable parameters"], rows, 1)


def precision_recall_table(config: TableConfig, findings: Findings) -> Grid:
    """By event F1's matching, for each arm's best seed."""
    rows, notes = [], ["In percent, for each arm's best seed by validation event F1."]
    for dataset in filter(findings.is_timed, _present(config, findings)):
        classes, split, columns = findings.corpora[dataset].classes, findings.final_split(dataset), []
        notes.append(f"{dataset}: {findings.coverage(dataset, split)} clips of the {split} split.")
        for arm in config.arms:
            if not findings.cells[dataset, arm]:
                columns += [["missing"] * len(classes)] * 2
                continue
            counts = findings.evaluation(findings.shown(dataset, arm)[1], split).event
            hits = counts.hits.sum(axis=0)
            for metric, totals in (
                ("precision", hits + counts.false.sum(axis=0)),
                ("recall", counts.references.sum(axis=0)),
            ):
                shares = (
                    f"{100 * hit / total:.1f}" if total else "none" for hit, total in zip(hits, totals, strict=True)
                )
                published = (findings.published(dataset, arm, split, "best", metric, label) for label in classes)
                columns.append(list(map(beside, shares, published)))
        rows += [[dataset, *row] for row in zip(classes, *columns, strict=True)]
    headings = [f"{arm_label(config, arm)} {name}" for arm in config.arms for name in ("Prec.", "Rec.")]
    return _grid(config, ["Event", *headings], rows, 1, *notes)


COUNT_TABLES: dict[str, Callable[[TableConfig, Findings], Grid]] = {
    "clips": clip_table,
    "events": event_table,
    "parameters": parameter_table,
    "precision_recall": precision_recall_table,
}
