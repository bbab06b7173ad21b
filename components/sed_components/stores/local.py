"""The store as a folder: `<root>/<step>/<key>/`."""

import errno
import os
from collections.abc import Iterable
from pathlib import Path

from sed_components.stores.base import MANIFEST, Outcome, Output, Store, hash_folder, intact
from sed_core.errors import InputError


class LocalStore(Store):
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
        output, home = Output(step, key, hash_folder(folder), outcome), self.root / step / key
        (folder / MANIFEST).write_text(output.encode())
        for name in (*output.files, MANIFEST):
            with (folder / name).open("rb") as file:
                os.fsync(file.fileno())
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
