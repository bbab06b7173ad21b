"""What a store of step outputs offers."""

import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from sed_core import formats
from sed_core.errors import JobError
from sed_core.formats import sha256_of
from sed_core.settings import fingerprint

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Outcome:
    """What a step says of its output. `facts` serve later steps; the rest is for people."""

    facts: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    provenance: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Output:
    """A committed output, as its manifest describes it. `files` has each file's SHA-256."""

    step: str
    key: str
    files: dict[str, str]
    outcome: Outcome
    # Where the files lie, relative to the manifest.
    prefix: str = ""

    @cached_property
    def digest(self) -> str:
        return fingerprint(self.files)

    def named(self, *prefixes: str) -> tuple[str, ...]:
        return tuple(sorted(name for name in self.files if name.startswith(prefixes)))

    def encode(self) -> str:
        return formats.encode("manifest", asdict(self))

    @classmethod
    def decode(cls, text: bytes, origin: object) -> "Output":
        content = formats.decode("manifest", text, origin)
        return cls(outcome=Outcome(**content.pop("outcome")), **content)


def intact(output: Output, folder: Path, name: str) -> bool:
    return (folder / name).is_file() and sha256_of(folder / name) == output.files[name]


def hash_folder(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): sha256_of(path) for path in sorted(folder.rglob("*")) if path.is_file()
    }


class Store(ABC):
    """Outputs by step and key. An output exists once its manifest does, and the first writer wins."""

    uri: str
    # A folder on this machine, for work in progress and for what can be made again.
    scratch: Path

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def prepare(self) -> None:
        """Make the store if it is new. Raises InputError if it cannot be written to."""

    @abstractmethod
    def find(self, step: str, key: str) -> Output | None: ...

    @abstractmethod
    def commit(self, step: str, key: str, folder: Path, outcome: Outcome) -> Output:
        """Take over a folder from `stage`. Returns the output that the store holds afterwards."""

    @abstractmethod
    def fetch(self, output: Output, names: Iterable[str]) -> Path:
        """A local folder that holds at least these files of the output, with their hashes verified."""

    @abstractmethod
    def locate(self, output: Output) -> str:
        """The path or URI of the output's files."""

    @contextmanager
    def stage(self, step: str) -> Iterator[Path]:
        """An empty folder to fill and commit."""
        (self.scratch / "staging").mkdir(parents=True, exist_ok=True)
        attempt = Path(tempfile.mkdtemp(prefix=f"{step}-", dir=self.scratch / "staging"))
        try:
            # Made inside, since mkdtemp's own folder is closed to the other users of a shared store.
            (attempt / "output").mkdir()
            yield attempt / "output"
        finally:
            shutil.rmtree(attempt, ignore_errors=True)

    def damaged(self, output: Output, name: str) -> JobError:
        home = f"{self.uri}/{output.step}/{output.key}"
        return JobError(f"{self.locate(output)}/{name} is missing or altered. Delete {home} to have it made again.")
