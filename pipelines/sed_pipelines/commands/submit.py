"""`sedlab submit`"""

import json
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sed_components.redaction import is_s3
from sed_components.stores import open_store
from sed_components.stores.base import Outcome
from sed_core.base import plugins
from sed_core.base.errors import InputError
from sed_core.base.text import read_text
from sed_pipelines.runners.kubeflow.deployment import VOLUME_PATH, Deployment
from sed_pipelines.study.file import BUILT_IN, is_pasted, load_yaml, read_study_file
from sed_pipelines.study.planner import Request, plan_study
from sed_pipelines.study.user_code import UserCode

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


def _is_visible(location: str, deployment: Deployment) -> bool:
    return is_s3(location) or bool(deployment.volume and Path(location).is_relative_to(VOLUME_PATH))


def _shipped(code: UserCode, deployment: Deployment) -> list[str]:
    """Where the pods find the user's files, as they are now: in the store, under their digest."""
    if not is_s3(deployment.store) and not Path(VOLUME_PATH).is_dir():
        remedy = "Use a store on S3, or submit from where the volume is mounted"
        raise InputError(f"the study's code cannot reach the store {deployment.store} from here. {remedy}.")
    files = {path: content for own in code.by_name.values() for path, content in own.items()}
    (store := open_store(deployment.store)).prepare()
    if (output := store.find("code", key := plugins.digest_of(files))) is None:
        with store.stage("code") as folder:
            plugins.write_code(folder, files)
            output = store.commit("code", key, folder, Outcome())
    return [f"{store.locate(output)}/{name}" for name in sorted({path.partition("/")[0] for path in files})]


def form_of(request: Request, deployment: Deployment, cluster: Cluster) -> dict[str, Any]:
    """All that can be checked here is, since a pod takes minutes to say the same."""
    study, text = plan_study(request), request.study
    study.require_data()
    locations = {"--store": deployment.store} | {f"the data set {name}": d.path for name, d in study.datasets.items()}
    for what, location in locations.items():
        if location and not _is_visible(location, deployment):
            raise InputError(
                f"pods cannot see {what}, {location}. Use s3://…, or --volume and a path under {VOLUME_PATH}."
            )
    file, base = read_study_file(text)
    if text not in BUILT_IN and not is_s3(text) and (file.code or not is_pasted(text)):
        content = {"name": study.name} | load_yaml(text if is_pasted(text) else read_text(Path(text)), text)
        code = {"code": _shipped(UserCode(file.code, base), deployment)} if file.code else {}
        text = json.dumps(content | code, default=str)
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
    form, name = form_of(request, deployment, cluster), plan_study(request).name
    from sed_pipelines.runners.kubeflow.pipeline import compile_pipeline, start_run

    with tempfile.TemporaryDirectory() as folder:
        compile_pipeline(deployment, path := Path(folder, "ablation.yaml"))
        run_id = start_run(path, form, name, cluster.host, cluster.namespace, cluster.token)
    print(f"{cluster.host.rstrip('/')}/#/runs/details/{run_id}")
