"""The cross-check: sed_eval's and psds_eval's own values for an evaluation's repaired input."""

import math
import warnings
from importlib import metadata
from typing import Any

from sed_core.base.errors import InputError
from sed_core.base.timegrid import SECOND
from sed_core.corpus.decode import decode
from sed_core.corpus.events import Events
from sed_core.metrics.config import FIFTY_THRESHOLDS
from sed_core.metrics.evaluation import Evaluation

# The toolkits fail on these releases and newer.
_TOO_NEW = {"setuptools": (82,), "pandas": (3,), "numpy": (2, 4)}
_COLUMNS = ["filename", "onset", "offset", "event_label"]


def require_toolkits() -> None:
    remedy = 'In a checkout of sedlab, run: pip install ".[reference]"'
    try:
        versions = {name: metadata.version(name) for name in ("sed_eval", "psds_eval", *_TOO_NEW)}
    except metadata.PackageNotFoundError as error:
        raise InputError(f"the cross-check needs {error.name}. {remedy}") from error
    for name, limit in _TOO_NEW.items():
        if tuple(map(int, versions[name].split(".")[:2])) >= limit:
            raise InputError(f"the cross-check's toolkits fail on {name} {versions[name]}. {remedy}")


def toolkit_values(evaluation: Evaluation) -> dict[str, float | None]:
    """By our metric names. None stands for a toolkit's NaN. Neither toolkit has a PSDS over all thresholds."""
    require_toolkits()
    with warnings.catch_warnings(action="ignore"):
        values = _psds_eval(evaluation) | _sed_eval(evaluation)
    return {
        name: None if math.isnan(values[name]) else float(values[name]) for name in evaluation.metrics if name in values
    }


def _rows(events: Events) -> list[tuple[str, float, float, str]]:
    """Under made-up names, since the toolkits misread some real ones, such as a class named "none"."""
    return [
        (f"clip{clip}", on / SECOND, off / SECOND, f"class{label}") for clip, label, on, off in events.rows.tolist()
    ]


def _sed_eval(evaluation: Evaluation) -> dict[str, float]:
    if evaluation.detections is None:
        return {}
    from sed_eval import sound_event

    reference, config = evaluation.reference, evaluation.config
    labels = [f"class{label}" for label in range(len(reference.classes))]
    collars = {"t_collar": config.event.collar or 1e-12, "percentage_of_length": config.event.offset_rate}
    event = sound_event.EventBasedMetrics(labels, empty_system_output_handling="zero_score", **collars)
    segment = sound_event.SegmentBasedMetrics(labels, float(config.segment.seconds))
    by_clip: dict[str, tuple[list[Any], list[Any]]] = {f"clip{clip}": ([], []) for clip in range(len(reference.clips))}
    for side, events in enumerate((reference.events, evaluation.detections)):
        for row in _rows(events):
            by_clip[row[0]][side].append(dict(zip(_COLUMNS, row, strict=True)))
    for (truth, found), duration in zip(by_clip.values(), reference.durations / SECOND, strict=True):
        event.evaluate(truth, found)
        segment.evaluate(truth, found, duration if config.segment.cut_to_duration else None)
    values = {}
    for name, metrics in (("event", event), ("segment", segment)):
        values[f"{name}_f1_macro"] = metrics.results_class_wise_average_metrics()["f_measure"]["f_measure"]
        values[f"{name}_f1_micro"] = metrics.results_overall_metrics()["f_measure"]["f_measure"]
    return values


def _psds_eval(evaluation: Evaluation) -> dict[str, float]:
    import pandas
    from psds_eval import PSDSEval

    reference, config, values = evaluation.reference, evaluation.config, {}
    truth = pandas.DataFrame(_rows(reference.events), columns=_COLUMNS)
    # Without durations there is only the intersection F1, for which a clip need only hold its detections.
    seconds = [duration / SECOND or 1e6 for duration in reference.durations.tolist()]
    durations = pandas.DataFrame({"filename": [f"clip{clip}" for clip in range(len(seconds))], "duration": seconds})

    def table(events: Events) -> pandas.DataFrame:
        return pandas.DataFrame(_rows(events), columns=_COLUMNS).astype({"onset": float, "offset": float})

    if evaluation.detections is not None:
        scorer = PSDSEval(config.intersection.dtc, config.intersection.gtc, ground_truth=truth, metadata=durations)
        values["intersection_f1"] = scorer.compute_macro_f_score(table(evaluation.detections))[0]
    scores = evaluation.scores
    points = evaluation.operating_points if scores is None else [decode(scores, value) for value in FIFTY_THRESHOLDS]
    for name, given in (("psds1", config.psds1), ("psds2", config.psds2)) if points else ():
        scorer = PSDSEval(given.dtc, given.gtc, given.cttc, ground_truth=truth, metadata=durations)
        for point in points:
            scorer.add_operating_point(table(point))
        values[f"{name}_50"] = scorer.psds(given.alpha_ct, given.alpha_st, given.max_efpr).value
        values |= {name: values[f"{name}_50"]} if scores is None else {}
    return values
