"""What a source of corpus files offers."""

import json
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from sed_core.data.assembly import Files
from sed_core.data.names import SPREADSHEET_SUFFIXES, UNREADABLE_SUFFIXES, is_audio, is_hidden, is_label_file
from sed_core.files import replacing
from sed_core.settings import fingerprint


def is_corpus_file(path: str) -> bool:
    is_known = is_audio(path) or path.lower().endswith(UNREADABLE_SUFFIXES + SPREADSHEET_SUFFIXES)
    return (is_known or is_label_file(path)) and not is_hidden(path)


class DataSource(ABC):
    def __init__(self, location: str, scratch: Path) -> None:
        self.location, self.scratch = location, scratch
        self._memory = scratch / "hashes" / f"{fingerprint(location)}.json"

    @abstractmethod
    def digest(self) -> str:
        """Changes whenever a corpus file does. It is quick once the files have been seen."""

    @abstractmethod
    def files(self, quickly: bool = False) -> AbstractContextManager[Files]:
        """With `quickly`, a hash need only tell its file from the others."""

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
