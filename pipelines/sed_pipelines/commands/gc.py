"""`sedlab gc`"""

import sys

import typer

from sed_components.stores import open_store
from sed_components.stores.garbage import find_garbage
from sed_core.base.errors import InputError
from sed_core.report.markup import as_text
from sed_core.report.tables import Grid


def gc(store_uri: str, confirmed: bool) -> None:
    if not (store := open_store(store_uri)).exists():
        raise InputError(f"there is no store at {store_uri}. Give --store.")
    if not (found := find_garbage(store)):
        print("There is nothing to remove.")
        return
    rows = [[each.kind, each.place, f"{each.size / 1e6:.1f}"] for each in found]
    print(as_text(Grid(f"No longer needed in {store.uri}", ["What", "Where", "MB"], rows, 2)), flush=True)
    try:
        confirmed = confirmed or typer.confirm("Remove these?", err=True)
    except typer.Abort:  # there is nobody to ask
        print(file=sys.stderr)
    if not confirmed:
        print("Nothing was removed. --yes removes them without asking.")
        return
    for each in found:
        each.remove()
    print(f"Removed {sum(each.size for each in found) / 1e6:.1f} MB.")
