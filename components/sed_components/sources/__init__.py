"""Where a corpus's files lie. They enter keys by their hashes and are never copied into the store."""

from pathlib import Path

from sed_components.redaction import is_s3
from sed_components.sources.base import DataSource
from sed_components.sources.folder import FolderSource


def open_source(location: str, scratch: Path) -> DataSource:
    if not is_s3(location):
        return FolderSource(location, scratch)
    from sed_components.sources.s3 import S3Source

    return S3Source(location, scratch)
