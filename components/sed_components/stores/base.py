"""What a store of step outputs offers."""

import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from sed_core.base import formats
from sed_core.base.errors import JobError
from sed_core.base.formats import sha256_of
from sed_core.base.settings import fingerprint

MANIFEST = "manifest.json"
# An attempt's process holds a lock on this file.
IN_USE = "in-use"


class DamagedOutputError(JobError):
    """A committed file is missing or altered."""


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
        try:
            content = formats.decode("manifest", text, origin)
            return cls(outcome=Outcome(**content.pop("outcome")), **content)
        except (formats.DamagedError, KeyError, TypeError) as error:
            home = str(origin).rpartition("/")[0]
            raise DamagedOutputError(
                f"{origin} is truncated or altered. Delete {home} to have it made again."
            ) from error


class StoredFile(NamedTuple):
    """`name` is below the store's root, and `age` in seconds by the store's own clock."""

    name: str
    size: int
    age: float


def intact(output: Output, folder: Path, name: str) -> bool:
    return (folder / name).is_file() and sha256_of(folder / name) == output.files[name]


def hash_staged(folder: Path) -> dict[str, str]:
    files = {
        path.relative_to(folder).as_posix(): sha256_of(path) for path in sorted(folder.rglob("*")) if path.is_file()
    }
    # The step would have made its folders again, and its output would lack what it wrote before.
    if not (folder.parent / IN_USE).exists():
        raise JobError(f"{folder.parent} was removed while its job ran. Run again.")
    return files


class Store(ABC):
    """Outputs by step and key. An output exists once its manifest does, and the first writer wins."""

    uri: str
    # A folder on this machine, for work in progress and for what can be made again.
    scratch: Path
    # Whether an attempt's files reach their final place before its manifest does.
    uploads_in_place: bool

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

    @abstractmethod
    def listing(self, within: str, unfinished: bool = False) -> list[StoredFile]:
        """The files below a folder such as `a/b/`. With `unfinished`, also those whose transfer never ended."""

    @abstractmethod
    def put(self, name: str, path: Path) -> None:
        """Take over a staged file that belongs to no output. It appears whole or not at all."""

    @abstractmethod
    def get(self, name: str, path: Path) -> bool:
        """Copy such a file to `path`, if it is there."""

    @abstractmethod
    def remove(self, names: Iterable[str], unfinished: bool = False) -> None: ...

    @contextmanager
    def stage(self, step: str) -> Iterator[Path]:
        """An empty folder to fill and commit."""
        (self.scratch / "staging").mkdir(parents=True, exist_ok=True)
        attempt = Path(tempfile.mkdtemp(prefix=f"{step}-", dir=self.scratch / "staging"))
        try:
            with FileLock(attempt / IN_USE):
                # Made inside, since mkdtemp's own folder is closed to the other users of a shared store.
                (attempt / "output").mkdir()
                yield attempt / "output"
        finally:
            shutil.rmtree(attempt, ignore_errors=True)

    def mend(self, output: Output, folder: Path) -> bool:
        """Put a staged copy's files in place of the output's, if they are what its manifest says."""
        if is_same := hash_staged(folder) == output.files:
            for name in output.files:
                self.put("/".join(filter(None, [output.step, output.key, output.prefix, name])), folder / name)
        return is_same

    def discard(self, step: str, key: str) -> None:
        names = [file.name for file in self.listing(f"{step}/{key}/")]
        self.remove(sorted(names, key=lambda name: not name.endswith(MANIFEST)))

    def damaged(self, output: Output, name: str) -> JobError:
        home = f"{self.uri}/{output.step}/{output.key}"
        return DamagedOutputError(
            f"{self.locate(output)}/{name} is missing or altered. Delete {home} to have it made again."
        )
