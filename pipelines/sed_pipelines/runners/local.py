"""Walking a study's graph on this machine."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import count

from sed_components.execute import execute, stored_output
from sed_components.steps.train import TRAIN
from sed_components.tracking.tracker import Tracker
from sed_core.base.errors import JobError
from sed_core.base.machine import usable_cores
from sed_core.base.plugins import plugins_in
from sed_pipelines.graph.graph import Node
from sed_pipelines.graph.jobs import STEPS, StudyGraph
from sed_pipelines.runners.workers import Workers
from sed_pipelines.study.settings import Cell, Study


def side_by_side(study: Study) -> int:
    """How many trainings run at once. It does not depend on what is left to do, so neither do the weights."""
    cores = usable_cores()
    return max(1, min(cores // max(arm.train.threads or cores for arm in study.arms.values()), 8))


class LocalRunner:
    """Jobs that use the device or a user's code run in processes of their own, and the others in this one."""

    def __init__(
        self, graph: StudyGraph, tracker: Tracker, at_once: int | None = None, logs_cached: bool = True
    ) -> None:
        """Without `logs_cached`, the tracker hears nothing of jobs that the store has."""
        self._logs_cached = logs_cached
        self._graph, self._tracker, self._slots = graph, tracker, at_once or side_by_side(graph.study)
        self._seen, self._done, self._order = set[Node](), set[Node](), count()
        self._waiting_for: dict[Node, list[Node]] = defaultdict(list)
        # Heaps of the nodes whose inputs are there.
        self._here: list[tuple[int, int, Node]] = []
        self._apart: list[tuple[int, int, int, Node]] = []
        self._running: dict[Future[None], Node] = {}
        # Arms or data sets that differ only in name have one key: the first is run, and the others are then cached.
        self._maker_of: dict[str, Node] = {}
        self.failures: dict[Node, str] = {}

    def make(self, goals: Iterable[Node]) -> None:
        """A failed job costs only the goals that need it, which are then in `failures`."""
        workers = Workers(self._graph.store, self._tracker)
        with ThreadPoolExecutor(self._slots) as pool:
            try:
                for goal in goals:
                    self._require(goal)
                while self._here or self._apart or self._running:
                    # No training starts before the audio has been read, which may yet be refused.
                    is_prepared = not self._here or self._here[0][0] > STEPS.index(TRAIN)
                    while is_prepared and self._apart and len(self._running) < self._slots:
                        node = heapq.heappop(self._apart)[-1]
                        self._running[pool.submit(workers.execute, self._graph.job(node))] = node
                    if self._here:
                        self._run_here(heapq.heappop(self._here)[-1])
                    for future in wait(self._running, 0 if self._here else None, FIRST_COMPLETED).done:
                        self._collect(future)
            except BaseException:
                workers.stop()
                pool.shutdown(cancel_futures=True)
                raise
            finally:
                workers.close()

    def _require(self, node: Node) -> None:
        if node not in self._seen:
            self._seen.add(node)
            if self._logs_cached or not self._graph.has(node):
                self._consider(node)
            else:
                self._done.add(node)

    def _consider(self, node: Node) -> None:
        for earlier in (needs := self._graph.needs(node)):
            self._require(earlier)
        if failed := [each for each in needs if each in self.failures]:
            self._end(node, self.failures[failed[0]])
        elif unmet := [each for each in needs if each not in self._done]:
            self._waiting_for[unmet[-1]].append(node)
        else:
            self._enqueue(node)

    def _enqueue(self, node: Node) -> None:
        job, rank = self._graph.job(node), STEPS.index(node.step)
        if not (job.step.uses_device or any(plugins_in(job.config))) or stored_output(job, self._graph.store):
            heapq.heappush(self._here, (rank, next(self._order), node))
        elif (maker := self._maker_of.setdefault(job.key, node)) in self.failures:
            self._end(node, self.failures[maker])
        elif maker != node and maker not in self._done:
            self._waiting_for[maker].append(node)
        else:
            # A prediction goes before the trainings that wait, which keep their order of seeds.
            heapq.heappush(self._apart, (-rank, self._graph.position(node), next(self._order), node))

    def _run_here(self, node: Node) -> None:
        try:
            execute(self._graph.job(node), self._graph.store, self._tracker)
        except JobError as error:
            if not isinstance(node.of, Cell):  # every cell would fail for it
                raise
            self._end(node, str(error))
        else:
            self._end(node)

    def _collect(self, future: Future[None]) -> None:
        node, error = self._running.pop(future), future.exception()
        if error and not isinstance(error, JobError):
            raise error
        self._end(node, str(error) if error else None)

    def _end(self, node: Node, failure: str | None = None) -> None:
        if failure is None:
            self._done.add(node)
        else:
            self.failures[node] = failure
        for later in self._waiting_for.pop(node, ()):
            self._consider(later)
