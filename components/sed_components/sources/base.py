"""What a source of corpus files offers."""

import json
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from sed_core.base.files import replacing
from sed_core.base.settings import fingerprint
from sed_core.base.written import DETECTIONS_RECORD
from sed_core.corpus.names import (
    AUDIO_SUFFIXES,
    LABEL_SUFFIXES,
    OTHER_BINARY_SUFFIXES,
    OTHER_TEXT_SUFFIXES,
    UNREADABLE_SUFFIXES,
)
from sed_core.layouts.assembly import Files


def is_read_in_place(path: str) -> bool:
    """The files that `Files.root` must hold: labels, what may be labels, and the record of sedlab's own."""
    return path.lower().endswith((*LABEL_SUFFIXES, *OTHER_TEXT_SUFFIXES, DETECTIONS_RECORD))


def is_corpus_file(path: str) -> bool:
    return is_read_in_place(path) or path.lower().endswith(AUDIO_SUFFIXES + UNREADABLE_SUFFIXES + OTHER_BINARY_SUFFIXES)


class DataSource(ABC):
    def __init__(self, location: str, scratch: Path) -> None:
        self.location, self.scratch = location, scratch
        self._memory = scratch / "hashes" / f"{fingerprint(location)}.json"

    @abstractmethod
    def digest(self) -> str:
        """Changes whenever a corpus file does. It is quick once the files have been seen."""

    @abstractmethod
    def files(self) -> AbstractContextManager[Files]: ...

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """A file by its relative path, or None if it is gone."""

    def _recall(self) -> dict[str, Any]:
        """What an earlier run noted of each file."""
        try:
            return dict(json.loads(self._memory.read_text()))
        except (FileNotFoundError, ValueError):
            return {}

    def _remember(self, notes: dict[str, Any]) -> None:
        with replacing(self._memory) as draft:
            draft.write_text(json.dumps(notes))
