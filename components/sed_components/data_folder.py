"""A user's corpus folder. Its files enter keys by their hashes and are never copied into the store."""

import json
import os
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sed_components.stores.base import sha256_of
from sed_core.data.names import is_audio
from sed_core.errors import InputError
from sed_core.machine import usable_cores
from sed_core.settings import fingerprint

# A file this fresh could change again without a new time stamp, so its hash is not remembered.
_SETTLED_NS = 2_000_000_000


def is_corpus_file(path: str) -> bool:
    """Audio and tables, but not hidden files such as the `._a.wav` that macOS adds."""
    top, *rest = path.split("/")
    wanted = is_audio(path) if top == "audio" else top == "metadata" and path.endswith((".tsv", ".csv"))
    return wanted and not any(part.startswith(".") for part in rest)


def _refuse(error: OSError) -> None:
    raise InputError(f"cannot read {error.filename}: {error.strerror}")


def hash_corpus(root: Path, scratch: Path) -> dict[str, str]:
    """The SHA-256 of each corpus file, by relative path. Hashes are remembered by size and time stamps."""
    if not root.is_dir():
        raise InputError(f"the data folder {root} does not exist.")
    memory = scratch / "hashes" / f"{fingerprint(str(root))}.json"
    known = json.loads(memory.read_text()) if memory.exists() else {}
    stamps = {}
    try:
        for top in (top for top in (root / "audio", root / "metadata") if top.is_dir()):
            for folder, _, names in os.walk(top, onerror=_refuse, followlinks=True):
                relative = Path(folder).relative_to(root).as_posix()
                for path in filter(is_corpus_file, (f"{relative}/{name}" for name in names)):
                    status = os.stat(f"{root}/{path}")
                    stamps[path] = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        started = time.time_ns()
        stale = [path for path, stamp in stamps.items() if known.get(path, [])[:3] != stamp]
        with ThreadPoolExecutor(usable_cores()) as pool:
            fresh = dict(zip(stale, pool.map(sha256_of, (root / path for path in stale)), strict=True))
    except OSError as error:
        _refuse(error)
    hashes = {path: fresh.get(path) or known[path][3] for path in sorted(stamps)}
    if stale:
        settled = {path: [*stamp, hashes[path]] for path, stamp in stamps.items() if stamp[2] < started - _SETTLED_NS}
        memory.parent.mkdir(parents=True, exist_ok=True)
        draft = memory.with_suffix(f".{uuid.uuid4().hex}")
        draft.write_text(json.dumps(settled))
        draft.replace(memory)
    return hashes
