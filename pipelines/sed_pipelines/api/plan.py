"""What a study would do."""

import math
import os
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from sed_components.stores import open_store
from sed_components.stores.base import Store
from sed_core.base.plugins import imports_undone
from sed_core.corpus.names import is_audio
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
from sed_pipelines.runners.kubeflow.batches import Batching
from sed_pipelines.study.estimates import disk_bytes, downloads, youtube_hours
from sed_pipelines.study.planner import plan_study
from sed_pipelines.study.settings import Cell, Study

if TYPE_CHECKING:
    from pandas import DataFrame

_CACHED, _TRAINED = "cached", "trained, to score"


@dataclass(frozen=True)
class Plan:
    study: Study = field(repr=False)
    trainings: int
    cached: int
    downloads: list[str]
    disk_bytes: dict[str, int]
    # The most that a Kubeflow run takes, with KFP's drivers.
    pods: int
    # By data set, for those that need YouTube.
    youtube_hours: dict[str, int]
    rows: list[dict[str, Any]] = field(repr=False)

    @property
    def to_train(self) -> int:
        return self.trainings - self.cached

    @property
    def tables_without_youtube(self) -> list[str]:
        return [name for name, table in self.study.tables.items() if not self.youtube_hours.keys() & table.datasets]

    @property
    def cells(self) -> "DataFrame":
        """The columns dataset, arm, seed, state, and training_of: the arm whose training it shares."""
        from pandas import DataFrame

        return DataFrame(self.rows)


@imports_undone()
def plan(
    study: StudyOption,
    data: DataOption = (),
    *,
    seeds: SeedsOption = None,
    only: Names = (),
    overrides: Overrides = (),
    store: Place | None = None,
) -> Plan:
    """Show what a study would train, and what is cached. Nothing is written.

    Args:
        study, data, seeds, only, overrides, store: As for `run`.

    Returns:
        `cells`, a DataFrame with each arm and seed's state; the counts `trainings`, `cached` and `to_train`;
        `downloads` and `youtube_hours`; a rough `disk_bytes` by kind; and the most `pods` on Kubeflow.

    Raises:
        InputError: The study or an option is wrong.

    Example:
        >>> sedlab.plan("quick", data="kitchen", seeds=[42, 43]).to_train
        8
    """
    planned = plan_study(request_of(study, data, seeds, only, overrides))
    (states, stored), trainings = _survey(planned, open_store(store_uri(store))), planned.trainings()
    wanted = {name: downloads(source) for name, source in planned.datasets.items() if name not in stored}
    owner = {cell: cells[0].arm for cells in trainings for cell in cells}
    return Plan(
        planned,
        len(trainings),
        sum(states[cells[0]] in (_CACHED, _TRAINED) for cells in trainings),
        [f"{name}: {what}" for name, items in wanted.items() for what, _ in items],
        disk_bytes(planned, {name: _clips_in(source.path) for name, source in planned.datasets.items()}),
        Batching(planned).most_pods,
        {name: math.ceil(hours) for name in wanted if (hours := youtube_hours(planned.datasets[name]))},
        [vars(cell) | {"state": states[cell], "training_of": owner[cell]} for cell in planned.cells],
    )


def _survey(study: Study, store: Store) -> tuple[dict[Cell, str], set[str]]:
    """Each cell's state, and the data sets that the store has."""
    given = {name: source for name, source in study.datasets.items() if source.is_given}
    states = {cell: "to train" if cell.dataset in given else "needs --data" for cell in study.cells}
    if not (given and store.exists()):
        return states, set()
    known = replace(study, datasets=given, grid={name: study.grid[name] for name in given})
    graph = StudyGraph(known.pinned(store.scratch), store)
    for cell in known.cells:
        if graph.has(graph.train(cell)):
            states[cell] = _CACHED if graph.has(graph.evaluate(cell)) else _TRAINED
    return states, {name for name in given if graph.has(graph.ingest(name))}


def _clips_in(folder: str | None) -> int:
    """0 for a corpus on S3 or not given, which the estimate then leaves out."""
    return sum(is_audio(name) for *_, names in os.walk(folder, followlinks=True) for name in names) if folder else 0
