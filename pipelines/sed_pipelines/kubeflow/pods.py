"""What each pod of the pipeline does. Pods share nothing but the store, which holds the plan under the run's id."""

import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sed_components.execute import execute
from sed_components.job import Job
from sed_components.steps.evaluate import EVALUATE
from sed_components.steps.report import MARKDOWN, PAGE
from sed_components.stores import open_store
from sed_components.stores.base import Outcome, Output, Store
from sed_components.tracking.console import ConsoleTracker
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import Relay, Tracker
from sed_core import formats
from sed_core.errors import InputError, JobError
from sed_core.parsing import parse
from sed_core.settings import fingerprint
from sed_pipelines.interrupts import interrupt_promptly
from sed_pipelines.out_folder import STUDY_RECORD, OutFolder
from sed_pipelines.planner import Request, plan_study
from sed_pipelines.publishing import publish, write_study
from sed_pipelines.study import Cell, Study
from sed_pipelines.workflow import Workflow, pin_data, require_runnable


@dataclass(frozen=True)
class _Pod:
    workflow: Workflow
    tracker: Tracker
    mlflow: MlflowTracker | None

    def execute(self, job: Job) -> Output:
        return execute(job, self.workflow.store, self.tracker)

    def cells(self, item: str) -> list[Cell]:
        return self.workflow.study.trainings()[_number(item)]

    def mlflow_link(self) -> str:
        """A line of Markdown, or nothing."""
        view = self.mlflow and self.mlflow.ask(lambda runs: runs.view_path(self.workflow.study_run))
        return f"[This study in MLflow]({self.mlflow.backend.address}{view})\n\n" if self.mlflow and view else ""


def _item(number: int, label: str) -> str:
    """A loop's item: its number, and for the UI's sake a label that no template or shell can misread."""
    return f"{number}-{re.sub(r'[^A-Za-z0-9+]+', '-', label)[:60]}"


def _number(item: str) -> int:
    return int(item.partition("-")[0])


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, JobError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGTERM)


def _stored_workflow(store: Store, run_id: str) -> Workflow:
    if (output := store.find("plan", fingerprint(run_id))) is None:
        raise JobError(f"{store.uri} has no plan for this run. See the plan step; a folder must be on a shared volume.")
    record = formats.read_json(store.fetch(output, [STUDY_RECORD]) / STUDY_RECORD, "plan")
    return Workflow(parse(Study, record["study"], "the plan"), store)


@contextmanager
def _pod(store_uri: str, run_id: str, tracked: bool = True) -> Iterator[_Pod]:
    """Without a tracking server nothing is logged, since a pod's own database would vanish with it."""
    interrupt_promptly()
    with _plain_errors(), ConsoleTracker() as console:
        workflow = _stored_workflow(open_store(store_uri), run_id)
        if not (tracked and os.environ.get("MLFLOW_TRACKING_URI")):
            yield _Pod(workflow, console, None)
            return
        with closing(MlflowTracker(workflow.store, console.say)) as mlflow:
            yield _Pod(workflow, Relay.to(console, mlflow), mlflow)


def _words(field: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"{field}: {error}. Separate entries by spaces, and quote one that holds a space.") from error


def plan(store_uri: str, run_id: str, study: str, data: str, seeds: int, only: str, overrides: str, gpus: str) -> str:
    """Check the form and keep the plan. Returns a summary in Markdown."""
    with _plain_errors():
        if not gpus.isdecimal():
            raise InputError(f"gpu_count is {gpus!r}. Give 0 or 1.")
        options = _words("data", data), int(seeds) or None, _words("only", only), _words("overrides", overrides)
        planned, store = plan_study(Request(study, *options)), open_store(store_uri)
        require_runnable(planned)
        store.prepare()
        if os.environ.get("MLFLOW_TRACKING_URI"):
            with closing(MlflowTracker(store, lambda text: print(text, file=sys.stderr))) as mlflow:
                mlflow.require_access()
        with store.stage("plan") as folder:
            write_study(folder / STUDY_RECORD, pin_data(planned, store), store, [])
            store.commit("plan", fingerprint(run_id), folder, Outcome())
    with _pod(store_uri, run_id) as pod:
        if pod.mlflow:
            ui = os.environ.get("SEDLAB_KFP_URL", "").rstrip("/")
            tags = {"sedlab.kfp_run_id": run_id} | ({"sedlab.kfp_run": f"{ui}/#/runs/details/{run_id}"} if ui else {})
            pod.mlflow.ask(lambda runs: runs.begin(pod.workflow.study_run, tags))
        sizes = f"{len(planned.datasets)} data sets, {len(planned.arms)} arms and {planned.seeds} seeds"
        return f"{pod.mlflow_link()}The study has {sizes}: {len(planned.trainings())} trainings.\n"


