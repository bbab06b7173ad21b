"""Running a study on this machine."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sed_components.steps.files import PAGE
from sed_components.stores import open_store
from sed_components.tracking.console import ConsoleTracker
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import Relay
from sed_core.base.errors import JobError
from sed_core.base.plugins import imports_undone
from sed_core.base.text import unguarded
from sed_pipelines.api.options import (
    DataOption,
    Names,
    Overrides,
    Place,
    SeedsOption,
    StudyOption,
    request_of,
    store_uri,
)
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.results.out_folder import DEFAULT_OUT, RUNS, OutFolder
from sed_pipelines.results.publishing import publish
from sed_pipelines.runners.local import LocalRunner
from sed_pipelines.study.planner import plan_study

if TYPE_CHECKING:
    from pandas import DataFrame

_TEXT_COLUMNS = ("dataset", "arm", "split", "metric", "class", "model", "mlflow_run_id")


@dataclass(frozen=True)
class StudyResults:
    """What a run left in its folder `out`. `report` is the tables as text."""

    out: Path
    report: str = field(repr=False)
    # The study's view below MLflow's address, which only a tracking server has.
    mlflow_address: str | None
    mlflow_view: str | None
    # As they were when the run ended, since a later run may fill the folder again.
    _tables: dict[str, bytes] = field(repr=False)

    @property
    def page(self) -> Path:
        return (self.out / PAGE).resolve()

    @cached_property
    def results(self) -> "DataFrame":
        """The rows and columns of results.csv."""
        return self._frame("results.csv")

    @cached_property
    def runs(self) -> "DataFrame":
        """The rows and columns of runs.csv. `sedlab.load` takes a `model`."""
        return self._frame(RUNS)

    def _frame(self, name: str) -> "DataFrame":
        from io import BytesIO

        import pandas

        texts = dict.fromkeys(_TEXT_COLUMNS, unguarded)
        return pandas.read_csv(BytesIO(self._tables[name]), converters=texts, float_precision="round_trip")


class IncompleteStudyError(JobError):
    """Some arms failed. `found` has the results of the others."""

    def __init__(self, message: str, found: StudyResults) -> None:
        super().__init__(message)
        self.found = found


@imports_undone()
def run(
    study: StudyOption,
    data: DataOption = (),
    *,
    seeds: SeedsOption = None,
    only: Names = (),
    overrides: Overrides = (),
    store: Place | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    overwrite: bool = False,
) -> StudyResults:
    """Run a study here. What the store already has is not done again. Progress goes to standard error.

    Args:
        study: A built-in study's name, a YAML file, or the same content as a dict.
        data: A folder of audio with labels, or s3://…; a list of them; or a dict by data set name.
        seeds: How many from 0 on, or a list of them. By default, the study's.
        only: Only these arms, tables or data sets.
        overrides: Settings by dotted key, for all arms or as "ARM:KEY" for one.
        store: A folder or s3://… for the jobs' outputs. By default SEDLAB_STORE, or else ./sedlab-store.
        out: Where the tables and the report go. By default sedlab-out/STUDY.
        jobs: Trainings at once. By default, as many as the cores allow.
        overwrite: Also replace files in `out` that sedlab did not write.

    Returns:
        `results` and `runs` as DataFrames, with the columns of results.csv and runs.csv; `report` as text; and `page`.

    Raises:
        InputError: The study, an option or the corpus is wrong.
        JobError: A job failed. If it cost only some arms, the error's `found` has the results of the others.

    Example:
        >>> found = sedlab.run("quick", data="kitchen", only=["crnn"], seeds=1, overrides={"train.steps": 200})
        >>> found.results
    """
    planned = plan_study(request_of(study, data, seeds, only, overrides))
    planned.require_runnable()
    (opened := open_store(store_uri(store))).prepare()
    (folder := OutFolder(Path(out or DEFAULT_OUT / planned.name).expanduser(), overwrite)).prepare(planned)
    with ConsoleTracker() as console, closing(MlflowTracker(opened, console.say)) as mlflow:
        mlflow.require_access()
        graph, tracker = StudyGraph(planned.pinned(opened.scratch), opened), Relay.to(console, mlflow)
        runner = LocalRunner(graph, tracker, jobs)
        try:
            for dataset in planned.datasets:
                runner.make(graph.readings(dataset))
                for note in graph.notes(dataset):
                    console.say(f"Note: {note}")
            runner.make([*(node for dataset in planned.datasets for node in graph.arms.trials(dataset)), *graph.goals])
            report = publish(graph, tracker, mlflow, folder)
        except BaseException as error:
            status = "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED"
            mlflow.ask(lambda runs: runs.end_unfinished(graph.runs.parent, status))
            raise
        view = mlflow.ask(lambda runs: runs.view_path(graph.runs.parent))
    tables = {name: (folder.path / name).read_bytes() for name in ("results.csv", RUNS)}
    found = StudyResults(folder.path, report, mlflow.backend.address, view, tables)
    failures = {cell: runner.failures.get(graph.evaluate(cell)) for cell in planned.cells}
    if lines := [f"{cell.label} failed: {reason}" for cell, reason in failures.items() if reason is not None]:
        raise IncompleteStudyError("\n".join(lines), found)
    return found
