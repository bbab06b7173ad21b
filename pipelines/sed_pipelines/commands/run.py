"""`sedlab run`"""

import shlex
from contextlib import closing
from pathlib import Path

from sed_components import DEFAULT_STORE
from sed_components.execute import execute
from sed_components.steps.report import PAGE
from sed_components.stores import open_store
from sed_components.tracking.console import ConsoleTracker
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import Relay
from sed_core.errors import JobError
from sed_pipelines.interrupts import interrupt_promptly
from sed_pipelines.local_runner import run_cells
from sed_pipelines.out_folder import DEFAULT_OUT, OutFolder
from sed_pipelines.planner import Request, plan_study
from sed_pipelines.publishing import publish
from sed_pipelines.workflow import Workflow, pin_data, require_runnable


def run(request: Request, store_uri: str, out: Path | None, at_once: int | None, overwrite: bool) -> None:
    study, store = plan_study(request), open_store(store_uri)
    require_runnable(study)
    store.prepare()
    (folder := OutFolder(out or DEFAULT_OUT / study.name, overwrite)).prepare(study)
    interrupt_promptly()
    with ConsoleTracker() as console, closing(MlflowTracker(store, console.say)) as mlflow:
        mlflow.require_access()
        workflow, tracker = Workflow(pin_data(study, store), store), Relay.to(console, mlflow)
        try:
            for dataset in study.datasets:
                execute(workflow.download(dataset), store, tracker)
                for note in workflow.notes(dataset):
                    console.say(f"Note: {note}")
            for job in workflow.extracts():
                execute(job, store, tracker)
            failures = run_cells(workflow, tracker, at_once)
            report = publish(workflow, tracker, mlflow, folder)
        except BaseException as error:
            status = "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED"
            mlflow.ask(lambda runs: runs.end_unfinished(workflow.study_run, status))
            raise
        view = mlflow.ask(lambda runs: runs.view_path(workflow.study_run))
    print(f"\n{report}\nReport: {(folder.path / PAGE).resolve()}")
    if view and mlflow.backend.address:
        print(f"MLflow: {mlflow.backend.address}{view}")
    elif view:
        option = "" if store_uri == DEFAULT_STORE else f" --store {shlex.quote(store_uri)}"
        print(f"MLflow: run `sedlab ui{option}`, then open http://127.0.0.1:5000{view}")
    if failures:
        raise JobError("\n".join(f"{cell.label} failed: {reason}" for cell, reason in failures.items()))
