"""Steps and jobs. Both are inert data; `execute` runs them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from sed_components.source_digest import source_digest
from sed_components.stores.base import Outcome, Output
from sed_components.stores.checkpoints import Checkpoints
from sed_core.base.settings import Settings, fingerprint


@dataclass(frozen=True)
class Context:
    """What a running step gets: a folder for each input, and an empty one to fill."""

    inputs: Mapping[str, Path]
    out: Path
    scratch: Path
    # (done, total, curve values)
    progress: Callable[[int, int, dict[str, float]], None]
    note: Callable[[str], None]
    checkpoints: Checkpoints


@dataclass(frozen=True)
class Step:
    """A cheap step's key follows the source that it runs.

    A dear one has a `version` instead. Raise it whenever the same config and inputs would give another result.
    """

    name: str
    run: Callable[[Any, Context], Outcome]
    version: int | None = None
    # Files, by prefix, that go to MLflow.
    artifacts: tuple[str, ...] = ()
    # Whether its MLflow run has no later step.
    ends_run: bool = True
    # Whether a damaged output is made again unasked. That suits a cheap step that repeats its bytes.
    is_rebuilt: bool = False
    uses_device: bool = False

    @property
    def identity(self) -> int | str:
        return self.version or source_digest(self.run.__module__)


@dataclass(frozen=True)
class Input:
    """The files of an output that a job reads. Only their content enters its key."""

    output: Output
    names: tuple[str, ...]
    made_by: "Job | None" = None
    # False for files that only say where the real input lies.
    in_key: bool = True


@dataclass(frozen=True)
class Run:
    """An MLflow run. Jobs that name the same `identity` log to the same run, from any process."""

    experiment: str
    identity: str
    name: str
    params: Mapping[str, object] = field(default_factory=dict)
    tags: Mapping[str, str] = field(default_factory=dict)
    parent: "Run | None" = None


@dataclass(frozen=True)
class Job:
    """`label` is for people. `part` tells apart the jobs of one step that share a run."""

    step: Step
    config: Settings
    inputs: Mapping[str, Input]
    label: str
    runs: tuple[Run, ...] = ()
    part: str = ""

    @cached_property
    def key(self) -> str:
        keyed = {name: given for name, given in self.inputs.items() if given.in_key}
        content = {name: [given.output.files[file] for file in given.names] for name, given in keyed.items()}
        return fingerprint({"step": self.step.name, "code": self.step.identity, "config": self.config, "in": content})

    @property
    def title(self) -> str:
        return f"{self.step.name} {self.label}"
