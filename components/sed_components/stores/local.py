"""The store as a folder: `<root>/<step>/<key>/`."""

import errno
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sed_components.stores.base import MANIFEST, Outcome, Output, Store, StoredFile, hash_staged, intact
from sed_core.base.errors import InputError
from sed_core.base.files import flush_to_disk


class LocalStore(Store):
    uploads_in_place = False

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.expanduser(root)).resolve()
        if self.root.is_file():
            raise InputError(f"the store {root} is a file. Give a folder.")
        self.uri, self.scratch = str(self.root), self.root / "scratch"

    def exists(self) -> bool:
        return self.root.exists()

    def prepare(self) -> None:
        try:
            with self.stage("probe"):
                pass
        except OSError as error:
            raise InputError(
                f"cannot write to the store {self.root}: {error.strerror}. Give another --store."
            ) from error

    def find(self, step: str, key: str) -> Output | None:
        path = self.root / step / key / MANIFEST
        return Output.decode(path.read_bytes(), path) if path.exists() else None

    def commit(self, step: str, key: str, folder: Path, outcome: Outcome) -> Output:
        output, home = Output(step, key, hash_staged(folder), outcome), self.root / step / key
        (folder / MANIFEST).write_text(output.encode())
        for path in (*folder.rglob("*"), folder):
            flush_to_disk(path)
        home.parent.mkdir(exist_ok=True)
        try:
            folder.rename(home)
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise
        if (stored := self.find(step, key)) is None:
            raise self.damaged(output, MANIFEST)
        return stored

    def fetch(self, output: Output, names: Iterable[str]) -> Path:
        folder = Path(self.locate(output))
        for name in names:
            if not intact(output, folder, name):
                raise self.damaged(output, name)
        return folder

    def locate(self, output: Output) -> str:
        return str(self.root / output.step / output.key)

    def listing(self, within: str, unfinished: bool = False) -> list[StoredFile]:
        files = []
        for folder, _, names in os.walk(self.root / within):
            for path in (Path(folder, name) for name in names):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    files.append(
                        StoredFile(str(path.relative_to(self.root)), status.st_size, time.time() - status.st_mtime)
                    )
        return files

    def put(self, name: str, path: Path) -> None:
        flush_to_disk(path)
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.rename(self.root / name)

    def get(self, name: str, path: Path) -> bool:
        try:
            return bool(shutil.copyfile(self.root / name, path))
        except FileNotFoundError:
            return False

    def remove(self, names: Iterable[str], unfinished: bool = False) -> None:
        for name in names:
            (self.root / name).unlink(missing_ok=True)
            with suppress(OSError):  # it is not empty yet
                (self.root / name).parent.rmdir()
