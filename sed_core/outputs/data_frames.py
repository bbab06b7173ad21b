"""pandas' tables as input. They go through the reader of files, so that both are read alike."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sed_core.base.errors import InputError


def is_table(given: object) -> bool:
    """A DataFrame or a Series. Whoever has one has imported pandas, which others need not wait for."""
    return (pandas := sys.modules.get("pandas")) is not None and isinstance(given, pandas.DataFrame | pandas.Series)


@contextmanager
def as_files(**given: Any) -> Iterator[list[Any]]:
    """The arguments, with each DataFrame as a file. Errors name the argument in its place."""
    if not any(map(is_table, given.values())):
        yield list(given.values())
        return
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.tsv") for name, table in given.items() if is_table(table)}
        for name, file in files.items():
            table = given[name].to_frame("duration").rename_axis("filename") if given[name].ndim == 1 else given[name]
            is_named = any(level and level not in table.columns for level in table.index.names)
            table.to_csv(file, sep="\t", index=is_named)
        try:
            yield list((given | files).values())
        except InputError as error:
            raise InputError(*(without_files(problem, files) for problem in error.problems)) from None


def without_files(message: str, files: dict[str, Path]) -> str:
    for name, file in files.items():
        message = message.replace(str(file), f"the DataFrame {name}")
    return message
