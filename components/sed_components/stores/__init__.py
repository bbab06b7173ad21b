"""Content-addressed stores of step outputs."""

from pathlib import Path

from sed_components.redaction import is_s3
from sed_components.stores.base import Store
from sed_components.stores.local import LocalStore


def open_store(uri: str) -> Store:
    if not is_s3(uri):
        return LocalStore(Path(uri))
    from sed_components.stores.s3 import S3Store

    return S3Store(uri)
