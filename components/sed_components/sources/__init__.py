"""Where a corpus's files lie. A user's enter keys by their hashes and are never copied into the store."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from sed_components.redaction import is_s3
from sed_components.sources.base import DataSource
from sed_components.sources.folder import FolderSource
from sed_core.base.errors import InputError, JobError

# Audio that the download step fetched lies under this prefix in its output.
DOWNLOADED = "downloaded/"


def open_source(location: str, scratch: Path) -> DataSource:
    if not is_s3(location):
        return FolderSource(location, scratch)
    from sed_components.sources.s3 import S3Source

    return S3Source(location, scratch)


@dataclass(frozen=True)
class AudioPlace:
    """The corpus's own folder, and the download step's output."""

    folder: str
    stored: str

    def locate(self, path: str) -> str:
        return self.stored if path.startswith(DOWNLOADED) else self.folder

    def read(self, path: str, sha256: str, scratch: Path) -> bytes:
        data = open_source(self.locate(path), scratch).read(path)
        if data is None or hashlib.sha256(data).hexdigest() != sha256:
            file = f"{self.locate(path)}/{path}"
            if home := file.startswith(f"{self.stored}/") and re.match(r".*/(download|ingest)/[^/]+", self.stored):
                raise JobError(f"{file} is missing or altered. Delete {home[0]} to have it made again.")
            raise InputError(f"{file} has changed or gone since its corpus was listed. Run again.")
        return data
