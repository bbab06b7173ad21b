"""Which of the graph's nodes a stage makes."""

from dataclasses import dataclass

from sed_pipelines.graph.graph import Node
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.runners.kubeflow.batches import TRAINING_STAGES
from sed_pipelines.study.fitting import UnfitError
from sed_pipelines.study.settings import Cell


@dataclass(frozen=True)
class Stage:
    graph: StudyGraph
    name: str
    datasets: list[str]

    @property
    def _trainings(self) -> list[list[Cell]]:
        return [cells for cells in self.graph.study.trainings() if cells[0].dataset in self.datasets]

    def items(self) -> list[tuple[str, list[Node]]]:
        """Its pieces of work, each as a label and its goals. They are the same in each of its pods."""
        graph = self.graph
        if self.name == "download":
            return [(name, graph.readings(name)) for name in self.datasets]
        if self.name == "extract":
            return [(graph.definition(node).label, [node]) for node in self._shards()]
        if self.name == "prepare":
            return [(name, self._preparations(name)) for name in self.datasets]
        goal = graph.predict if self.name in TRAINING_STAGES else graph.evaluate
        return [(cells[0].label, list(dict.fromkeys(map(goal, cells)))) for cells in self._trainings]

    def is_read(self, dataset: str) -> bool:
        return all(map(self.graph.has, self.graph.readings(dataset)))

    def _shards(self) -> list[Node]:
        read = set(filter(self.is_read, self.datasets))
        cells = (cells[0] for cells in self._trainings if cells[0].dataset in read)
        return list(dict.fromkeys(node for cell in cells for node in self.graph.shards(cell)))

    def _preparations(self, dataset: str) -> list[Node]:
        """Trials are short whatever the budget, and here they run once for all seeds."""
        trials = self.graph.arms.trials(dataset) if self.is_read(dataset) else []
        return [*self.graph.readings(dataset), *Stage(self.graph, "", [dataset])._shards(), *trials]

    def pending(self) -> list[int]:
        """The items that are left, and for which the earlier stages have done their part."""
        return [
            number
            for number, (_, goals) in enumerate(self.items())
            if not all(map(self.graph.has, goals)) and self._is_ready(goals[0])
        ]

    def _is_ready(self, goal: Node) -> bool:
        if not isinstance(cell := goal.of, Cell):
            return True
        if self.name not in TRAINING_STAGES:
            return self.graph.has(self.graph.predict(cell))
        try:
            # A GPU must not wait for downloads or shards.
            return self.is_read(cell.dataset) and all(map(self.graph.has, self.graph.shards(cell)))
        except UnfitError:  # the stage that extracts has said why
            return False
