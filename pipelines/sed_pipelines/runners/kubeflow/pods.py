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
from sed_components.steps.evaluate import EVALUATE
from sed_components.steps.extract import EXTRACT
from sed_components.steps.files import MARKDOWN, PAGE
from sed_components.stores import open_store
from sed_components.stores.base import Outcome, Store
from sed_components.tracking.console import ConsoleTracker
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import Relay, Tracker
from sed_core.base import formats, plugins
from sed_core.base.errors import InputError, JobError
from sed_core.base.parsing import parse
from sed_core.base.settings import fingerprint
from sed_pipelines.graph.graph import Node
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.results.out_folder import STUDY_RECORD, OutFolder
from sed_pipelines.results.publishing import publish, write_study
from sed_pipelines.runners.interrupts import interrupt_promptly
from sed_pipelines.study.planner import Request, plan_study
from sed_pipelines.study.settings import Study

# The plan's folder for the user's files.
_CODE = "code"


@dataclass(frozen=True)
class _Pod:
    graph: StudyGraph
    tracker: Tracker
    mlflow: MlflowTracker | None

    def items(self, stage: str) -> list[tuple[str, list[Node]]]:
        """A stage's work, as the label and the goals of each of its pods."""
        graph = self.graph
        if stage == "download":
            return [(name, [graph.split(name)]) for name in graph.study.datasets]
        if stage == "extract":
            return [(graph.definition(node).label, [node]) for node in graph.walk(graph.goals) if node.step is EXTRACT]
        goal = graph.predict if stage == "train" else graph.evaluate
        return [(cells[0].label, list(map(goal, cells))) for cells in graph.study.trainings()]

    def make(self, node: Node) -> None:
        """With whatever it needs that the store lacks."""
        while not self.graph.is_done(node):
            first = next(each for each in self.graph.walk([node]) if not self.graph.is_done(each))
            execute(self.graph.job(first), self.graph.store, self.tracker)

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
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, JobError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGTERM)


def _stored_graph(store: Store, run_id: str) -> StudyGraph:
    if (output := store.find("plan", fingerprint(run_id))) is None:
        raise JobError(f"{store.uri} has no plan for this run. See the plan step; a folder must be on a shared volume.")
    record = formats.read_json((folder := store.fetch(output, output.files)) / STUDY_RECORD, "plan")
    for code in folder.glob(f"{_CODE}/*"):
        plugins.provide(plugins.read_code(code))
    return StudyGraph(parse(Study, record["study"], "the plan"), store)


@contextmanager
def _pod(store_uri: str, run_id: str, tracked: bool = True) -> Iterator[_Pod]:
    """Without a tracking server nothing is logged, since a pod's own database would vanish with it."""
    interrupt_promptly()
    with _plain_errors(), ConsoleTracker() as console:
        graph = _stored_graph(open_store(store_uri), run_id)
        if not (tracked and os.environ.get("MLFLOW_TRACKING_URI")):
            yield _Pod(graph, console, None)
            return
        with closing(MlflowTracker(graph.store, console.say)) as mlflow:
            yield _Pod(graph, Relay.to(console, mlflow), mlflow)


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
        planned.require_runnable()
        store.prepare()
        if os.environ.get("MLFLOW_TRACKING_URI"):
            with closing(MlflowTracker(store, lambda text: print(text, file=sys.stderr))) as mlflow:
                mlflow.require_access()
        with store.stage("plan") as folder:
            write_study(folder / STUDY_RECORD, planned.pinned(store.scratch), store, [])
            for digest in plugins.own_code_digests(planned):
                plugins.write_code(folder / _CODE / digest, plugins.provided(digest))
            store.commit("plan", fingerprint(run_id), folder, Outcome())
    with _pod(store_uri, run_id) as pod:
        if pod.mlflow:
            ui = os.environ.get("SEDLAB_KFP_URL", "").rstrip("/")
            tags = {"sedlab.kfp_run_id": run_id} | ({"sedlab.kfp_run": f"{ui}/#/runs/details/{run_id}"} if ui else {})
            pod.mlflow.ask(lambda runs: runs.begin(pod.graph.runs.parent, tags))
        sizes = f"{len(planned.datasets)} data sets, {len(planned.arms)} arms and {len(planned.seed_values)} seeds"
        return f"{pod.mlflow_link()}The study has {sizes}: {len(planned.trainings())} trainings.\n"


def pending(store_uri: str, run_id: str, stage: str) -> list[str]:
    """What a stage has left to do: "download", "extract", "train", or "score" for finished trainings."""
    with _pod(store_uri, run_id, tracked=stage == "extract") as pod:
        graph, items = pod.graph, pod.items(stage)
        if pod.mlflow:  # the shards of one front end share a run, which their pods would each create
            jobs = [graph.job(node) for _, nodes in items for node in nodes]
            pod.mlflow.ask(lambda runs: [runs.ensure(run) for job in jobs for run in job.runs])
        left = {number for number, (_, nodes) in enumerate(items) if not all(map(graph.has, nodes))}
        if stage == "extract":  # a user's front end that fails must cost only its own trainings, so those extract it
            left -= {n for n, (_, nodes) in enumerate(items) if any(plugins.plugins_in(graph.job(nodes[0]).config))}
        if stage == "score":  # the others are scored after their training
            left -= {number for number, (_, nodes) in enumerate(pod.items("train")) if not graph.has(nodes[0])}
        return [_item(number, items[number][0]) for number in sorted(left)]


def make(store_uri: str, run_id: str, stage: str, item: str, gpus: str = "0") -> None:
    os.environ["SEDLAB_GPUS"] = gpus
    with _pod(store_uri, run_id) as pod:
        for node in pod.items(stage)[_number(item)][1]:
            pod.make(node)


def report(store_uri: str, run_id: str, tables: str, page: str, files: str) -> dict[str, float]:
    """Write the Markdown, the page, and a folder with all that `--out` would get. It runs after failures too."""
    with _pod(store_uri, run_id) as pod:
        figures = {}
        for node in pod.graph.committed():
            job, output = pod.graph.job(node), pod.graph.output(node)
            if pod.mlflow:  # jobs that needed no pod belong there too
                pod.mlflow.finished(job, output, True)
            if job.step is EVALUATE and "psds1" in output.outcome.metrics:
                figures[f"PSDS1 {job.label}"] = output.outcome.metrics["psds1"]
        print(publish(pod.graph, pod.tracker, pod.mlflow, OutFolder(Path(files), overwrite=True)))
        if pod.mlflow:  # a pod that was killed could not end its run
            pod.mlflow.ask(lambda runs: runs.end_unfinished(pod.graph.runs.parent, "FAILED"))
        Path(tables).write_bytes(pod.mlflow_link().encode() + Path(files, MARKDOWN).read_bytes())
        Path(page).write_bytes(Path(files, PAGE).read_bytes())
        return figures
