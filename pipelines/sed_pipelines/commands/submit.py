"""`sedlab submit`"""

import json
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sed_components.redaction import is_s3
from sed_core.errors import InputError
from sed_core.text import read_text
from sed_pipelines.kubeflow.deployment import VOLUME_PATH, Deployment
from sed_pipelines.planner import Request, plan_study
from sed_pipelines.study_file import BUILT_IN, is_pasted, load_yaml
from sed_pipelines.workflow import require_data

MOST_PARAMETER_BYTES = 10_000


@dataclass(frozen=True)
class Cluster:
    """Where to submit, and what a training's pod asks for. `gpus` None is 0 for a study sized for CPUs, else 1."""

    host: str
    namespace: str | None
    token: str | None
    gpus: int | None
    memory: str
    node_selector: str
    tolerations: str


def _form(request: Request, deployment: Deployment, cluster: Cluster) -> dict[str, Any]:
    """All that can be checked here is, since a pod takes minutes to say the same."""
    study, text = plan_study(request), request.study
    require_data(study)
    locations = {"--store": deployment.store} | {f"the data set {name}": d.path for name, d in study.datasets.items()}
    for what, location in locations.items():
        if location and not is_s3(location) and not (deployment.volume and Path(location).is_relative_to(VOLUME_PATH)):
            raise InputError(
                f"pods cannot see {what}, {location}. Use s3://…, or --volume and a path under {VOLUME_PATH}."
            )
    if text not in BUILT_IN and not is_pasted(text) and not is_s3(text):
        text = json.dumps({"name": study.name} | load_yaml(read_text(Path(text)), text), default=str)
    for_cpus = all(arm.train.threads for arm in study.arms.values())
    form = {
        "study": text,
        "data": shlex.join(request.data),
        "seeds": request.seeds or 0,
        "only": shlex.join(request.only),
        "overrides": shlex.join(request.overrides),
        "gpu_count": str(int(not for_cpus) if cluster.gpus is None else cluster.gpus),
        "memory": cluster.memory,
        "node_selector": load_yaml(cluster.node_selector, "--node-selector"),
        "tolerations": load_yaml(cluster.tolerations, "--tolerations"),
    }
    if not isinstance(form["node_selector"], dict) or not isinstance(form["tolerations"], list):
        raise InputError("--node-selector takes a mapping, and --tolerations a list of mappings, in JSON or YAML.")
    if len(json.dumps(form)) > MOST_PARAMETER_BYTES - 500:
        raise InputError(f"a run's parameters are limited to {MOST_PARAMETER_BYTES:,} bytes. Give the study as s3://….")
    return form


def submit(request: Request, deployment: Deployment, cluster: Cluster) -> None:
    form, name = _form(request, deployment, cluster), plan_study(request).name
    from sed_pipelines.kubeflow.pipeline import compile_pipeline, start_run

    with tempfile.TemporaryDirectory() as folder:
        compile_pipeline(deployment, path := Path(folder, "ablation.yaml"))
        run_id = start_run(path, form, name, cluster.host, cluster.namespace, cluster.token)
    print(f"{cluster.host.rstrip('/')}/#/runs/details/{run_id}")
