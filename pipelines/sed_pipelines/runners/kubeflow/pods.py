"""What each pod of the pipeline does."""

import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_fixed

from sed_components.job import Job
from sed_components.steps.evaluate import EVALUATE
from sed_components.steps.files import MARKDOWN, PAGE
from sed_components.stores import open_store
from sed_components.stores.base import Output
from sed_components.tracking.console import ConsoleTracker
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import INTERRUPTED, Relay, Tracker
from sed_core.base.errors import InputError, JobError
from sed_core.base.machine import collect_garbage_rarely
from sed_core.training.config import TrainConfig
from sed_pipelines.graph.graph import Node
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.results.out_folder import OutFolder
from sed_pipelines.results.publishing import publish
from sed_pipelines.runners.interrupts import interrupt_promptly
from sed_pipelines.runners.kubeflow.batches import Batching, shared_out
from sed_pipelines.runners.kubeflow.deployment import SECRET_VARIABLES
from sed_pipelines.runners.kubeflow.stages import Stage
from sed_pipelines.runners.kubeflow.stored_plan import load_plan, save_plan, settled
from sed_pipelines.runners.local import LocalRunner
from sed_pipelines.study.planner import Request, plan_study
from sed_pipelines.study.settings import Arm, Study

# A pre-empted pod has about a second, which may not be enough to save.
_CHECKPOINT_SECONDS = 30
_STALL_SECONDS = 1800
# KFP does not repeat a pod that exits with an error.
_ATTEMPTS, _SECONDS_BETWEEN_ATTEMPTS = 2, 5


class _Running(Tracker):
    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}

    def started(self, job: Job) -> None:
        self.jobs[job.key] = job

    def finished(self, job: Job, output: Output, cached: bool) -> None:
        self.jobs.pop(job.key, None)

    def failed(self, job: Job, reason: str) -> None:
        self.jobs.pop(job.key, None)


@dataclass(frozen=True)
class Pod:
    graph: StudyGraph
    console: ConsoleTracker
    mlflow: MlflowTracker | None

    @property
    def tracker(self) -> Tracker:
        return Relay.to(self.console, *filter(None, [self.mlflow]))

    def stage(self, name: str, group: str) -> Stage:
        return Stage(self.graph, name, Batching(self.graph.study).groups[_number(group)])

    def make(self, goals: list[Node]) -> None:
        """A job that fails costs none of the others."""
        running = _Running()

        def stop(*_: object) -> None:
            # At once, since the pod may be gone before the training has saved.
            for job in list(running.jobs.values()):
                (self.mlflow or Tracker()).failed(job, INTERRUPTED)
            raise KeyboardInterrupt

        signal.signal(signal.SIGTERM, stop)
        (runner := LocalRunner(self.graph, Relay.to(self.tracker, running), 1, logs_cached=False)).make(goals)
        if reasons := dict.fromkeys(runner.failures.values()):
            raise JobError("\n".join(reasons))

    def mlflow_link(self) -> str:
        """A line of Markdown, or nothing."""
        view = self.mlflow and self.mlflow.ask(lambda runs: runs.view_path(self.graph.runs.parent))
        return f"[This study in MLflow]({self.mlflow.backend.address}{view})\n\n" if self.mlflow and view else ""


def _item(number: int, label: str) -> str:
    """A loop's item: its number, and for the UI's sake a label that no template or shell can misread."""
    return f"{number}-{re.sub(r'[^A-Za-z0-9+]+', '-', label)[:60]}"


def _number(item: str) -> int:
    return int(item.partition("-")[0])


@contextmanager
def _as_a_pod() -> Iterator[None]:
    os.environ |= {key: os.environ[name] for key, name in SECRET_VARIABLES.items() if name in os.environ}
    os.environ.setdefault("SEDLAB_STALL_SECONDS", str(_STALL_SECONDS))
    interrupt_promptly()
    collect_garbage_rarely()
    try:
        yield
    except (InputError, JobError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGTERM)


@contextmanager
def open_run(store_uri: str, run_id: str, tracked: bool = True) -> Iterator[Pod]:
    """Without a tracking server nothing is logged, since a pod's own database would vanish with it."""
    with ConsoleTracker() as console:
        graph = load_plan(open_store(store_uri), run_id)
        if not (tracked and os.environ.get("MLFLOW_TRACKING_URI")):
            yield Pod(graph, console, None)
            return
        with closing(MlflowTracker(graph.store, console.say)) as mlflow:
            yield Pod(graph, console, mlflow)


def _words(field: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"{field}: {error}. Separate entries by spaces, and quote one that holds a space.") from error


def _saving_often(study: Study) -> Study:
    def changed(arm: Arm) -> Arm:
        is_default = arm.train.checkpoint_seconds == TrainConfig.checkpoint_seconds
        return replace(arm, train=replace(arm.train, checkpoint_seconds=_CHECKPOINT_SECONDS)) if is_default else arm

    return replace(
        study, grid={data: {name: changed(arm) for name, arm in arms.items()} for data, arms in study.grid.items()}
    )


