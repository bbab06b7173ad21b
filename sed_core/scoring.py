"""The Python interface to scoring and comparing. It imports no torch. docs/scoring.md is its manual."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sed_core.data.labels import LabelledSpan, Labels, read_durations, read_labels
from sed_core.data.names import clip_id, files_under, is_label_file
from sed_core.data.score_files import read_scores, scores_from_arrays
from sed_core.data.scores import Scores
from sed_core.data.tables import tables_in
from sed_core.errors import InputError, some_of
from sed_core.metrics.config import MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.metrics.inputs import Aligner, EventList
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.settings import nest
from sed_core.timegrid import LONGEST_SECONDS, SECOND

if TYPE_CHECKING:
    from sed_core.metrics.systems import Comparison

__all__ = ["InputError", "Scored", "compare", "score", "scores_from_arrays"]

File = str | PathLike[str]
# By clip: (onset in seconds, offset in seconds, class).
EventsByClip = Mapping[str, Iterable[tuple[float, float, str]]]


@dataclass(frozen=True)
class Scored:
    """`metrics[name]` is an overall figure, and `by_class[name][class]` a class's. Read the `notes`."""

    metrics: dict[str, float]
    by_class: dict[str, dict[str, float]]
    notes: list[str]
    evaluation: Evaluation

    @classmethod
    def of(cls, evaluation: Evaluation, notes: Iterable[str] = ()) -> "Scored":
        summary = evaluation.summary()
        return cls({name: summary[name] for name in evaluation.metrics}, summary["by_class"], list(notes), evaluation)

    def reference(self) -> dict[str, float | None]:
        """sed_eval's and psds_eval's values for the same input. It needs the `reference` extra."""
        from sed_core.metrics.toolkits import toolkit_values

        return toolkit_values(self.evaluation)

    def plot(self, path: File) -> None:
        """Save the PSD-ROC curves as .png, .pdf or .svg."""
        from sed_core.report.roc_plot import save_roc_plot

        save_roc_plot(self.evaluation, Path(path))


def score(
    truth: File | EventsByClip,
    durations: File | Mapping[str, float] | None = None,
    *,
    scores: File | Scores | None = None,
    detections: File | EventsByClip | None = None,
    median: int = 1,
    threshold: float = 0.5,
    settings: Mapping[str, Any] | MetricsConfig | None = None,
    partial: bool = False,
) -> Scored:
    """Every metric of frame `scores`, or of `detections`: one table, or a folder of tables at several thresholds.

    `median` filters the scores, in frames, and F1 decides at `score > threshold`. `settings` changes metric
    parameters, as in {"event.collar": 0.02}. With `partial`, clips that have no scores are left out.
    Bad input raises InputError.
    """
    if (scores is None) == (detections is None):
        raise InputError("give either scores or detections.")
    postprocess = PostprocessConfig(threshold=threshold, median=median)
    aligner = Aligner(_event_list(truth, "the truth"), _durations(durations), metrics_config(settings))
    if scores is not None:
        origin, given = ("the scores", scores) if isinstance(scores, Scores) else (scores, read_scores(Path(scores)))
        return Scored.of(aligner.scores(given, postprocess, str(origin), partial), aligner.notes)
    assert detections is not None
    if median != 1:
        raise InputError("a median filter needs frame scores, not detections.")
    is_folder = not isinstance(detections, Mapping) and Path(detections).is_dir()
    by_threshold = is_folder and not next(_label_files(Path(str(detections))))[1].is_sidecar
    sources = tables_in(Path(str(detections))) if by_threshold else [detections]
    return Scored.of(
        aligner.detections([_event_list(each, "the detections") for each in sources], threshold), aligner.notes
    )


def compare(
    a: Scored | Sequence[Scored], b: Scored | Sequence[Scored], *, metrics: Sequence[str] = (), resamples: int = 1000
) -> "Comparison":
    """The difference of `b` from the baseline `a`. Give one `Scored` for each seed, in the same order."""
    from sed_core.metrics.systems import compare_systems

    sides = [[side] if isinstance(side, Scored) else side for side in (a, b)]
    if not all(sides) or len({each.evaluation.config for side in sides for each in side}) > 1:
        raise InputError("each system needs at least one seed, and all must be scored with the same settings.")
    if resamples < 100:
        raise InputError("it takes at least 100 resamples.")
    first, second = ({seed: each.evaluation for seed, each in enumerate(side)} for side in sides)
    comparison = compare_systems(first, second, metrics, resamples)
    notes = dict.fromkeys(note for side in sides for each in side for note in each.notes)
    return replace(comparison, notes=[*comparison.notes, *notes])


def metrics_config(settings: Mapping[str, Any] | MetricsConfig | None) -> MetricsConfig:
    if isinstance(settings, MetricsConfig):
        return settings
    if not settings:
        return MetricsConfig()
    from sed_core.parsing import parse

    return parse(
        MetricsConfig, nest({key.removeprefix("metrics."): value for key, value in settings.items()}), "metrics"
    )


def _time(seconds: float, clip: str) -> int:
    if not (isinstance(seconds, Real) and math.isfinite(seconds) and 0 <= float(seconds) <= LONGEST_SECONDS):
        raise InputError(f"{clip} has the time {seconds}. Times are seconds from 0 to {LONGEST_SECONDS:,}.")
    return round(float(seconds) * SECOND)


def _by_id(given: Mapping[str, Any]) -> dict[str, Any]:
    by_id = {clip_id(clip): value for clip, value in given.items()}
    if len(by_id) < len(given):
        raise InputError("two clips have the same name, apart from folder or audio suffix. Rename one.")
    return by_id


def _label_files(path: Path) -> Iterator[tuple[Path, Labels]]:
    if not (files := [path / name for name in files_under(path) if is_label_file(name)] if path.is_dir() else [path]):
        raise InputError(f"{path} holds no label files.")
    return ((file, read_labels(file)) for file in files)


def _read_events(path: Path) -> dict[str, list[LabelledSpan]]:
    """One table, or a folder with a label file for each recording."""
    events: dict[str, list[LabelledSpan]] = {}
    for file, labels in _label_files(path):
        if labels.supervision != "strong":
            raise InputError(f"{file} needs the columns filename, onset, offset and event_label.")
        if again := sorted(labels.events.keys() & events.keys()):
            raise InputError(f"{file} labels {some_of(again)}, and so does another file in {path}. Keep one.")
        events |= labels.events
    return events


def _event_list(source: File | EventsByClip, name: str) -> EventList:
    if not isinstance(source, Mapping):
        return EventList(str(source), _read_events(Path(source)))
    events: dict[str, list[LabelledSpan]] = {}
    for clip, spans in _by_id(source).items():
        events[clip] = [(str(label), _time(onset, clip), _time(offset, clip)) for onset, offset, label in spans]
        if any(onset > offset for _, onset, offset in events[clip]):
            raise InputError(f"{name}: an event of {clip} has its onset after its offset.")
    return EventList(name, events)


def _durations(source: File | Mapping[str, float] | None) -> dict[str, int] | None:
    if source is None:
        return None
    if isinstance(source, Mapping):
        durations = {clip: _time(seconds, clip) for clip, seconds in _by_id(source).items()}
    else:
        durations = read_durations(Path(source))
    if not durations:
        raise InputError("the durations list no clip.")
    if empty := [clip for clip, duration in durations.items() if not duration]:
        raise InputError(f"the duration of {some_of(empty)} is 0. Give each clip's length in seconds.")
    return durations
