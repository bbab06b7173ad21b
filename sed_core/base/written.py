"""Which files sedlab wrote. They are never a corpus's labels, and they are the only ones that it replaces unasked.

A folder's record has a line for each content that a file of some name was given, so an edited file is the user's.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from sed_core.base import formats
from sed_core.base.errors import InputError, some_of
from sed_core.base.files import flush_to_disk, replacing

# Detections have a record of their own, since only that one bears on a corpus.
RECORD, DETECTIONS_RECORD = ".sedlab-written", ".sedlab-detections"
Kind = Literal["detections", "picture", "report"]
_SEDLAB_JSON = re.compile(r"(manifest|postprocessing|corpus|study|results|model|curves|data-lock(-\d+)?)\.json")
_HEADERS = {"results.csv": b"dataset,arm,seed,split,metric,class,value", "runs.csv": b"dataset,arm,seed,model,"}


class Written(NamedTuple):
    name: str
    sha256: str
    kind: Kind


def read_record(folder: Path) -> set[Written]:
    entries = set()
    for file in filter(Path.is_file, (folder / RECORD, folder / DETECTIONS_RECORD)):
        for line in file.read_bytes().splitlines():
            with suppress(formats.DamagedError):  # a line whose writer was killed
                entries.add(Written(**formats.decode("written", line, file)))
    return entries


def record(path: Path, sha256: str, kind: Kind) -> None:
    """One appended line, so that several processes can write to a folder."""
    with (own := path.with_name(DETECTIONS_RECORD if kind == "detections" else RECORD)).open("a") as file:
        file.write("\n" + formats.encode("written", Written(path.name, sha256, kind)._asdict()))
    flush_to_disk(own)


@contextmanager
def recording(path: Path, kind: Kind, on_record: Collection[Written] = ()) -> Iterator[Path]:
    """As `replacing`. The content is on record before it appears."""
    with replacing(path) as draft:
        yield draft
        if Written(path.name, sha256 := formats.sha256_of(draft), kind) not in on_record:
            record(path, sha256, kind)


def unedited(paths: Iterable[Path]) -> dict[Path, Kind]:
    """Those of the files that are as sedlab wrote them."""
    records, found = dict[Path, dict[str, dict[str, Kind]]](), {}
    for path in filter(Path.is_file, paths):
        if path.parent not in records:
            records[path.parent] = {}
            for name, sha256, kind in read_record(path.parent):
                records[path.parent].setdefault(name, {})[sha256] = kind
        if (contents := records[path.parent].get(path.name)) and (sha256 := formats.sha256_of(path)) in contents:
            found[path] = contents[sha256]
    return found


def once_detections(paths: Collection[Path]) -> set[Path]:
    """Those of the files that began as detections, whether or not they were edited since."""
    folders = {path.parent for path in paths}
    return set(paths) & {
        folder / each.name for folder in folders for each in read_record(folder) if each.kind == "detections"
    }


def require_replaceable(paths: Iterable[Path], option: str) -> None:
    taken = list(filter(os.path.lexists, paths))
    if foreign := sorted(map(str, set(taken) - unedited(taken).keys())):
        problem = f"{option} would replace {some_of(foreign)}, which sedlab did not write, or which was changed since"
        raise InputError(f"{problem}. Choose another, or give --overwrite.")


def own_entries(folder_name: str, names: Collection[str], read: Callable[[str], bytes]) -> set[str]:
    """Which of a folder's files and subfolders belong to a store or a report, or to MLflow's copies of them."""
    # A corpus may have a JSON file for every recording, so only those with our names are opened.
    candidates = (n for n in names if _SEDLAB_JSON.fullmatch(n) or (folder_name == "manifests" and n.endswith(".json")))
    described = {name for name in candidates if read(name).startswith(b'{"format": "sedlab-')}
    if "manifest.json" in described or (folder_name == "scratch" and "staging" in names):
        return set(names)
    if "postprocessing.json" in described:
        return described | {"events"}
    if not any(name.startswith(("study", "data-lock")) for name in described):
        return described
    # A lock or a study's record may have been copied to a folder with the user's own results.
    tables = {name for name in _HEADERS.keys() & names if read(name).startswith(_HEADERS[name])}
    return described | tables | {name for name in names if "results.csv" in tables and _is_of_a_report(name, names)}


def _is_of_a_report(name: str, names: Collection[str]) -> bool:
    """For a folder known to hold a report, whose tables each come as CSV, Markdown and LaTeX."""
    stem, _, suffix = name.rpartition(".")
    is_table = suffix in ("csv", "md", "tex") and all(f"{stem}.{each}" in names for each in ("csv", "md", "tex"))
    return is_table or name in ("report.html", "report.md", "report.txt")
