"""Jobs that name their inputs as references to other jobs. The order of the work follows from those."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sed_components.job import Input, Job, Run, Step
from sed_components.stores.base import Output, Store
from sed_core.base.errors import JobError
from sed_core.base.settings import Settings


class Node(NamedTuple):
    """A step, and what it is done for: a data set's name, a shard or a cell."""

    step: Step
    of: Hashable


class Reference:
    """The files of a node's output whose names start with one of `prefixes`."""

    def __init__(self, node: Node, *prefixes: str, in_key: bool = True) -> None:
        self.node, self.prefixes, self.in_key = node, prefixes, in_key


@dataclass(frozen=True)
class Definition:
    """A job whose inputs need not exist yet."""

    config: Settings
    label: str
    runs: tuple[Run, ...]
    inputs: Mapping[str, Reference] = field(default_factory=dict)
    part: str = ""


class NotReadyError(JobError):
    def __init__(self, label: str, *nodes: Node) -> None:
        super().__init__(f"{nodes[0].step.name} {label} has not finished")
        self.nodes = nodes


class Graph:
    """A job's settings may depend on what an earlier job found, so the graph unfolds as the store fills."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._definitions: dict[Node, Definition] = {}
        self._jobs: dict[Node, Job] = {}
        self._outputs: dict[str, Output] = {}

    def define(self, node: Node) -> Definition:
        """It may ask for other nodes' `output`."""
        raise NotImplementedError

    def definition(self, node: Node) -> Definition:
        if node not in self._definitions:
            self._definitions[node] = self.define(node)
        return self._definitions[node]

    def needs(self, node: Node) -> list[Node]:
        """The nodes that come before it, as far as they are known yet."""
        try:
            return list(dict.fromkeys(reference.node for reference in self.definition(node).inputs.values()))
        except NotReadyError as error:
            return list(error.nodes)

    def job(self, node: Node) -> Job:
        """Raises NotReadyError unless the store holds its inputs."""
        if node not in self._jobs:
            own = self.definition(node)
            inputs = {name: self.input(reference) for name, reference in own.inputs.items()}
            self._jobs[node] = Job(node.step, own.config, inputs, own.label, own.runs, own.part)
        return self._jobs[node]

    def input(self, reference: Reference) -> Input:
        output, maker = self.output(reference.node), self.job(reference.node)
        return Input(
            output, output.named(*reference.prefixes), maker if maker.step.is_rebuilt else None, reference.in_key
        )

    def output(self, node: Node) -> Output:
        """Raises NotReadyError unless the node's job is committed."""
        if (job := self.job(node)).key not in self._outputs:
            if (found := self.store.find(job.step.name, job.key)) is None:
                raise NotReadyError(job.label, node)
            self._outputs[job.key] = found
        return self._outputs[job.key]

    def outputs(self, nodes: Sequence[Node]) -> list[Output]:
        """Its NotReadyError names all that are missing, so that they can run side by side."""
        if missing := [node for node in nodes if not self.is_done(node)]:
            raise NotReadyError(self.definition(missing[0]).label, *missing)
        return list(map(self.output, nodes))

    def is_done(self, node: Node) -> bool:
        try:
            return bool(self.output(node))
        except NotReadyError:
            return False

    def walk(self, goals: Iterable[Node]) -> Iterator[Node]:
        """The goals and all that is known to come before them, each after what it needs."""
        seen = set[Node]()

        def visit(node: Node) -> Iterator[Node]:
            if node not in seen:
                seen.add(node)
                for earlier in self.needs(node):
                    yield from visit(earlier)
                yield node

        return (node for goal in goals for node in visit(goal))
