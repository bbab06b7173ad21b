"""`sedlab submit`"""

import ast
import json
import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sed_components.redaction import is_s3
from sed_components.steps.files import PAGE
from sed_components.stores import open_store
from sed_components.stores.base import Outcome, Store
from sed_core.base import plugins
from sed_core.base.errors import InputError, JobError, some_of
from sed_core.base.text import read_text
from sed_pipelines.results.out_folder import DEFAULT_OUT, OutFolder
from sed_pipelines.results.publishing import publish
from sed_pipelines.runners.kubeflow.deployment import VOLUME_PATH, Deployment
from sed_pipelines.study.file import BUILT_IN, is_pasted, load_yaml, read_study_file
from sed_pipelines.study.planner import Request, plan_study
from sed_pipelines.study.settings import Study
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


def _open_from_here(deployment: Deployment, purpose: str) -> Store:
    if not is_s3(deployment.store) and not Path(VOLUME_PATH).is_dir():
        remedy = "Use a store on S3, or submit from where the volume is mounted"
        raise InputError(f"{purpose} needs the store {deployment.store}, which is not here. {remedy}.")
    (store := open_store(deployment.store)).prepare()
    return store


def _shipped(code: UserCode, deployment: Deployment) -> list[str]:
    """Where the pods find the user's files, as they are now: in the store, under their digest."""
    files = {path: content for own in code.by_name.values() for path, content in own.items()}
    for path in (path for path in files if path.endswith(".py")):
        try:
            ast.parse(files[path])
        except SyntaxError as error:
            raise InputError(f"code: {path}, line {error.lineno}: {error.msg}.") from None
    store = _open_from_here(deployment, "the study's code")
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
    form = {
        "study": text,
        "data": shlex.join(request.data),
        "seeds": request.seeds or 0,
        "only": shlex.join(request.only),
        "overrides": shlex.join(request.overrides),
        "gpu_count": str(int(not study.is_sized_for_cpus) if cluster.gpus is None else cluster.gpus),
        "memory": cluster.memory,
        "node_selector": load_yaml(cluster.node_selector, "--node-selector"),
        "tolerations": load_yaml(cluster.tolerations, "--tolerations"),
    }
    if not isinstance(form["node_selector"], dict) or not isinstance(form["tolerations"], list):
        raise InputError("--node-selector takes a mapping, and --tolerations a list of mappings, in JSON or YAML.")
    if len(json.dumps(form)) > MOST_PARAMETER_BYTES - 500:
        raise InputError(f"a run's parameters are limited to {MOST_PARAMETER_BYTES:,} bytes. Give the study as s3://….")
    return form


def _doubts(study: Study, deployment: Deployment) -> Iterator[str]:
    """What fails here, but may work with the pods' libraries and credentials."""
    for plugin in dict.fromkeys(plugins.plugins_in(study)):
        try:
            plugins.resolve(plugin.kind, plugin.found)
        except Exception as error:
            yield f"{plugin.kind} cannot be imported here ({type(error).__name__}: {error})"
    if os.environ.keys() & {"AWS_ACCESS_KEY_ID", "AWS_PROFILE"}:
        from sed_components.s3 import S3Folder

        for place in filter(is_s3, [deployment.store, *(source.path or "" for source in study.datasets.values())]):
            try:
                S3Folder.at(place).check()
            except InputError as error:
                yield str(error).rstrip(".")


def submit(request: Request, deployment: Deployment, cluster: Cluster, wait: bool, out: Path | None) -> None:
    """With `wait`, follow the run, and put its tables in `out`."""
    from sed_pipelines.runners.kubeflow.client import Api
    from sed_pipelines.runners.kubeflow.pipeline import compile_pipeline

    form, study = form_of(request, deployment, cluster), plan_study(request)
    tables = OutFolder(out or DEFAULT_OUT / study.name)
    if wait:
        _open_from_here(deployment, "--wait")
        tables.prepare(study)
    for doubt in _doubts(study, deployment):
        print(f"Warning: {doubt}. The run needs it in its pods.", file=sys.stderr)
    api = Api(cluster.host, cluster.namespace, cluster.token)
    with tempfile.TemporaryDirectory() as folder:
        compile_pipeline(deployment, path := Path(folder, "ablation.yaml"))
        run_id = api.start(path, form, study.name)
    print(f"{api.host}/#/runs/details/{run_id}", flush=True)
    if wait:
        api.follow(run_id, lambda state: print(f"The run's state: {state}", file=sys.stderr))
        _fetch_tables(deployment.store, run_id, tables)


def _fetch_tables(store: str, run_id: str, out: OutFolder) -> None:
    """KFP calls a run failed if any pod was, so it is the store that says whether the study is whole."""
    from sed_pipelines.runners.kubeflow.pods import open_run

    with open_run(store, run_id) as run:
        print(f"\n{publish(run.graph, run.console, run.mlflow, out)}\nReport: {(out.path / PAGE).resolve()}")
        if missing := run.graph.missing():
            raise JobError(f"the run ended without {some_of(cell.label for cell in missing)}. See its pods' logs.")
