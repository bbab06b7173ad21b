"""The store on S3: `<step>/<key>/manifest.json`, with the files under a prefix of their own beside it."""

import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sed_components.s3 import S3Folder
from sed_components.stores.base import MANIFEST, Outcome, Output, Store, StoredFile, hash_staged, intact
from sed_core.base.errors import InputError, JobError
from sed_core.base.settings import fingerprint


class S3Store(Store):
    """Files that it fetches or commits stay in a cache on this machine."""

    uploads_in_place = True

    def __init__(self, uri: str) -> None:
        self._folder = S3Folder.at(uri)
        self.uri = self._folder.uri
        caches = os.environ.get("SEDLAB_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "sedlab")
        name = fingerprint([self.uri, os.environ.get("AWS_ENDPOINT_URL")])
        self.scratch = Path(caches).expanduser().absolute() / name / "scratch"

    def exists(self) -> bool:
        self._folder.check()
        return True

    def prepare(self) -> None:
        self._folder.check(writable=True)
        try:
            (self.scratch / "staging").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"cannot write to the cache {self.scratch}: {error.strerror}. Set SEDLAB_CACHE."
            ) from error

    def find(self, step: str, key: str) -> Output | None:
        name = f"{step}/{key}/{MANIFEST}"
        manifest = self._folder.read(name)
        return None if manifest is None else Output.decode(manifest, f"{self.uri}/{name}")

    def commit(self, step: str, key: str, folder: Path, outcome: Outcome) -> Output:
        output = Output(step, key, hash_staged(folder), outcome, prefix=uuid.uuid4().hex)
        self._folder.upload({f"{_home(output)}/{name}": folder / name for name in output.files})
        if len(self.listing(f"{_home(output)}/")) < len(output.files):
            raise JobError(f"{self.locate(output)} lost files while they were being uploaded. Run again.")
        self._folder.write_once(f"{step}/{key}/{MANIFEST}", output.encode().encode())
        # Read back: a refused write may still have been this one's own, repeated after a lost answer.
        if (stored := self.find(step, key)) is None:
            raise self.damaged(output, MANIFEST)
        if stored.prefix == output.prefix:
            self._cached(output).parent.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):  # a reader on this machine has begun to fill it
                folder.rename(self._cached(output))
        else:
            with suppress(JobError):  # the credentials may not allow deleting
                self.remove(f"{_home(output)}/{name}" for name in output.files)
        return stored

    def fetch(self, output: Output, names: Iterable[str]) -> Path:
        folder = self._cached(output)
        wanted = [name for name in names if not intact(output, folder, name)]
        if wanted:
            self._folder.download({f"{_home(output)}/{name}": folder / name for name in wanted})
        for name in wanted:
            if not intact(output, folder, name):
                raise self.damaged(output, name)
        return folder

    def locate(self, output: Output) -> str:
        return f"{self.uri}/{_home(output)}"

    def listing(self, within: str, unfinished: bool = False) -> list[StoredFile]:
        found = [*self._folder.objects(within), *(self._folder.unfinished(within) if unfinished else ())]
        return [StoredFile(each.name, each.size, each.age) for each in found]

    def put(self, name: str, path: Path) -> None:
        self._folder.upload({name: path})

    def get(self, name: str, path: Path) -> bool:
        path.unlink(missing_ok=True)
        self._folder.download({name: path})
        return path.exists()

    def remove(self, names: Iterable[str], unfinished: bool = False) -> None:
        self._folder.delete(list(names), unfinished)

    def _cached(self, output: Output) -> Path:
        return self.scratch / "outputs" / _home(output)


def _home(output: Output) -> str:
    return f"{output.step}/{output.key}/{output.prefix}"
