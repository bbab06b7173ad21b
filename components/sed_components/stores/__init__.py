"""Content-addressed stores of step outputs."""

from pathlib import Path

from sed_components.stores.base import Store
from sed_components.stores.local import LocalStore
from sed_core.errors import InputError


def open_store(uri: str) -> Store:
    if "://" in uri:
        raise InputError(f"the store {uri} is not a folder.")
    return LocalStore(Path(uri))
