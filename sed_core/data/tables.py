"""Delimited text as people save it. This is the one reader of users' tables."""

import csv
import io
import math
import re
import unicodedata
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sed_core.errors import InputError
from sed_core.text import read_text
from sed_core.timegrid import SECOND

LONGEST_SECONDS = 1_000_000

# Headings, in lower case and without spaces, punctuation or a unit of seconds.
_HEADINGS = {
    "filename": "filename file filepath path audio audiofile audiofilename audioid clip recording fname",
    "onset": "onset start starttime begin begintime onsettime",
    "offset": "offset end endtime stop stoptime offsettime",
    "event_label": "eventlabel label class classname event category annotation",
    "event_labels": "eventlabels labels tags classes",
    "duration": "duration length",
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_LINES_ABOVE_HEADER = 50
_ENDLESS = re.compile(r"[+-]?(inf|infinity|nan)", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


@dataclass
class Table:
    """`columns` gives the position of each known column. `body` is the lines below the header."""

    path: Path
    delimiter: str
    headings: list[str]
    columns: dict[str, int]
    header_line: int
    body: list[str]
    _decimal_marks: set[str] = field(default_factory=set)

    @cached_property
    def rows(self) -> list[tuple[int, list[str]]]:
        """(line number, cells), without empty rows."""
        reader, width = (
            csv.reader(self.body, delimiter=self.delimiter, skipinitialspace=True, strict=True),
            len(self.headings),
        )
        rows = []
        try:
            for given in reader:
                line, cells = self.header_line + reader.line_num, [cell.strip() for cell in given]
                if any(cells[width:]):
                    raise self.error(
                        line, f"more cells than the header's {width}. Quote those with {self.delimiter!r}."
                    )
                # Tables joined end to end repeat their header.
                if any(cells) and cells[:width] != self.headings:
                    rows.append((line, cells + [""] * (width - len(cells))))
        except csv.Error as error:
            raise self.error(self.header_line + reader.line_num, f"{error}. Check its quotation marks.") from error
        return rows

    def is_index(self, column: int) -> bool:
        """Row numbers, as pandas and R write them."""
        return bool(re.fullmatch(r"|index|#|unnamed: \d+", self.headings[column].casefold()))

    def numbers(self, columns: list[int]) -> NDArray[np.float64]:
        """(row, column). Infinities and NaN pass."""
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            plain = np.loadtxt(self.body, delimiter=self.delimiter, comments=None, ndmin=2)
            if plain.shape[1] == len(self.headings):
                return plain[:, columns]
        # Cell by cell, which takes all that `rows` does and names the cell that is wrong.
        cells = ((line, self.headings[i], row[i]) for line, row in self.rows for i in columns)
        values = [
            float(text) if _ENDLESS.fullmatch(text) else self.number(line, name, text) for line, name, text in cells
        ]
        return np.array(values).reshape(-1, len(columns))

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}")

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if column not in self.columns]:
            found = ", ".join(self.headings)
            raise InputError(f"{self.path} has no column {missing[0]!r}, only: {found}. It needs {', '.join(columns)}.")

    def number(self, line: int, name: str, text: str) -> float:
        if not _NUMBER.fullmatch(text):
            raise self.error(line, f"{name} is {text!r}, which is not a plain number.")
        self._decimal_marks.update(mark for mark in ".," if mark in text)
        if len(self._decimal_marks) > 1:
            raise self.error(line, f"{name} is {text!r}, in a file with both decimal points and commas. Use one.")
        return float(text.replace(",", "."))

    def time(self, line: int, name: str, text: str) -> int:
        """Seconds as microseconds."""
        seconds = self.number(line, name, text)
        if not (math.isfinite(seconds) and 0 <= seconds <= LONGEST_SECONDS):
            raise self.error(line, f"{name} is {text}. Times are seconds from 0 to {LONGEST_SECONDS:,}.")
        return round(seconds * SECOND)


@lru_cache(maxsize=4096)
def _column(heading: str) -> str | None:
    without_unit = re.sub(r"[ _(\[]+(s|secs?|seconds)[)\]]?$", "", heading.strip().casefold())
    return _COLUMN_OF.get(re.sub(r"[\W_]+", "", without_unit))


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])]


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """The first line with two known columns, or failing that with one; and the delimiter that shows the most."""
    fallback = None
    for index, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        known = {mark: len(set(map(_column, _cells(line, mark))) - {None}) for mark in "\t;,"}
        delimiter = max(known, key=known.__getitem__)
        if known[delimiter] > 1:
            return index, delimiter
        fallback = fallback or ((index, delimiter) if known[delimiter] else None)
    if fallback is None:
        raise InputError(f"{path} has no header line. Add one, such as: filename, onset, offset, event_label.")
    return fallback


def read_table(path: Path) -> Table:
    """Takes tabs, commas or semicolons, and skips a title above the header."""
    lines = list(io.StringIO(unicodedata.normalize("NFC", read_text(path)), newline=None))
    header, delimiter = _find_header(path, lines)
    headings = _cells(lines[header], delimiter)
    while not headings[-1]:
        headings.pop()
    return Table(path, delimiter, headings, _positions(path, headings), header + 1, lines[header + 1 :])


def read_headless(path: Path, headings: list[str]) -> Table:
    """A benchmark's tab-separated file that has no header."""
    lines = list(io.StringIO(read_text(path), newline=None))
    return Table(path, "\t", headings, {name: i for i, name in enumerate(headings)}, 0, lines)


def tables_in(folder: Path) -> list[Path]:
    paths = [
        path for path in sorted(folder.iterdir()) if path.suffix.lower() in (".tsv", ".csv") and path.name[0] != "."
    ]
    if not paths:
        raise InputError(f"{folder} holds no .tsv or .csv files.")
    return paths


def _positions(path: Path, headings: list[str]) -> dict[str, int]:
    """A column under its standard name wins over one under another usual name, such as a class named Stop."""
    positions = {}
    for column in _HEADINGS:
        named = [i for i, heading in enumerate(headings) if _column(heading) == column]
        named = [i for i in named if headings[i].casefold() == column] or named
        if len(named) > 1:
            both = " and ".join(repr(headings[i]) for i in named)
            raise InputError(f"{path}: the columns {both} could each be {column}. Rename or remove one.")
        if named:
            positions[column] = named[0]
    return positions
