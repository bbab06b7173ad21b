"""A corpus in a folder or on a mounted volume."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from sed_components.sources.base import DataSource, is_corpus_file
from sed_core.base.errors import InputError
from sed_core.base.formats import sha256_of
from sed_core.base.machine import usable_cores
from sed_core.base.settings import fingerprint
from sed_core.corpus.names import files_under
from sed_core.layouts.assembly import Files

# A file this fresh could change again without a new time stamp, so its hash is not remembered.
_SETTLED_NS = 2_000_000_000


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error


class FolderSource(DataSource):
    def digest(self) -> str:
        return fingerprint(self.hashes())

    @contextmanager
    def files(self) -> Iterator[Files]:
        from sed_core.audio.reading import audio_duration, audio_rate

        root = Path(self.location)
        yield Files(
            root,
            self.hashes(),
            lambda path: audio_duration(root / path, root / path),
            lambda path: audio_rate(root / path),
        )

    def read(self, path: str) -> bytes | None:
        file = Path(self.location, path)
        return file.read_bytes() if file.is_file() else None

    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each corpus file, by relative path. Hashes are remembered by size and time stamps."""
        known, started = self._recall(), time.time_ns()
        stamps = self._stamps()
        stale = [path for path, stamp in stamps.items() if known.get(path, [])[:3] != stamp]
        fresh = self._hashed(stale)
        hashes = {path: fresh.get(path) or known[path][3] for path in sorted(stamps)}
        if stale:
            settled = (path for path, stamp in stamps.items() if stamp[2] < started - _SETTLED_NS)
            self._remember({path: [*stamps[path], hashes[path]] for path in settled})
        return hashes

    def _hashed(self, paths: list[str]) -> dict[str, str]:
        with _reading(), ThreadPoolExecutor(usable_cores()) as pool:
            return dict(zip(paths, pool.map(sha256_of, (Path(self.location, path) for path in paths)), strict=True))

    def _stamps(self) -> dict[str, list[int]]:
        if not (root := Path(self.location)).is_dir():
            raise InputError(f"the data folder {root} does not exist.")
        with _reading():
            statuses = {path: os.stat(f"{root}/{path}") for path in filter(is_corpus_file, files_under(root))}
        return {path: [each.st_size, each.st_mtime_ns, each.st_ctime_ns] for path, each in statuses.items()}
