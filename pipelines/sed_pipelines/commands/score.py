"""`sedlab score`"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sed_core.base.errors import InputError
from sed_core.base.formats import sha256_of
from sed_core.base.settings import plain
from sed_core.base.written import record, require_replaceable
from sed_core.metrics.config import FEWEST_CLIPS
from sed_core.report.markup import as_text
from sed_core.report.tables import METRIC_TITLES, Grid
from sed_core.scoring import Scored


def metric_settings(overrides: Sequence[str]) -> dict[str, Any]:
    """The metrics' values stay text until they are validated."""
    if malformed := [override for override in overrides if "=" not in override]:
        raise InputError(f"--set {malformed[0]}: write KEY=VALUE, such as event.collar=0.02.")
    of_reading = [override for override in overrides if override.lstrip().startswith(("data.", "output."))]
    pairs = (override.partition("=") for override in overrides if override not in of_reading)
    settings: dict[str, Any] = {key.strip(): value for key, _, value in pairs}
    if of_reading:
        from sed_pipelines.study.overrides import settings_of

        settings |= settings_of(of_reading)
    return settings


def show(scored: Scored, reference: bool, plot: Path | None, overwrite: bool, as_json: bool) -> None:
    if plot:
        require_replaceable([] if overwrite else [plot], "--plot")
        scored.plot(plot)
        record(plot, sha256_of(plot), "picture")
    theirs = scored.reference() if reference else {}
    truth, notes = scored.evaluation.reference, list(scored.notes)
    if len(truth.clips) < FEWEST_CLIPS:
        notes.append(f"too few clips: scores on {len(truth.clips)} say little about other recordings")
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
    if as_json:
        details = {"by_class": scored.by_class, "notes": notes, "settings": plain(scored.evaluation.config)}
        print(json.dumps(scored.metrics | details | ({"reference": theirs} if reference else {}), indent=2))
        return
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
