"""One file over HTTP: resumed, retried, and checked."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception

from sed_components.benchmark_data.catalogue import Remote
from sed_core.base.errors import JobError

Progress = Callable[[int, int], None]

# Seconds between tries that bring nothing new.
WAITS = (1.0, 4.0, 15.0, 60.0, 120.0)
_LONGEST_WAIT = 600.0
_REPORT_BYTES = 4_000_000
_OPTIONS: dict[str, Any] = {"follow_redirects": True, "timeout": 60}
# Zenodo refuses the libraries' own.
_AGENT = {"User-Agent": f"sedlab/{version('sedlab')} (sound event detection benchmarks)"}


def require_space(folder: Path, size: int, what: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(folder).free) < size:
        raise JobError(f"{what} needs about {size / 1e9:.1f} GB, and {folder} has {free / 1e9:.1f} GB free. Make room.")


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (408, 429) or error.response.status_code >= 500
    return isinstance(error, httpx.RequestError)


def _retried[T](url: str, attempt: Callable[[], T], reached: Callable[[], int] = lambda: 0) -> T:
    """A try that gets further than any before it does not count, so a long transfer survives many cuts."""
    failures, furthest = 0, reached()

    def wait(state: RetryCallState) -> float:
        nonlocal failures, furthest
        failures, furthest = 1 if reached() > furthest else failures + 1, max(furthest, reached())
        response = getattr(state.outcome and state.outcome.exception(), "response", None)
        asked = response.headers.get("Retry-After", "") if response else ""
        return min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else WAITS[min(failures, len(WAITS)) - 1]

    try:
        return Retrying(
            retry=retry_if_exception(_may_pass), wait=wait, stop=lambda _: failures > len(WAITS), reraise=True
        )(attempt)
    except (httpx.HTTPStatusError, httpx.RequestError) as error:
        problem = (
            f"the server answered {error.response.status_code}"
            if isinstance(error, httpx.HTTPStatusError)
            else str(error) or type(error).__name__
        )
        if not _may_pass(error):
            raise JobError(f"{url}: {problem}. If you have a copy, give it with --data NAME=PATH.") from None
        raise JobError(f"{url}: {problem}, {failures} times in a row. Run again to resume.") from None


def described(remote: Remote) -> Remote:
    """With the checksum and size from its Zenodo record, if the catalogue has none."""
    if remote.checksum:
        return remote
    url = str(remote.record)
    response = _retried(url, lambda: httpx.get(url, headers=_AGENT, **_OPTIONS).raise_for_status())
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
        headers = _AGENT | {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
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
