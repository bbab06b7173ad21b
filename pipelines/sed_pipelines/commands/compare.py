"""`sedlab compare`"""

import json
from dataclasses import asdict

from sed_core.metrics.systems import Comparison
from sed_core.report.differences import INTERVAL_NOTE, difference_grid
from sed_core.report.markup import as_text
from sed_core.report.tables import METRIC_TITLES


def show(a: str, b: str, comparison: Comparison, by_class: bool, as_json: bool) -> None:
    if as_json:
        content = asdict(comparison)
        print(json.dumps({"a": a, "b": b, **content.pop("metrics"), **content}, indent=2))
        return
    one_seed, (seeds_a, seeds_b) = 1 in comparison.seeds, comparison.seeds
    title = f"B minus A on {comparison.clips} clips\nA: {a} (seeds: {seeds_a})\nB: {b} (seeds: {seeds_b})\n"
    overall = [([METRIC_TITLES[metric]], found, one_seed) for metric, found in comparison.metrics.items()]
    grids = [difference_grid(title, ["Metric", "A", "B"], overall, [])]
    for metric, classes in list(comparison.by_class.items())[: None if by_class else 1]:
        rows = [([name], found, one_seed) for name, found in classes.items()]
        grids.append(difference_grid(f"{METRIC_TITLES[metric]} by class", ["Class", "A", "B"], rows, []))
    print(*map(as_text, grids), INTERVAL_NOTE, *(f"Note: {note}" for note in comparison.notes), sep="\n")
