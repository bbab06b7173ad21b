"""Delimited text as people save it. This is the one reader of users' tables."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sed_core.base.errors import InputError
from sed_core.base.text import NUMBER, read_decoded, unguarded
from sed_core.base.timegrid import LONGEST_SECONDS, SECOND
from sed_core.corpus.config import DataConfig, option
from sed_core.corpus.names import is_audio
from sed_core.labels.columns import Headings, role_of

_LINES_ABOVE_HEADER = 50
_ENDLESS = re.compile(r"[+-]?(inf|infinity|nan)", re.IGNORECASE)
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d*)?)")


@dataclass
class Table:
    """`body` is the lines below the header. Without a header, the headings are the columns' numbers."""

    path: Path
    headings: Headings
    delimiter: str = "\t"
    header_line: int = 0
    body: list[str] = field(default_factory=list)
    encoding: str = "utf_8"
    _decimal_marks: set[str] = field(default_factory=set)

    @property
    def columns(self) -> dict[str, int]:
        return self.headings.positions

    @cached_property
    def rows(self) -> list[tuple[int, list[str]]]:
        """(line number, cells), without empty rows."""
        reader = csv.reader(self.body, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        rows, width = [], len(self.headings.names)
        try:
            for given in reader:
                line, cells = self.header_line + reader.line_num, [unguarded(cell.strip()) for cell in given]
                if any(cells[width:]):
                    raise self.error(line, f"more cells than the {width} columns. Quote those with {self.delimiter!r}.")
                # Tables joined end to end repeat their header.
                if any(cells) and (self.headings.are_numbers or cells[:width] != self.headings.names):
                    rows.append((line, cells + [""] * (width - len(cells))))
        except csv.Error as error:
            raise self.error(self.header_line + reader.line_num, f"{error}. Check its quotation marks.") from error
        return rows

    def numbers(self, columns: list[int]) -> NDArray[np.float64]:
        """(row, column). Infinities and NaN pass."""
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            plain = np.loadtxt(self.body, delimiter=self.delimiter, comments=None, ndmin=2)
            if plain.shape[1] == len(self.headings.names):
                return plain[:, columns]
        # Cell by cell, which takes all that `rows` does and names the cell that is wrong.
        cells = ((line, self.headings.names[i], row[i]) for line, row in self.rows for i in columns)
        values = [float(text) if _ENDLESS.fullmatch(text) else self.number(line, at, text) for line, at, text in cells]
        return np.array(values).reshape(-1, len(columns))

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}")

    def number(self, line: int, name: str, text: str) -> float:
        """A time on a clock, [hh:]mm:ss.s, is its seconds."""
        clock = _CLOCK.fullmatch(text)
        if not (clock or NUMBER.fullmatch(text)):
            raise self.error(line, f"{name} is {text!r}, which is not a plain number.")
        self._decimal_marks.update(mark for mark in ".," if mark in text)
        if len(self._decimal_marks) > 1:
            raise self.error(line, f"{name} is {text!r}, in a file with both decimal points and commas. Use one.")
        hours, minutes, seconds = clock.groups(0) if clock else (0, 0, text)
        return 3600 * float(hours) + 60 * float(minutes) + float(str(seconds).replace(",", "."))

    def per_second(self, column: int, usual_unit: str, rate: Callable[[], int] | None = None) -> float:
        """Of a column of times, in the unit that its heading names or else the usual one. `rate` is the audio's."""
        if (unit := self.headings.unit(column) or usual_unit) != "samples":
            return {"seconds": 1, "milliseconds": 1000, "minutes": 1 / 60}[unit]
        if rate is None:
            raise InputError(f"{self.path}: times in samples need the audio. Give them in seconds.")
        return rate()

    def time(self, line: int, name: str, text: str, per_second: float = 1) -> int:
        """In microseconds."""
        seconds = self.number(line, name, text) / (1 if ":" in text else per_second)
        if not 0 <= seconds <= LONGEST_SECONDS:
            units = f"For other units: {option(time_unit='samples')}, or milliseconds." if seconds > 0 else ""
            problem = f"{name} is {text}. Times are seconds from 0 to {LONGEST_SECONDS:,}. {units}"
            raise self.error(line, problem.strip())
        return round(seconds * SECOND)


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])]


