"""Comparing two systems: arms of finished studies, outputs from elsewhere, or results of `score`."""

import glob
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sed_core import scoring
from sed_core.base.errors import InputError
from sed_core.base.parsing import parse
from sed_core.base.settings import flatten, nest, plain
from sed_core.base.timegrid import SECOND
from sed_core.corpus.config import DataConfig
from sed_core.corpus.names import files_under, is_label_file
from sed_core.labels.tables import read_table
from sed_core.metrics.config import MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.metrics.systems import Comparison, compare_systems, spans_by_clip
from sed_core.outputs.score_files import SCORE_SUFFIXES
from sed_core.scoring import Durations, Events, Scored, metrics_config, score
from sed_pipelines.results.finished_arms import FinishedArm, find_arms

Place = str | os.PathLike[str]
System = Place | Scored | Sequence[Scored]


@dataclass(frozen=True)
class _Sources:
    """Where the systems are found, and how outputs from elsewhere are scored."""

    out: Path | None
    store: str | None
    dataset: str | None
    split: str | None
    truth: "Events | None"
    durations: "Durations | None"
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
    paths: list[Path], sources: _Sources, arm: Evaluation | None, config: MetricsConfig, notes: list[str]
) -> dict[int, Evaluation]:
    """Beside an arm, and without --truth, they are scored against that arm's labels."""
    truth: Any = sources.truth
    durations: Any = sources.durations
    if truth is None and arm is None:
        raise InputError(f"{paths[0]} needs labels to be scored against. Give --truth.")
    if arm is not None and not arm.reference.timed:
        raise InputError("the arm's labels have no times, so it can be compared only with another arm.")
    if truth is None and arm is not None:
        spans = spans_by_clip(arm.reference).items()
        truth = {clip: [(on / SECOND, off / SECOND, label) for label, on, off in each] for clip, each in spans}
        if durations is None:
            durations = dict(zip(arm.reference.clips, arm.reference.durations / SECOND, strict=True))
    options: dict[str, Any] = {
        "median": sources.median,
        "threshold": sources.threshold,
        "settings": flatten(plain(config)) | _flat(sources.settings),
    }
    outputs: list[dict[str, Any]] = [{_kind(path, sources.settings): path} for path in paths]
    scored = [score(truth, durations, partial=True, **options, **output) for output in outputs]
    notes += (note for each in scored for note in each.notes)
    return {seed: each.evaluation for seed, each in enumerate(scored)}


def compare(
    a: System,
    b: System,
    *,
    out: Place | None = None,
    store: Place | None = None,
    dataset: str | None = None,
    split: str | None = None,
    truth: "Events | None" = None,
    durations: "Durations | None" = None,
    median: int = 1,
    threshold: float = 0.5,
    settings: Mapping[str, Any] | None = None,
    metrics: str | Sequence[str] = (),
    resamples: int = 1000,
) -> Comparison:
    """Say whether `b` is better than the baseline `a`, with a paired 95% interval over clips and seeds.

    Args:
        a, b: Each an arm's name, "FOLDER:ARM", or outputs from elsewhere (one a seed: "x,y" or "x*").
            Or both as results of `score`, one for each seed in the same order.
        out: The output folder of the arms' study. By default, the one in ./sedlab-out that has them.
        store: The arms' store, if it has moved.
        dataset: Where the study has several.
        split: "test" or "validation". By default the held-out one.
        truth, durations, median, threshold, settings: As for `score`. Beside an arm, the truth is that arm's.
        metrics: Only these metrics.
        resamples: Of the clips, or of their groups.

    Returns:
        `results`, a DataFrame with a row for each metric and class: a, b, difference, low, high and verdict.
        The same as `metrics[name]` and `by_class[name][class]`. Read the `notes`.

    Raises:
        InputError: A system is not found, or the two were not scored on the same labels.

    Example:
        >>> sedlab.compare("crnn", "crnn+fpsl", out=found.out).metrics["psds1"].verdict
        'inconclusive'
    """
    metrics = [metrics] if isinstance(metrics, str) else metrics
    given = nest({key.removeprefix("metrics."): value for key, value in (settings or {}).items()})
    sources = _Sources(
        Path(out) if out else None,
        os.fspath(store) if store else None,
        dataset,
        split,
        truth,
        durations,
        median,
        threshold,
        given,
    )
    if isinstance(a, str | os.PathLike) and isinstance(b, str | os.PathLike):
        return _compare_named(os.fspath(a), os.fspath(b), sources, metrics, resamples)
    sides = [side if isinstance(side, list | tuple) else [side] for side in (a, b)]
    if not all(isinstance(each, Scored) for side in sides for each in side):
        raise InputError("give both systems by name or path, or both as results of sedlab.score.")
    if given or truth is not None or (median, threshold) != (1, 0.5):
        raise InputError("truth, median, threshold and settings are for files. Give them to sedlab.score.")
    first, second = ([each for each in side if isinstance(each, Scored)] for side in sides)
    return scoring.compare(first, second, metrics=metrics, resamples=resamples)


def _compare_named(a: str, b: str, sources: _Sources, metrics: Sequence[str], resamples: int) -> Comparison:
    paths = {system: _seed_paths(system) for system in (a, b)}
    arms: dict[str, FinishedArm] = find_arms(
        [system for system in (a, b) if not paths[system]], sources.out, sources.store
    )
    if not any(paths.values()) and (sources.truth is not None or sources.median != 1 or sources.threshold != 0.5):
        raise InputError("--truth, --median and --threshold are for outputs from elsewhere. Arms have their own.")
    if not any(paths.values()) and sources.settings.keys() & {"data", "output"}:
        raise InputError("settings under data and output are for outputs from elsewhere. Arms have their study's.")
    base = next(iter(arms.values())).study.metrics if arms else MetricsConfig()
    config, notes = metrics_config(flatten(plain(base)) | _flat(sources.settings)), list[str]()
    sides = {name: arm.evaluations(sources.dataset, sources.split, config, notes) for name, arm in arms.items()}
    an_arm = next((evaluation for side in sides.values() for evaluation in side.values()), None)
    sides |= {name: _outputs(each, sources, an_arm, config, notes) for name, each in paths.items() if each}
    comparison = compare_systems(sides[a], sides[b], metrics, resamples)
    return replace(comparison, notes=list(dict.fromkeys([*comparison.notes, *notes])))


def _flat(settings: dict[str, Any]) -> dict[str, Any]:
    """The metrics' by dotted key. Those of reading stay whole, since their keys are the user's own headings."""
    of_reading = {key: settings[key] for key in settings.keys() & {"data", "output"}}
    return flatten({key: value for key, value in settings.items() if key not in of_reading}) | of_reading
