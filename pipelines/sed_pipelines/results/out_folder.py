"""The folder that `--out` names. It may hold the user's own files, and none of those is replaced unasked."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from sed_core.base import formats, written
from sed_core.base.errors import InputError
from sed_core.report.config import DIFFERENCES
from sed_pipelines.results.derived_study import file_names
from sed_pipelines.study.settings import Study

DEFAULT_OUT, STUDY_RECORD, RUNS = Path("sedlab-out"), "study.json", "runs.csv"
# Release 0.1 listed a report's files here, without their hashes.
_RELEASED_LIST = ".sedlab-files"


@dataclass(frozen=True)
class OutFolder:
    path: Path
    overwrite: bool = False

    def prepare(self, study: Study) -> None:
        """Called before any work, so that a bad folder does not cost a day's wait."""
        self._open()
        tables = ["classes", "errors", *study.tables]
        tables += [name + DIFFERENCES for name, table in study.tables.items() if len(table.arms) > 1]
        names = [f"{name}.{suffix}" for name in tables for suffix in ("csv", "md", "tex")]
        names += [*(f"{name}.pdf" for name in study.figures), *file_names(study).values()]
        self._require_free([*names, "report.html", "report.md", "results.csv", "data-lock.json", RUNS, STUDY_RECORD])

    def fill(self, writers: Mapping[str, Callable[[Path], object]]) -> None:
        """Each writer fills the path that it is given. `results.csv` comes last, so it stands for a whole report."""
        self._open()
        self._require_free(list(writers))
        # Files of an earlier run would pass for this one's, also if this one is killed among them.
        on_record = written.read_record(self.path)
        earlier = written.unedited(self.path / each.name for each in on_record)
        for path in sorted(earlier, key=lambda path: path.name != "results.csv"):
            if earlier[path] == "report" and path.name != STUDY_RECORD:
                path.unlink(missing_ok=True)
        for name in sorted(writers, key=lambda name: (name == "results.csv", name != STUDY_RECORD)):
            with written.recording(self.path / name, "report", on_record) as draft:
                writers[name](draft)

    def _require_free(self, names: list[str]) -> None:
        if not self.overwrite:
            written.require_replaceable((self.path / name for name in names), "--out")

    def _open(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / written.RECORD).touch()
            for path in filter(Path.is_file, list(self._released_files())):
                written.record(path, formats.sha256_of(path), "report")
            (self.path / _RELEASED_LIST).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot write to {self.path}: {error.strerror}. Choose another --out.") from error

    def _released_files(self) -> Iterator[Path]:
        """Those of a report from before there was a record, or of one that was copied without it."""
        if any(each.kind == "report" for each in written.read_record(self.path)):
            return
        names, listing = os.listdir(self.path), self.path / _RELEASED_LIST
        own = written.own_entries("", names, lambda name: (self.path / name).read_bytes())
        listed = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
        is_whole_copy = not listed and any(name.startswith("data-lock") for name in own)
        chosen = own if is_whole_copy else {*map(os.path.basename, listed), *own & {RUNS, STUDY_RECORD}}
        yield from (self.path / name for name in chosen)
