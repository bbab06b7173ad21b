"""How a study looks in MLflow's UI, whose table by default shows no metric and folds child runs away."""

import json
import time
from collections.abc import Mapping

from sed_components.job import Run

# MLflow 3 otherwise takes an experiment for one on language models.
EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}

HEADLINE = "psds1"
_NAME_COLUMN = "attributes.`Run Name`"
_METRICS = ("psds1", "psds2", "event_f1_macro", "intersection_f1", "validation/psds1")
_SHOWN_IN_NAME = {
    "psds1": "PSDS1",
    "clip_map": "clip mAP",
    "validation/psds1": "validation PSDS1",
    "validation/clip_map": "validation clip mAP",
}


def scored_name(name: str, metrics: Mapping[str, float]) -> str:
    """Names are the one thing that every view shows."""
    title, key = next((title, key) for key, title in _SHOWN_IN_NAME.items() if key in metrics)
    return f"{name}: {title} {metrics[key]:.3f}"


def tag(study: Run, run_id: str) -> tuple[str, str]:
    """A saved view, as an experiment's tag: the study's rows with their scores, best first."""
    columns = [*(f"metrics.`{name}`" for name in _METRICS), "params.`arm`", "params.`seed`"]
    state = {
        "searchFilter": f"tags.`sedlab.study` = '{study.identity}' and tags.`sedlab.kind` = 'arm'",
        "orderByKey": "metrics.`psds1`",
        "orderByAsc": False,
        "selectedColumns": columns,
        "columnOrder": [_NAME_COLUMN, *columns],
        "columnWidths": {_NAME_COLUMN: 290, "metrics.`event_f1_macro`": 140, "metrics.`intersection_f1`": 140},
        "runsExpanded": {run_id: True},
        "runsHiddenMode": "SHOW_ALL",
    }
    view = {"name": study.name, "createdAt": round(time.time() * 1000), "state": json.dumps(state)}
    return f"mlflow.sharedViewState.{study.identity}", json.dumps(view)


def path(experiment_id: str, study_identity: str) -> str:
    return f"/#/experiments/{experiment_id}/runs?workflowType=machine_learning&viewStateShareKey={study_identity}"