def _find_header(lines: list[str], config: DataConfig) -> tuple[int, str] | None:
    """The first line with two known columns, or failing that with one; and the delimiter that shows the most."""
    fallback = None
    for index, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        if _event_row(line):
            break
        known = {mark: len({role_of(cell, config) for cell in _cells(line, mark)} - {None}) for mark in "\t;,"}
        delimiter = max(known, key=known.__getitem__)
        if known[delimiter] > 1:
            return index, delimiter
        fallback = fallback or ((index, delimiter) if known[delimiter] else None)
    return fallback


def _is_time(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or _CLOCK.fullmatch(cell))


def _event_row(line: str) -> tuple[str, int] | None:
    """The delimiter and the onset's position, if the line is [file, [scene,]] onset, offset, and more."""
    for delimiter in "\t;, ":
        numeric = list(map(_is_time, cells := _cells(line, delimiter)))
        # A label may be a number, and so may a file's name.
        start = 1 if numeric[:4] == [True, True, True, False] and cells[3] else 0
        for first in range(start, 1 if delimiter == " " else 3):
            if numeric[first : first + 2] == [True, True]:
                return delimiter, first
    return None


def _without_header(path: Path, lines: list[str], config: DataConfig) -> Table | None:
    """Audacity's label tracks and DCASE's text files, which may be empty, and may end each row with a soft label."""
    # Audacity puts a label's frequencies on a line of their own.
    lines = ["" if re.match(r"\s*\"?\\", line) else line for line in lines]
    index, layout = next(((i, found) for i, line in enumerate(lines) if (found := _event_row(line))), (0, None))
    if layout is None and "".join(lines).strip(" \t\n;,"):
        return None
    delimiter, first = layout or ("\t", 0)
    if delimiter == " ":
        soft = (re.sub(r"(?<=\S) +(?=[01]\.\d+$)", "\t", "\t".join(line.split(None, 2)).strip()) for line in lines)
        delimiter, lines = "\t", list(soft)
    above = [list(filter(None, _cells(line, delimiter))) for line in lines[:index]]
    # Lines above the first event are a title, unless they could be rows themselves, or a header of unknown columns.
    title = 0 if any(is_audio(cell) or _is_time(cell) for cells in above for cell in cells) else index
    if title and max(map(len, above)) > 2:
        return None
    roles = [*["filename", "ignore"][:first], "onset", "offset", "event_label"]
    further = _cells(lines[index].rstrip(f"{delimiter} \n"), delimiter)[len(roles) :] if layout else []
    if len(further) == 1 and re.fullmatch(r"0?[.,]\d+|[01]([.,]0*)?|\d(\.\d+)?e-\d+", further[0]):
        roles.append("confidence")
    elif delimiter == "\t" or any(key.isdigit() for key in config.columns):
        roles += [""] * len(further)
    return Table(path, Headings.numbered(path, roles, config), delimiter, title, lines[title:] if layout else [])


def read_table(path: Path, config: DataConfig = DataConfig(), may_lack_header: bool = False) -> Table:
    """Takes tabs, commas or semicolons, and skips a title above the header."""
    text, encoding = read_decoded(path, config.encoding)
    if "```" in text:  # the fences around a table that was pasted from a chat or a Markdown page
        text = re.sub(r"(?m)^```\w*(?=\r?$)", "", text)
    lines = list(io.StringIO(unicodedata.normalize("NFC", text), newline=None))
    if found := _find_header(lines, config):
        header, delimiter = found
        names = _cells(lines[header], delimiter)
        while not names[-1]:
            names.pop()
        return Table(path, Headings.named(path, names, config), delimiter, header + 1, lines[header + 1 :], encoding)
    if not (table := may_lack_header and _without_header(path, lines, config)):
        remedy = (
            f"Add one, such as filename, onset, offset, event_label; or give {option(columns={'HEADING': 'onset'})}"
        )
        raise InputError(f"{path} has no header line with a known heading. {remedy} and so on.")
    table.encoding = encoding
    return table


def read_headless(path: Path, roles: list[str]) -> Table:
    """A benchmark's tab-separated file that has no header."""
    lines = list(io.StringIO(read_decoded(path)[0], newline=None))
    return Table(path, Headings.numbered(path, roles, DataConfig()), body=lines)


def tables_in(folder: Path) -> list[Path]:
    paths = [
        each for each in sorted(folder.iterdir()) if each.suffix.lower() in (".tsv", ".csv") and each.name[0] != "."
    ]
    if not paths:
        raise InputError(f"{folder} holds no .tsv or .csv files.")
    return paths