def plan(store_uri: str, run_id: str, study: str, data: str, seeds: int, only: str, overrides: str, gpus: str) -> str:
    """Check the form and keep the plan. Returns a summary in Markdown."""
    with _as_a_pod():
        if not (gpus.isdecimal() or gpus == "auto"):
            raise InputError(f"gpu_count is {gpus!r}. Give 0, 1 or auto.")
        options = _words("data", data), int(seeds) or None, _words("only", only), _words("overrides", overrides)
        planned, store = plan_study(Request(study, *options)), open_store(store_uri)
        planned.require_runnable()
        store.prepare()
        save_plan(store, run_id, _saving_often(planned))
        with open_run(store_uri, run_id) as pod:
            if pod.mlflow:
                pod.mlflow.require_access()
                ui = os.environ.get("SEDLAB_KFP_URL", "").rstrip("/")
                tags = {"sedlab.kfp_run_id": run_id} | (
                    {"sedlab.kfp_run": f"{ui}/#/runs/details/{run_id}"} if ui else {}
                )
                pod.mlflow.ask(lambda runs: runs.begin(pod.graph.runs.parent, tags))
            sizes = f"{len(planned.datasets)} data sets, {len(planned.arms)} arms and {len(planned.seed_values)} seeds"
            work = f"{len(planned.trainings())} trainings, in at most {Batching(planned).most_pods} pods"
            return f"{pod.mlflow_link()}The study has {sizes}: {work}.\n"


def gpus_of(store_uri: str, run_id: str, asked: str) -> str:
    with _as_a_pod(), open_run(store_uri, run_id, tracked=False) as pod:
        return str(int(not pod.graph.study.is_sized_for_cpus)) if asked == "auto" else asked


def groups(store_uri: str, run_id: str) -> list[str]:
    with _as_a_pod(), open_run(store_uri, run_id, tracked=False) as pod:
        return [_item(number, "+".join(names)) for number, names in enumerate(Batching(pod.graph.study).groups)]


def is_pending(store_uri: str, run_id: str, stage: str, group: str) -> str:
    with _as_a_pod(), open_run(store_uri, run_id, tracked=False) as pod:
        return "yes" if pod.stage(stage, group).pending() else "no"


def pending(store_uri: str, run_id: str, stage: str, group: str) -> list[str]:
    """A stage's batches. There is always one, since KFP shows a loop over nothing as running for ever."""
    with _as_a_pod(), open_run(store_uri, run_id, tracked=stage == "extract") as pod:
        graph, own = pod.graph, pod.stage(stage, group)
        for dataset in filter(own.is_read, own.datasets) if stage == "extract" else ():
            for note in graph.notes(dataset):
                pod.console.say(f"Note: {note}")
        items, batches = own.items(), shared_out(own.pending(), Batching(graph.study).most_batches(stage))
        if pod.mlflow:  # the shards of one front end share a run, which their pods would each create
            shared = {run.identity: run for _, nodes in items for run in graph.job(nodes[0]).runs}
            pod.mlflow.ask(lambda runs: list(map(runs.ensure, shared.values())))
        batches = settled(graph.store, [run_id, stage, group], batches or [[]])
        labels = (f"{len(batch)} from {items[batch[0]][0]}" if batch else "nothing" for batch in batches)
        return [_item(number, label) for number, label in enumerate(labels)]


def make(store_uri: str, run_id: str, stage: str, group: str, item: str, gpus: str = "0") -> None:
    """Without an `item`, all of the stage's work."""
    os.environ["SEDLAB_GPUS"] = gpus
    with _as_a_pod(), open_run(store_uri, run_id) as pod:
        own = pod.stage(stage, group)
        batch = settled(pod.graph.store, [run_id, stage, group], [])[_number(item)] if item else own.pending()

        def attempt() -> None:
            # A data set's shards are known only once it is split.
            while True:
                items = own.items()
                if not (goals := [node for number in batch for node in items[number][1] if not pod.graph.has(node)]):
                    return
                pod.make(goals)

        retry = retry_if_exception_type((JobError, OSError))
        Retrying(
            retry=retry, stop=stop_after_attempt(_ATTEMPTS), wait=wait_fixed(_SECONDS_BETWEEN_ATTEMPTS), reraise=True
        )(attempt)


def _write_report(pod: Pod, tables: str, page: str, files: str) -> None:
    print(publish(pod.graph, pod.tracker, pod.mlflow, OutFolder(Path(files), overwrite=True)))
    Path(tables).write_bytes(pod.mlflow_link().encode() + Path(files, MARKDOWN).read_bytes())
    Path(page).write_bytes(Path(files, PAGE).read_bytes())


def tables_so_far(store_uri: str, run_id: str, tables: str, page: str, files: str) -> None:
    """Without MLflow, where a report would end the study's run."""
    with _as_a_pod(), open_run(store_uri, run_id, tracked=False) as pod:
        _write_report(pod, tables, page, files)


def report(store_uri: str, run_id: str, tables: str, page: str, files: str) -> dict[str, float]:
    """Write the Markdown, the page, and a folder with all that `--out` would get. It runs after failures too."""
    with _as_a_pod(), open_run(store_uri, run_id) as pod:
        unscored, figures = Stage(pod.graph, "score", list(pod.graph.study.datasets)), {}
        with suppress(JobError):  # the report names what is missing
            items = unscored.items()
            pod.make([node for number in unscored.pending() for node in items[number][1]])
        for node in pod.graph.committed():
            job, output = pod.graph.job(node), pod.graph.output(node)
            if pod.mlflow:  # jobs that needed no pod belong there too
                pod.mlflow.finished(job, output, True)
            if job.step is EVALUATE and "psds1" in output.outcome.metrics:
                figures[f"PSDS1 {job.label}"] = output.outcome.metrics["psds1"]
        _write_report(pod, tables, page, files)
        if pod.mlflow:  # a pod that was killed could not end its run
            pod.mlflow.ask(lambda runs: runs.end_unfinished(pod.graph.runs.parent, "FAILED"))
        return figures
