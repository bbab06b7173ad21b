"""Which of the graph's nodes a stage makes."""

from dataclasses import dataclass

from sed_components.steps.extract import EXTRACT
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
            return [(name, [graph.split(name)]) for name in self.datasets]
        if self.name == "extract":
            return [(graph.definition(node).label, [node]) for node in self._shards()]
        if self.name == "prepare":
            return [(name, [graph.split(name), *Stage(graph, "", [name])._shards()]) for name in self.datasets]
        goal = graph.predict if self.name in TRAINING_STAGES else graph.evaluate
        return [(cells[0].label, list(dict.fromkeys(map(goal, cells)))) for cells in self._trainings]

    def _shards(self) -> list[Node]:
        trainings = (self.graph.predict(cells[0]) for cells in self._trainings)
        return [node for node in self.graph.walk(trainings) if node.step is EXTRACT]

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
            earlier = {*self.graph.needs(training := self.graph.train(cell)), *self.graph.needs(goal)} - {training}
        except UnfitError:  # the stage that extracts has said why
            return False
        # A GPU must not wait for downloads or shards.
        return all(map(self.graph.has, earlier))
