"""A corpus on S3. Audio is streamed, so a pod needs no disk for it."""

import hashlib
import io
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from sed_components.s3 import TRANSFERS, S3Folder
from sed_components.sources.base import DataSource, is_corpus_file, is_read_in_place
from sed_core.base.errors import InputError
from sed_core.base.settings import fingerprint
from sed_core.base.written import own_entries
from sed_core.corpus.names import is_audio, is_hidden
from sed_core.layouts.assembly import Files


class S3Source(DataSource):
    @cached_property
    def _folder(self) -> S3Folder:
        return S3Folder.at(self.location)

    def _etags(self) -> dict[str, str]:
        self._folder.check()
        listed = self._folder.etags()
        if not listed:
            raise InputError(f"{self.location} holds no corpus. Check the address.")
        return {path: listed[path] for path in self._users_files("", list(listed)) if is_corpus_file(path)}

    def _users_files(self, folder: str, below: list[str]) -> Iterator[str]:
        """As `files_under`. `folder` is empty or ends with a slash, and the paths `below` it are relative to it."""
        entries: dict[str, list[str]] = {}
        for name, _, rest in (path.partition("/") for path in below):
            entries.setdefault(name, []).extend(filter(None, [rest]))
        own = own_entries(Path(folder).name, entries, lambda name: self.read(folder + name) or b"")
        for name in sorted(name for name in entries.keys() - own if not is_hidden(name)):
            yield from self._users_files(f"{folder}{name}/", entries[name]) if entries[name] else [folder + name]

    def digest(self) -> str:
        return fingerprint(self._etags())

    def read(self, path: str) -> bytes | None:
        return self._folder.read(path)

    @contextmanager
    def files(self) -> Iterator[Files]:
        from sed_core.audio.reading import audio_duration, audio_rate

        etags, known = self._etags(), self._recall()

        def describe(path: str) -> tuple[str, str, int, int]:
            """(ETag, SHA-256, duration, rate). Broken audio has zeros, and is an error only if a table lists it."""
            if len(noted := known.get(path, ())) == 4 and noted[0] == etags[path]:
                return tuple(noted)
            data = self.read(path) or b""
            try:
                duration, rate = audio_duration(io.BytesIO(data), path), audio_rate(io.BytesIO(data))
            except InputError:
                duration = rate = 0
            return etags[path], hashlib.sha256(data).hexdigest(), duration, rate

        def duration_of(path: str) -> int:
            return audio[path][2] or audio_duration(io.BytesIO(self.read(path) or b""), f"{self.location}/{path}")

        clips, tables = list(filter(is_audio, etags)), list(filter(is_read_in_place, etags))
        with ThreadPoolExecutor(TRANSFERS) as pool:
            audio = dict(zip(clips, pool.map(describe, clips), strict=True))
        self._remember(audio)
        hashes = dict.fromkeys(etags, "") | {path: sha256 for path, (_, sha256, *_) in audio.items()}
        with tempfile.TemporaryDirectory(dir=self.scratch) as copy:
            self._folder.download({path: Path(copy, path) for path in tables})
            try:
                yield Files(Path(copy), hashes, duration_of, lambda path: audio[path][3])
            except InputError as error:
                raise InputError(*(each.replace(copy, self.location) for each in error.problems)) from None
