"""The Python interface to scoring and comparing. It imports no torch. docs/scoring.md is its manual."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sed_core.base.errors import InputError, some_of
from sed_core.base.settings import nest
from sed_core.base.timegrid import LONGEST_SECONDS, SECOND
from sed_core.corpus.clips import LabelledSpan
from sed_core.corpus.config import DataConfig
from sed_core.corpus.names import clip_id
from sed_core.corpus.scores import Scores
from sed_core.labels.reading import read_durations
from sed_core.metrics.config import MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.outputs.alignment import Aligner
from sed_core.outputs.data_frames import as_files, is_table
from sed_core.outputs.event_lists import EventList, EventReader
from sed_core.outputs.score_files import read_scores, scores_from_arrays, scores_from_tables
from sed_core.postprocessing.config import PostprocessConfig

if TYPE_CHECKING:
    from pandas import DataFrame, Series

    from sed_core.metrics.systems import Comparison

__all__ = ["InputError", "Scored", "compare", "score", "scores_from_arrays"]

File = str | PathLike[str]
# By clip: (onset in seconds, offset in seconds, class).
EventsByClip = Mapping[str, Iterable[tuple[float, float, str]]]
type Events = File | EventsByClip | DataFrame
type Durations = File | Mapping[str, float] | DataFrame | Series


@dataclass(frozen=True)
class Scored:
    """`metrics[name]` is an overall figure, and `by_class[name][class]` a class's. Read the `notes`."""

    metrics: dict[str, float]
    by_class: dict[str, dict[str, float]]
    notes: list[str]
    evaluation: Evaluation = field(repr=False)

    @classmethod
    def of(cls, evaluation: Evaluation, notes: Iterable[str] = ()) -> "Scored":
        summary = evaluation.summary()
        return cls({name: summary[name] for name in evaluation.metrics}, summary["by_class"], list(notes), evaluation)

    @property
    def results(self) -> "DataFrame":
        """The columns metric, class and value. An overall figure has an empty class."""
        from pandas import DataFrame

        rows = [(metric, "", value) for metric, value in self.metrics.items()]
        rows += [(metric, name, value) for metric, own in self.by_class.items() for name, value in own.items()]
        return DataFrame(rows, columns=["metric", "class", "value"])

    def reference(self) -> dict[str, float | None]:
        """sed_eval's and psds_eval's values for the same input. It needs the `reference` extra."""
        from sed_core.metrics.toolkits import toolkit_values

        return toolkit_values(self.evaluation)

    def plot(self, path: File) -> None:
        """Save the PSD-ROC curves as .png, .pdf or .svg."""
        from sed_core.report.roc_plot import save_roc_plot

        save_roc_plot(self.evaluation, Path(path))


def score(
    truth: Events,
    durations: "Durations | None" = None,
    *,
    scores: "File | Scores | Mapping[str, DataFrame] | None" = None,
    detections: "Events | None" = None,
    median: int = 1,
    threshold: float = 0.5,
    settings: Mapping[str, Any] | MetricsConfig | None = None,
    partial: bool = False,
) -> Scored:
    """Every metric of a system's frame scores, or of its detections. Times are in seconds.

    Args:
        truth: A table with filename, onset, offset and event_label, as a file or a DataFrame; a folder of label
            files; or a dict of each clip's (onset, offset, class).
        durations: A table with filename and duration, or a dict or Series by clip. PSDS needs the clips' lengths.
        scores: A folder with one table a clip, an .npz, the result of `scores_from_arrays`, or sed_scores_eval's
            dict of DataFrames by clip, each with onset, offset and a column a class.
        detections: In any form of the truth, or a folder of tables at several thresholds.
        median: Filter the scores over this many frames.
        threshold: F1 counts the frames that score above it.
        settings: Metric parameters, as in {"event.collar": 0.02}; and how tables are read: the truth by `data.…`,
            as in a corpus, and the system's by `output.…`.
        partial: Leave out the clips that have no scores.

    Returns:
        `metrics[name]` and `by_class[name][class]`; both as the DataFrame `results`; and `notes`, which should be read.

    Raises:
        InputError: With the file, row or clip that is wrong.

    Example:
        >>> sedlab.score("truth.tsv", "durations.tsv", detections=table).metrics["event_f1_macro"]
    """
    if (scores is None) == (detections is None):
        raise InputError("give either scores or detections.")
    if is_table(scores):
        raise InputError("scores are a dict with a DataFrame for each clip. Give a table of events as detections.")
    postprocess = PostprocessConfig(threshold=threshold, median=median)
    given = scores_from_tables(scores) if isinstance(scores, Mapping) else scores
    with as_files(truth=truth, durations=durations, detections=detections) as (truth, durations, detections):
        return _score(truth, durations, given, detections, postprocess, settings, partial)


