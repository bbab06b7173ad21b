"""`sedlab score`"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sed_core.errors import InputError
from sed_core.report.markup import as_text
from sed_core.report.tables import METRIC_TITLES, Grid
from sed_core.scoring import Scored
from sed_core.settings import plain


def metric_settings(overrides: Sequence[str]) -> dict[str, Any]:
    """Values stay text until they are validated."""
    if malformed := [override for override in overrides if "=" not in override]:
        raise InputError(f"--set {malformed[0]}: write KEY=VALUE, such as event.collar=0.02.")
    return {key.strip(): value for key, _, value in (override.partition("=") for override in overrides)}


def show(scored: Scored, reference: bool, plot: Path | None, as_json: bool) -> None:
    if plot:
        scored.plot(plot)
    theirs = scored.reference() if reference else {}
    for note in scored.notes:
        print(f"Note: {note}", file=sys.stderr)
    if as_json:
        details = {"by_class": scored.by_class, "notes": scored.notes, "settings": plain(scored.evaluation.config)}
        print(json.dumps(scored.metrics | details | ({"reference": theirs} if reference else {}), indent=2))
        return
    truth = scored.evaluation.reference
    hours = f" ({truth.durations.sum() / 3.6e9:.3g} h)" if truth.durations.any() else ""
    overall = [[name, METRIC_TITLES[name], f"{value:.5f}"] for name, value in scored.metrics.items()]
    columns = list(scored.by_class.values())
    by_class = [[name, *(f"{column[name]:.4f}" for column in columns)] for name in columns[0]]
    grids = [
        Grid(f"{len(truth.clips)} clips{hours}, {len(truth.events)} events", ["Name", "Metric", "Value"], overall, 2),
        Grid("By class", ["Class", *(name.removesuffix("_macro") for name in scored.by_class)], by_class),
    ]
    if reference:
        from sed_core.report.differences import CROSS_CHECK_NOTE, cross_check_cells

        headings = ["Metric", "Toolkit", "sedlab", "Toolkit's value"]
        grids.append(Grid("Cross-check", headings, cross_check_cells(scored.metrics, theirs), 2, [CROSS_CHECK_NOTE]))
    print("\n".join(map(as_text, grids)), end="")
