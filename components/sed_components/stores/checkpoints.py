"""An unfinished job's checkpoints: `checkpoints/<step>/<key>/<number>-<sha256>`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sed_components.stores.base import Store
from sed_core.base.errors import JobError
from sed_core.base.formats import sha256_of

CHECKPOINTS = "checkpoints/"
# The one before the newest stands in if that is damaged.
_KEPT = 2


@dataclass(frozen=True)
class Checkpoints:
    store: Store
    step: str
    key: str

    @property
    def _home(self) -> str:
        return f"{CHECKPOINTS}{self.step}/{self.key}/"

    def _names(self) -> list[str]:
        """The newest first."""
        listed = (file.name for file in self.store.listing(self._home))
        return sorted((name for name in listed if re.search(r"/\d+-[0-9a-f]{64}$", name)), reverse=True)

    @contextmanager
    def newest(self, warn: Callable[[str], None]) -> Iterator[Path | None]:
        """A local copy of the newest one that matches its hash."""
        with self.store.stage("checkpoint") as folder:
            for name in self._names():
                # Another run of the same job may just have removed it.
                if not self.store.get(name, folder / "copy"):
                    continue
                if name.endswith(sha256_of(folder / "copy")):
                    yield folder / "copy"
                    return
                warn(f"{self.store.uri}/{name} is truncated or altered, so its steps are done again")
                self._remove([name])
            yield None

    @contextmanager
    def adding(self, number: int) -> Iterator[Path]:
        """A file to write, which then goes to the store."""
        with self.store.stage("checkpoint") as folder:
            yield folder / "draft"
            self.store.put(f"{self._home}{number:012d}-{sha256_of(folder / 'draft')}", folder / "draft")
        self._remove(self._names()[_KEPT:])

    def clear(self) -> None:
        with suppress(JobError, OSError):
            self._remove(self._names())

    def _remove(self, names: list[str]) -> None:
        with suppress(JobError, OSError):  # the credentials may not allow deleting
            self.store.remove(names)
