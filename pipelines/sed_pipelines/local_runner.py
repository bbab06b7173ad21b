"""Running a study on this machine."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from sed_components.execute import execute
from sed_components.job import Job
from sed_components.tracking.tracker import Tracker
from sed_core.errors import JobError
from sed_core.machine import usable_cores
from sed_pipelines.isolation import Workers
from sed_pipelines.study import Cell
from sed_pipelines.workflow import Workflow


def side_by_side(workflow: Workflow) -> int:
    """How many trainings run at once. It does not depend on what is left to do, so neither do the weights."""
    cores = usable_cores()
    return max(1, min(cores // max(arm.train.threads or cores for arm in workflow.study.arms.values()), 8))


def run_cells(workflow: Workflow, tracker: Tracker, at_once: int | None = None) -> dict[Cell, str]:
    """Train, postprocess and evaluate every cell. Returns why each failed one failed."""
    run = partial(execute, store=workflow.store, tracker=tracker)
    workers, failures = Workers(workflow.store, tracker), {}
    trainings: dict[str, list[tuple[Job, list[Cell]]]] = {}
    for cells in workflow.study.trainings():
        job = workflow.train(cells[0])
        trainings.setdefault(job.key, []).append((job, cells))

    def train(alike: list[tuple[Job, list[Cell]]]) -> None:
        # Arms or data sets that differ only in name have one key: the first trains, the rest are cached.
        for job, _ in alike:
            workers.execute(job)

    with ThreadPoolExecutor(at_once or side_by_side(workflow)) as pool:
        try:
            pending = {pool.submit(train, alike): alike for alike in trainings.values()}
            for future in as_completed(pending):
                for cell in (cell for _, cells in pending[future] for cell in cells):
                    try:
                        future.result()
                        run(workflow.postprocess(cell))
                        run(workflow.evaluate(cell))
                    except JobError as error:
                        failures[cell] = str(error)
        except BaseException:
            workers.stop()
            pool.shutdown(cancel_futures=True)
            raise
    return failures
