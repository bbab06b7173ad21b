"""Tables of differences between systems, and of the cross-check."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, fields

from sed_core.metrics.comparison import MOST_SEEDS, Difference
from sed_core.report.tables import METRIC_TITLES, Grid

INTERVAL_NOTE = (
    "Each interval is a paired 95% interval over clips and seeds. It holds for its row alone, not for all rows at once."
)
CROSS_CHECK_NOTE = (
    "sed_eval and psds_eval compare raw floats, so values up to about 0.002 apart agree. "
    "They also leave some classes that score 0 out of a macro F1, which can raise it by far more."
)


def _outlook(difference: Difference, one_seed: bool) -> str:
    if not difference.needs:
        return "for these two models" if one_seed else ""
    if difference.more_seeds:
        return f"about {difference.more_seeds} more seed{'s' * (difference.more_seeds > 1)} would settle it"
    if difference.needs in ("detections", "groups"):
        return "nothing detected" if difference.needs == "detections" else "too few clips that are independent"
    if difference.needs == "clips":
        return "more seeds would not settle it, more clips may"
    return "more seeds may settle it" if one_seed else f"it would take over {MOST_SEEDS} more seeds"


def difference_grid(
    title: str, headings: Sequence[str], rows: Iterable[tuple[Sequence[str], Difference, bool]], notes: Sequence[str]
) -> Grid:
    """Each row is its names, its difference, and whether a system had only one seed."""
    cells = []
    for names, found, one_seed in rows:
        figures = (
            f"{found.a:.3f}",
            f"{found.b:.3f}",
            f"{found.difference:+.3f}",
            f"{found.low:+.3f} to {found.high:+.3f}",
        )
        cells.append([*names, *figures, "; ".join(filter(None, [found.verdict, _outlook(found, one_seed)]))])
    return Grid(
        title, [*headings, "Difference", "95% interval", "Verdict"], cells, len(headings) - 2, notes, text_last=True
    )


def difference_records(names: Sequence[str], rows: Iterable[tuple[Sequence[str], Difference]]) -> list[list[object]]:
    header = [{"a": "baseline_mean", "b": "mean"}.get(spec.name, spec.name) for spec in fields(Difference)]
    return [[*names, *header], *([*row, *astuple(found)] for row, found in rows)]


def cross_check_cells(ours: Mapping[str, float], theirs: Mapping[str, float | None]) -> list[list[str]]:
    """Rows of metric, toolkit, our value and theirs."""
    return [
        [
            METRIC_TITLES[name],
            "sed_eval" if "_f1_" in name else "psds_eval",
            f"{ours[name]:.5f}",
            "NaN" if value is None else f"{value:.5f}",
        ]
        for name, value in theirs.items()
    ]
