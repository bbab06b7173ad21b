"""One file over HTTP: resumed, retried, and checked."""

import hashlib
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import httpx

from sed_components.benchmark_data.catalogue import Remote
from sed_core.errors import JobError

T = TypeVar("T")
Progress = Callable[[int, int], None]

# Seconds between tries that bring nothing new.
WAITS = (1.0, 4.0, 15.0, 60.0, 120.0)
_LONGEST_WAIT = 600.0
_REPORT_BYTES = 4_000_000
_OPTIONS: dict[str, Any] = {"follow_redirects": True, "timeout": 60}


def require_space(folder: Path, size: int, what: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(folder).free) < size:
        raise JobError(f"{what} needs about {size / 1e9:.1f} GB, and {folder} has {free / 1e9:.1f} GB free. Make room.")


def _retried(url: str, attempt: Callable[[], T], reached: Callable[[], int] = lambda: 0) -> T:
    """A try that gets further than any before it does not count, so a long transfer survives many cuts."""
    failures, furthest = 0, reached()
    while True:
        try:
            return attempt()
        except httpx.HTTPStatusError as error:
            status, asked = error.response.status_code, error.response.headers.get("Retry-After", "")
            problem = f"the server answered {status}"
            if status not in (408, 429) and status < 500:
                raise JobError(f"{url}: {problem}. If you have a copy, give it with --data NAME=PATH.") from None
        except httpx.RequestError as error:
            problem, asked = str(error) or type(error).__name__, ""
        failures, furthest = 0 if reached() > furthest else failures, max(furthest, reached())
        if failures == len(WAITS):
            raise JobError(f"{url}: {problem}, {failures + 1} times in a row. Run again to resume.")
        time.sleep(min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else WAITS[failures])
        failures += 1


def described(remote: Remote) -> Remote:
    """With the checksum and size from its Zenodo record, if the catalogue has none."""
    if remote.checksum:
        return remote
    url = str(remote.record)
    response = _retried(url, lambda: httpx.get(url, **_OPTIONS).raise_for_status())
    try:
        (file,) = (each for each in response.json()["files"] if each["key"] == remote.name)
        return replace(remote, checksum=f"md5:{file['checksum'].removeprefix('md5:')}", size=int(file["size"]))
    except (ValueError, KeyError, TypeError) as error:
        raise JobError(f"{url} gives no checksum for {remote.name}, so it cannot be verified.") from error


def fetch(remote: Remote, folder: Path, progress: Progress = lambda done, total: None) -> Path:
    """`remote` must have a checksum. The file has its own name only once that is verified."""
    algorithm, _, expected = str(remote.checksum).partition(":")
    path = folder / f"{expected[:12]}-{remote.name}"
    partial = path.with_name(path.name + ".part")
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    partial.touch()

    def attempt() -> None:
        have = partial.stat().st_size
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        with httpx.stream("GET", remote.url, headers=headers, **_OPTIONS) as response:
            if response.status_code == 416:  # it is all here already
                return
            # A server that ignores the range starts again.
            with partial.open("ab" if response.raise_for_status().status_code == 206 else "wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if remote.size and file.tell() > remote.size:
                        return  # the checksum will refuse it
                    if file.tell() // _REPORT_BYTES > (file.tell() - len(chunk)) // _REPORT_BYTES:
                        progress(file.tell(), remote.size or 0)

    _retried(remote.url, attempt, lambda: partial.stat().st_size)
    with partial.open("rb") as file:
        found = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False)).hexdigest()
    if found != expected:
        partial.unlink()
        raise JobError(f"{remote.url} has the {algorithm} {found}, not {expected}. It was deleted; run again.")
    return partial.rename(path)
