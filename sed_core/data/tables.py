"""Delimited text as people save it. This is the one reader of users' tables."""

import csv
import io
import math
import re
import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sed_core.data.names import is_audio
from sed_core.errors import InputError
from sed_core.text import read_text, unguarded
from sed_core.timegrid import LONGEST_SECONDS, SECOND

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
# How R, pandas and spreadsheets write an empty cell. As a label beside two times, each is an ordinary name.
BLANK = {"", "nan", "na", "n/a", "#n/a", "null", "none"}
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
                line, cells = self.header_line + reader.line_num, [unguarded(cell.strip()) for cell in given]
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

    def find(self, heading: str) -> list[int]:
        """The columns with this heading, whatever its case, spaces and unit."""
        return [i for i, own in enumerate(self.headings) if _bare(own) == _bare(heading)]

    def fall_back(self, column: str, headings: Sequence[str]) -> None:
        """Unless the column is there under a usual heading, take the first of these."""
        found = [i for heading in headings for i in self.find(heading)]
        if found and column not in self.columns:
            self.columns[column] = found[0]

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


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


@lru_cache(maxsize=4096)
def _bare(heading: str) -> str:
    return re.sub(
        r"[\W_]+",
        "",
        re.sub(r"[ _(\[]+(s|secs?|seconds)[)\]]?$", "", unicodedata.normalize("NFKC", heading).strip().casefold()),
    )


def column_of(heading: str) -> str | None:
    return _COLUMN_OF.get(_bare(heading))


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])]


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """The first line with two known columns, or failing that with one; and the delimiter that shows the most."""
    fallback = None
    for index, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        if _event_row(line):
            break
        known = {mark: len(set(map(column_of, _cells(line, mark))) - {None}) for mark in "\t;,"}
        delimiter = max(known, key=known.__getitem__)
        if known[delimiter] > 1:
            return index, delimiter
        fallback = fallback or ((index, delimiter) if known[delimiter] else None)
    return fallback


def _event_row(line: str) -> tuple[str, int] | None:
    """The delimiter and the onset's position, if the line is [file, [scene,]] onset, offset, and more."""
    for delimiter in "\t;, ":
        numeric = list(map(is_number, cells := _cells(line, delimiter)))
        # A label may be a number, and so may a file's name.
        start = 1 if numeric[:4] == [True, True, True, False] and cells[3] else 0
        for first in range(start, 1 if delimiter == " " else 3):
            if numeric[first : first + 2] == [True, True]:
                return delimiter, first
    return None


def _without_header(path: Path, lines: list[str]) -> Table | None:
    """Audacity's label tracks and DCASE's text files, which may be empty."""
    # Audacity puts a label's frequencies on a line of their own.
    lines = ["" if re.match(r"\s*\"?\\", line) else line for line in lines]
    index, layout = next(((i, found) for i, line in enumerate(lines) if (found := _event_row(line))), (0, None))
    if layout is None and "".join(lines).strip(" \t\n;,"):
        return None
    delimiter, first = layout or ("\t", 0)
    if delimiter == " ":
        delimiter, lines = "\t", ["\t".join(line.split(None, 2)) for line in lines]
    above = [list(filter(None, _cells(line, delimiter))) for line in lines[:index]]
    # Lines above the first event are a title, unless they could be rows themselves, or a header of unknown columns.
    title = 0 if any(is_audio(cell) or is_number(cell) for cells in above for cell in cells) else index
    if title and max(map(len, above)) > 2:
        return None
    headings = [*["filename", "scene"][:first], "onset", "offset", "event_label"]
    headings += [""] * (len(_cells(lines[index], delimiter)) - len(headings) if layout and delimiter == "\t" else 0)
    return Table(path, delimiter, headings, _positions(path, headings), title, lines[title:] if layout else [])


def read_table(path: Path, label_column: str | None = None, may_lack_header: bool = False) -> Table:
    """Takes tabs, commas or semicolons, and skips a title above the header. `label_column` heads the labels."""
    lines = list(io.StringIO(unicodedata.normalize("NFC", read_text(path)), newline=None))
    if (found := _find_header(lines)) is None:
        if may_lack_header and (table := _without_header(path, lines)):
            return table
        raise InputError(f"{path} has no header line. Add one, such as: filename, onset, offset, event_label.")
    header, delimiter = found
    headings = _cells(lines[header], delimiter)
    while not headings[-1]:
        headings.pop()
    return Table(path, delimiter, headings, _positions(path, headings, label_column), header + 1, lines[header + 1 :])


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


def ambiguous(path: Path, headings: list[str], column: str) -> InputError:
    remedy = "Rename or remove one" + (", or for a corpus set data.label_column." if column == "event_label" else ".")
    return InputError(f"{path}: the columns {' and '.join(map(repr, headings))} could each be {column}. {remedy}")


def _positions(path: Path, headings: list[str], label_column: str | None = None) -> dict[str, int]:
    """A column under its standard name wins over one under another usual name, such as a class named Stop."""
    positions = {}
    for column in _HEADINGS:
        named = [i for i, heading in enumerate(headings) if column_of(heading) == column]
        named = [i for i in named if headings[i].casefold() == column] or named
        if label_column and column.startswith("event_label") and (named or column == "event_label"):
            named = [i for i, heading in enumerate(headings) if _bare(heading) == _bare(label_column)]
            if not named and any(column_of(heading) in ("event_label", "event_labels") for heading in headings):
                raise InputError(f"{path} has no column {label_column!r}, only: {', '.join(headings)}.")
            named = named if column == "event_label" else []
        if len(named) > 1:
            raise ambiguous(path, [headings[i] for i in named], column)
        if named:
            positions[column] = named[0]
    return positions
