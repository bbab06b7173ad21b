"""Delimited text as people save it. This is the one reader of users' tables."""

import csv
import io
import math
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sed_core.errors import InputError
from sed_core.parsing import read_text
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
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


@dataclass
class Table:
    """`rows` are (line number, cells); `columns` gives the position of each known column."""

    path: Path
    headings: list[str]
    columns: dict[str, int]
    rows: list[tuple[int, list[str]]]
    _decimal_marks: set[str] = field(default_factory=set)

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


def _column(heading: str) -> str | None:
    without_unit = re.sub(r"[ _(\[]+(s|secs?|seconds)[)\]]?$", "", heading.strip().casefold())
    return _COLUMN_OF.get(re.sub(r"[\W_]+", "", without_unit))


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """The line and the delimiter that give the most known columns."""
    known, index, delimiter = max(
        (
            (len({_column(cell) for cell in next(csv.reader([line[:100_000]], delimiter=mark), [])} - {None}), -i, mark)
            for i, line in enumerate(islice(lines, _LINES_ABOVE_HEADER))
            for mark in "\t;,"
        ),
        key=lambda candidate: candidate[:2],
        default=(0, 0, ""),
    )
    if not known:
        raise InputError(f"{path} has no header line. Add one, such as: filename, onset, offset, event_label.")
    return -index, delimiter


def read_table(path: Path) -> Table:
    """Takes tabs, commas or semicolons; skips a title above the header, and empty rows."""
    lines = list(io.StringIO(unicodedata.normalize("NFC", read_text(path)), newline=None))
    header, delimiter = _find_header(path, lines)
    reader = csv.reader(lines[header:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        (_, headings), *rows = [(header + reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {header + reader.line_num}: {error}. Check its quotation marks.") from error
    while not headings[-1]:
        headings.pop()
    table = Table(path, headings, _positions(path, headings), [])
    for line, cells in rows:
        if any(cells[len(headings) :]):
            problem = f"more cells than the {len(headings)} of the header. Quote cells that hold {delimiter!r}."
            raise table.error(line, problem)
        # Tables joined end to end repeat their header.
        if any(cells) and cells[: len(headings)] != headings:
            table.rows.append((line, cells + [""] * (len(headings) - len(cells))))
    return table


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
