"""Unpacking audio and tables from an archive, and nothing outside its folder."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from sed_components.benchmark_data import seals
from sed_components.sources.base import is_corpus_file
from sed_core.base.errors import JobError

# Audio packs to a half or so. The floor leaves room for a small archive of text.
MOST_GROWTH, _SMALLEST_LIMIT = 10, 100_000_000


def _members(archive: Path, password: str | None) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | None]]]:
    """(name, size, opener) of each plain file. Links and devices are passed over."""
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for entry in (entry for entry in zipped.infolist() if not entry.is_dir()):
                yield (
                    entry.filename,
                    entry.file_size,
                    partial(zipped.open, entry, pwd=password.encode() if password else None),
                )
    else:
        with tarfile.open(archive, "r|*") as tarred:
            for member in (member for member in tarred if member.isfile()):
                yield member.name, member.size, partial(tarred.extractfile, member)


def unpack(archive: Path, folder: Path, password: str | None = None) -> None:
    """`folder` appears only when it is whole."""
    draft, room = folder.with_name(folder.name + ".part"), max(MOST_GROWTH * archive.stat().st_size, _SMALLEST_LIMIT)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        for name, size, opener in _members(archive, password):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts:
                raise JobError(f"{archive} holds {name}, which lies outside its folder.")
            if (room := room - size) < 0:
                raise JobError(f"{archive} unpacks to more than {MOST_GROWTH} times its size.")
            if is_corpus_file(str(path)) and (source := opener()):
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                with source, (draft / path).open("wb") as target:
                    shutil.copyfileobj(source, target)
        shutil.rmtree(folder, ignore_errors=True)
        seals.publish(draft, folder)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise error if isinstance(error, JobError) else JobError(f"{archive} cannot be unpacked: {error}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