def pending(store_uri: str, run_id: str, stage: str) -> list[str]:
    """What a stage has left to do: "download", "extract", "train", or "score" for finished trainings."""
    with _pod(store_uri, run_id, tracked=stage == "extract") as pod:
        workflow = pod.workflow
        if stage in ("train", "score"):
            items = []
            for number, cells in enumerate(workflow.study.trainings()):
                trained = workflow.has(workflow.train, cells[0])
                scored = all(workflow.has(workflow.evaluate, cell) for cell in cells)
                if not scored and trained == (stage == "score"):
                    items.append(_item(number, cells[0].label))
            return items
        jobs = list(map(workflow.download, workflow.study.datasets)) if stage == "download" else workflow.extracts()
        if pod.mlflow:  # the shards of one front end share a run, which their pods would each create
            pod.mlflow.ask(lambda runs: [runs.ensure(run) for job in jobs for run in job.runs])
        return [_item(n, job.label) for n, job in enumerate(jobs) if not workflow.store.find(job.step.name, job.key)]


def download(store_uri: str, run_id: str, item: str) -> None:
    with _pod(store_uri, run_id) as pod:
        pod.execute(pod.workflow.download(list(pod.workflow.study.datasets)[_number(item)]))


def extract(store_uri: str, run_id: str, item: str) -> None:
    with _pod(store_uri, run_id) as pod:
        pod.execute(pod.workflow.extracts()[_number(item)])


def train(store_uri: str, run_id: str, item: str, gpus: str) -> None:
    os.environ["SEDLAB_GPUS"] = gpus
    with _pod(store_uri, run_id) as pod:
        pod.execute(pod.workflow.train(pod.cells(item)[0]))


def postprocess(store_uri: str, run_id: str, item: str) -> None:
    with _pod(store_uri, run_id) as pod:
        for cell in pod.cells(item):
            pod.execute(pod.workflow.postprocess(cell))


def evaluate(store_uri: str, run_id: str, item: str) -> None:
    with _pod(store_uri, run_id) as pod:
        for cell in pod.cells(item):
            pod.execute(pod.workflow.evaluate(cell))


def report(store_uri: str, run_id: str, tables: str, page: str, files: str) -> dict[str, float]:
    """Write the Markdown, the page, and a folder with all that `--out` would get. It runs after failures too."""
    with _pod(store_uri, run_id) as pod:
        figures = {}
        for job, output in pod.workflow.committed():
            if pod.mlflow:  # jobs that needed no pod belong there too
                pod.mlflow.finished(job, output, True)
            if job.step is EVALUATE and "psds1" in output.outcome.metrics:
                figures[f"PSDS1 {job.label}"] = output.outcome.metrics["psds1"]
        print(publish(pod.workflow, pod.tracker, pod.mlflow, OutFolder(Path(files), overwrite=True)))
        if pod.mlflow:  # a pod that was killed could not end its run
            pod.mlflow.ask(lambda runs: runs.end_unfinished(pod.workflow.study_run, "FAILED"))
        Path(tables).write_bytes(pod.mlflow_link().encode() + Path(files, MARKDOWN).read_bytes())
        Path(page).write_bytes(Path(files, PAGE).read_bytes())
        return figures
