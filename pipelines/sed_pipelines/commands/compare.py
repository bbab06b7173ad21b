"""`sedlab compare`"""

import glob
import json
import os
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from sed_core.data.config import DataConfig
from sed_core.data.names import files_under, is_label_file
from sed_core.data.score_files import SCORE_SUFFIXES
from sed_core.data.tables import read_table
from sed_core.errors import InputError
from sed_core.metrics.config import MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.metrics.systems import Comparison, compare_systems, spans_by_clip
from sed_core.parsing import parse
from sed_core.report.differences import INTERVAL_NOTE, difference_grid
from sed_core.report.markup import as_text
from sed_core.report.tables import METRIC_TITLES
from sed_core.scoring import metrics_config, score
from sed_core.settings import flatten, plain
from sed_core.timegrid import SECOND
from sed_pipelines.finished_arms import FinishedArm, find_arms


@dataclass(frozen=True)
class Sources:
    """Where the systems are found, and how outputs from elsewhere are scored."""

    out: Path | None
    store: str | None
    dataset: str | None
    split: str | None
    truth: Path | None
    durations: Path | None
    median: int
    threshold: float
    settings: dict[str, Any]


def _seed_paths(system: str) -> list[Path]:
    """A path, several with commas between them, or a pattern: one for each seed. Nothing for an arm's name."""
    parts = [system] if os.path.exists(system) else system.split(",")
    matches = [[part] if os.path.exists(part) else sorted(glob.glob(part)) for part in parts]
    if any(matches) and not all(matches):
        raise InputError(f"{parts[matches.index([])]} does not exist.")
    paths = [Path(path) for each in matches for path in each]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"{system} names one output twice, which would pass for two seeds.")
    return paths


def _kind(path: Path, settings: dict[str, Any]) -> str:
    if not path.is_dir():
        return "scores" if path.suffix in SCORE_SUFFIXES else "detections"
    if (first := next((path / name for name in files_under(path) if is_label_file(name)), None)) is None:
        raise InputError(f"{path} holds no tables of scores or detections.")
    if first.suffix.lower() not in (".tsv", ".csv"):
        return "detections"
    table = read_table(first, parse(DataConfig, settings.get("output", {}), "output"), may_lack_header=True)
    # Scores are numbers throughout, while a detection names its class.
    is_numeric = table.rows and all(re.fullmatch(r"(?i)[-+\d.,e]*|-?inf|nan", cell) for cell in table.rows[0][1])
    return "scores" if is_numeric and not table.columns.keys() & {"filename", "event_label"} else "detections"


def _outputs(
    paths: list[Path], sources: Sources, arm: Evaluation | None, config: MetricsConfig, notes: list[str]
) -> dict[int, Evaluation]:
    """Beside an arm, and without --truth, they are scored against that arm's labels."""
    truth: Any = sources.truth
    durations: Any = sources.durations
    if not truth and arm is None:
        raise InputError(f"{paths[0]} needs labels to be scored against. Give --truth.")
    if arm is not None and not arm.reference.timed:
        raise InputError("the arm's labels have no times, so it can be compared only with another arm.")
    if not truth and arm is not None:
        spans = spans_by_clip(arm.reference).items()
        truth = {clip: [(on / SECOND, off / SECOND, label) for label, on, off in each] for clip, each in spans}
        durations = durations or dict(zip(arm.reference.clips, arm.reference.durations / SECOND, strict=True))
    options: dict[str, Any] = {
        "median": sources.median,
        "threshold": sources.threshold,
        "settings": flatten(plain(config)) | sources.settings,
    }
    outputs: list[dict[str, Any]] = [{_kind(path, sources.settings): path} for path in paths]
    scored = [score(truth, durations, partial=True, **options, **output) for output in outputs]
    notes += (note for each in scored for note in each.notes)
    return {seed: each.evaluation for seed, each in enumerate(scored)}


def compare(
    a: str, b: str, sources: Sources, metrics: list[str], resamples: int, by_class: bool, as_json: bool
) -> None:
    paths = {system: _seed_paths(system) for system in (a, b)}
    arms: dict[str, FinishedArm] = find_arms(
        [system for system in (a, b) if not paths[system]], sources.out, sources.store
    )
    if not any(paths.values()) and (sources.truth or sources.median != 1 or sources.threshold != 0.5):
        raise InputError("--truth, --median and --threshold are for outputs from elsewhere. Arms have their own.")
    if not any(paths.values()) and sources.settings.keys() & {"data", "output"}:
        raise InputError("settings under data and output are for outputs from elsewhere. Arms have their study's.")
    base = next(iter(arms.values())).study.metrics if arms else MetricsConfig()
    config, notes = metrics_config(flatten(plain(base)) | sources.settings), list[str]()
    sides = {name: arm.evaluations(sources.dataset, sources.split, config, notes) for name, arm in arms.items()}
    an_arm = next((evaluation for side in sides.values() for evaluation in side.values()), None)
    sides |= {name: _outputs(each, sources, an_arm, config, notes) for name, each in paths.items() if each}
    comparison = compare_systems(sides[a], sides[b], metrics, resamples)
    _show(a, b, replace(comparison, notes=list(dict.fromkeys([*comparison.notes, *notes]))), by_class, as_json)


def _show(a: str, b: str, comparison: Comparison, by_class: bool, as_json: bool) -> None:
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
