"""Columns under unknown headings that look like labels or times, which must not be lost in silence."""

import re
from itertools import pairwise

from sed_core.data.tables import BLANK, Table, is_number


def is_like_labels(table: Table, column: int) -> bool:
    """By its heading, or as one class's column of noughts and ones."""
    marks = {cells[column].casefold() for _, cells in table.rows} - BLANK
    is_named = _words(table, column) & {"label", "labels", "class", "species", "category", "target", "taxon"}
    return bool(is_named) or marks in ({"0", "1"}, {"0.0", "1.0"}, {"true", "false"}, {"x"})


def _words(table: Table, column: int) -> set[str]:
    return set(re.split(r"[\W_]+", table.headings[column].casefold()))


def like_times(table: Table, columns: list[int]) -> list[int]:
    """Two that rise, or a start beside a duration. A time of day, such as 0530, or of the epoch is none."""

    def is_start(column: int) -> bool:
        filled = [cells[column] for _, cells in table.rows if cells[column].casefold() not in BLANK]
        are_seconds = filled and all(is_number(cell) and not re.match(r"0\d|\d{7}", cell) for cell in filled)
        return bool(are_seconds and "duration" in table.columns and _words(table, column) & {"time", "start", "begin"})

    return [b for a, b in pairwise(columns) if _rises(table, a, b)] or list(filter(is_start, columns))


def _rises(table: Table, first: int, second: int) -> bool:
    """Whether two columns could be onsets and offsets."""
    pairs = [(cells[first], cells[second]) for _, cells in table.rows]
    pairs = [(a, b) for a, b in pairs if not {a.casefold(), b.casefold()} & BLANK]
    if not pairs or not all(is_number(cell.replace(":", "")) for pair in pairs for cell in pair):
        return False
    headings = f"{table.headings[first]} {table.headings[second]}".casefold()
    has_fractions = any(re.search("[.,:]", a + b) for a, b in pairs) and "lat" not in headings
    if not has_fractions and not re.search(r"from|start|begin|onset|time|t0|t1|min|sample|frame", headings):
        return False
    return all(":" in a + b or float(a.replace(",", ".")) <= float(b.replace(",", ".")) for a, b in pairs)
