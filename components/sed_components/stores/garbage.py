"""What a store holds that no job will ever read."""

import re
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from sed_components.stores.base import IN_USE, Store, StoredFile
from sed_components.stores.checkpoints import CHECKPOINTS
from sed_core.base.errors import JobError

# Nothing on S3 shows whether an upload's process lives, so one counts as abandoned after this long a silence.
SILENT_HOURS = 6
_CHECKPOINT = re.compile(rf"{CHECKPOINTS}(\w+)/([0-9a-f]{{32}})/")
_UPLOAD = re.compile(r"(\w+)/([0-9a-f]{32})/([0-9a-f]{32})/")


@dataclass(frozen=True)
class Garbage:
    kind: str
    place: str
    size: int
    remove: Callable[[], None]


def find_garbage(store: Store, silent_hours: float = SILENT_HOURS) -> list[Garbage]:
    return [*_dead_attempts(store.scratch / "staging"), *_stored(store, silent_hours * 3600)]


def _is_in_use(attempt: Path) -> bool:
    """The system frees a lock when its process dies, however it does."""
    if not (attempt / "output").exists() and time.time() - attempt.stat().st_mtime < 60:
        return True  # it may be just about to take its lock
    try:
        with FileLock(attempt / IN_USE, timeout=0):
            return False
    except Timeout:
        return True


def _dead_attempts(staging: Path) -> Iterator[Garbage]:
    # A store may share its folder with the user's own files.
    for attempt in sorted(path for path in staging.glob("*/") if re.fullmatch(r"[a-z]+-\w{8}", path.name)):
        try:
            if not _is_in_use(attempt):
                size = sum(path.stat().st_size for path in attempt.rglob("*") if path.is_file())
                yield Garbage(
                    "abandoned attempt", str(attempt), size, partial(shutil.rmtree, attempt, ignore_errors=True)
                )
        except (FileNotFoundError, PermissionError):  # it has just ended, or is another user's
            continue


def _stored(store: Store, silence: float) -> Iterator[Garbage]:
    groups: dict[tuple[str, ...], list[StoredFile]] = defaultdict(list)
    for file in store.listing("" if store.uploads_in_place else CHECKPOINTS, unfinished=True):
        if found := _CHECKPOINT.match(file.name) or _UPLOAD.match(file.name):
            groups[found[0], *found.groups()].append(file)
    for (home, step, key, *prefix), files in sorted(groups.items()):
        try:
            output = store.find(step, key)
        except JobError:  # without its manifest, nothing shows which files count
            continue
        if prefix and (output is None or output.prefix != prefix[0]) and min(file.age for file in files) >= silence:
            kind = "abandoned attempt"
        elif output and not prefix:
            kind = "checkpoints of a finished training"
        else:
            continue
        remove = partial(_remove, store, step, key, prefix, [file.name for file in files])
        yield Garbage(kind, f"{store.uri}/{home}", sum(file.size for file in files), remove)


def _remove(store: Store, step: str, key: str, prefix: list[str], names: list[str]) -> None:
    # The question may have stood open for hours.
    if not (prefix and (output := store.find(step, key)) and output.prefix == prefix[0]):
        store.remove(names, unfinished=True)