def _score(
    truth: File | EventsByClip,
    durations: File | Mapping[str, float] | None,
    scores: File | Scores | None,
    detections: File | EventsByClip | None,
    postprocess: PostprocessConfig,
    settings: Mapping[str, Any] | MetricsConfig | None,
    partial: bool,
) -> Scored:
    metrics, of_truth, of_output = _settings(settings)
    lengths, notes = _durations(durations, of_truth), list[str]()
    reader = EventReader(lengths or {}, notes)
    labels = _event_list(truth, "the truth") if isinstance(truth, Mapping) else reader.truth(Path(truth), of_truth)
    aligner = Aligner(labels, lengths, metrics, of_truth, notes)
    if scores is not None:
        with _naming_output_settings():
            given = scores if isinstance(scores, Scores) else read_scores(Path(scores), of_output)
        origin = "the scores" if isinstance(scores, Scores) else str(scores)
        return Scored.of(aligner.scores(given, postprocess, origin, partial), notes)
    assert detections is not None
    if postprocess.median != 1:
        raise InputError("a median filter needs frame scores, not detections.")
    if isinstance(detections, Mapping):
        tables = [_event_list(detections, "the detections")]
    else:
        with _naming_output_settings():
            tables = EventReader({}, of_detections := list[str]()).detections(Path(detections), of_output)
        notes += map(_for_output, of_detections)
    return Scored.of(aligner.detections(tables, float(postprocess.threshold)), notes)


def compare(
    a: Scored | Sequence[Scored], b: Scored | Sequence[Scored], *, metrics: Sequence[str] = (), resamples: int = 1000
) -> "Comparison":
    """The difference of `b` from the baseline `a`. Give one `Scored` for each seed, in the same order."""
    from sed_core.metrics.systems import compare_systems

    sides = [[side] if isinstance(side, Scored) else side for side in (a, b)]
    if not all(sides) or len({each.evaluation.config for side in sides for each in side}) > 1:
        raise InputError("each system needs at least one seed, and all must be scored with the same settings.")
    first, second = ({seed: each.evaluation for seed, each in enumerate(side)} for side in sides)
    comparison = compare_systems(first, second, metrics, resamples)
    notes = dict.fromkeys(note for side in sides for each in side for note in each.notes)
    return replace(comparison, notes=[*comparison.notes, *notes])


def _settings(settings: Mapping[str, Any] | MetricsConfig | None) -> tuple[MetricsConfig, DataConfig, DataConfig]:
    """Of the metrics, of reading the truth, and of reading the system's output."""
    if not settings or isinstance(settings, MetricsConfig):
        return settings if isinstance(settings, MetricsConfig) else MetricsConfig(), DataConfig(), DataConfig()
    from sed_core.base.parsing import parse

    tree = nest({key.removeprefix("metrics."): value for key, value in settings.items()})
    of_truth, of_output = (parse(DataConfig, tree.pop(name, {}), name) for name in ("data", "output"))
    return parse(MetricsConfig, tree, "metrics"), of_truth, of_output


def metrics_config(settings: Mapping[str, Any] | MetricsConfig | None) -> MetricsConfig:
    return _settings(settings)[0]


def _for_output(message: str) -> str:
    return re.sub(r"(--set '?)data\.", r"\1output.", message)


@contextmanager
def _naming_output_settings() -> Iterator[None]:
    """The readers name their remedies under `data`, which here is the truth's."""
    try:
        yield
    except InputError as error:
        raise InputError(*map(_for_output, error.problems)) from None


def _time(seconds: float, clip: str) -> int:
    if not (isinstance(seconds, Real) and math.isfinite(seconds) and 0 <= float(seconds) <= LONGEST_SECONDS):
        raise InputError(f"{clip} has the time {seconds}. Times are seconds from 0 to {LONGEST_SECONDS:,}.")
    return round(float(seconds) * SECOND)


def _by_id(given: Mapping[str, Any]) -> dict[str, Any]:
    by_id = {clip_id(clip): value for clip, value in given.items()}
    if len(by_id) < len(given):
        raise InputError("two clips have the same name, apart from folder or audio suffix. Rename one.")
    return by_id


def _event_list(source: EventsByClip, name: str) -> EventList:
    events: dict[str, list[LabelledSpan]] = {}
    if any(map(is_table, source.values())):
        raise InputError(f"{name}: give one DataFrame with a column filename. A dict of DataFrames is for scores.")
    for clip, spans in _by_id(source).items():
        events[clip] = [(str(label), _time(onset, clip), _time(offset, clip)) for onset, offset, label, *_ in spans]
        if any(onset > offset for _, onset, offset in events[clip]):
            raise InputError(f"{name}: an event of {clip} has its onset after its offset.")
    return EventList(name, events)


def _durations(source: File | Mapping[str, float] | None, config: DataConfig) -> dict[str, int] | None:
    if source is None:
        return None
    if isinstance(source, Mapping):
        durations = {clip: _time(seconds, clip) for clip, seconds in _by_id(source).items()}
    else:
        durations = read_durations(Path(source), config)
    if not durations:
        raise InputError("the durations list no clip.")
    if empty := [clip for clip, duration in durations.items() if not duration]:
        raise InputError(f"the duration of {some_of(empty)} is 0. Give each clip's length in seconds.")
    return durations
