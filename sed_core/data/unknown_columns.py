"""Columns under unknown headings. One that could change what a row means is never passed over unasked."""

import re
from itertools import pairwise

from sed_core.data.config import option
from sed_core.data.tables import Table
from sed_core.errors import InputError
from sed_core.text import BLANK, NUMBER

_ABSENT = "0|0.0|no|n|false|absent|not present|not_present|neg|negative|rejected|wrong|incorrect|false positive"
PRESENCE = dict.fromkeys(_ABSENT.split("|"), False) | dict.fromkeys("1 1.0 yes y true present pos x".split(), True)  # noqa: SIM905
_DOUBTS = {word for word, present in PRESENCE.items() if not (present or word[0] == "0")}
_DOUBTS |= {"?", "unk", "unsure", "uncertain", "invalid", "reject", "deleted", "fp", "nein", "non"}
_OF_A_REVIEW = re.compile("valid|verif|correct|confirm|review|check|accept|reject|exclu|delet|absen|status|certain")
_HARMLESS = re.compile(
    r"\((s|hz|db.*|u|bits|samples|frames)\)$|(^|[\W_])(selection|view|channels?|fold|take|id|site|location|lat|latitude"
    r"|lon|longitude|date|year|month|day|hour|freq|frequency|rate|by|recordist|recorder|device|licen[cs]e|url)($|[\W_])"
)


def _values(table: Table) -> dict[int, set[str]]:
    """Of each unknown column that is not known to be a measurement or a note on the recording."""
    columns = (i for i in table.headings.unread if not _HARMLESS.search(table.headings.names[i].casefold()))
    return {i: {cells[i].casefold() for _, cells in table.rows} for i in columns}


def one_hot_columns(table: Table) -> list[int]:
    """Several columns of marks such as 0 and 1, if no other unknown column could be the labels or a review of them."""
    names = table.headings.names
    # A class may well be named "passing by" or "high frequency".
    columns = [i for i in table.headings.unread if not _HARMLESS.fullmatch(names[i].casefold())]
    marked = [i for i in columns if {cells[i].casefold() for _, cells in table.rows} <= {"", *PRESENCE}]
    others = [i for i in _values(table).keys() - marked if not re.search("(?i)remark|note|comment", names[i])]
    return marked if len(marked) > 1 and not others and not any(_is_of_a_review(table, i) for i in marked) else []


def like_labels(table: Table) -> list[str]:
    """The headings of columns whose values tell recordings apart, as classes would."""
    return [table.headings.names[i] for i, values in _values(table).items() if 1 < len(values) < len(table.rows)]


def _is_of_a_review(table: Table, column: int) -> bool:
    return bool(_OF_A_REVIEW.search(table.headings.names[column].casefold()))


def refuse_what_could_say_absent(table: Table, soft_values_count: bool) -> None:
    for column, values in _values(table).items():
        filled, heading = values - BLANK, table.headings.names[column]
        numbers = [float(value.replace(",", ".")) for value in filled if NUMBER.fullmatch(value)]
        is_soft = len(numbers) == len(filled) > 0 and 0 <= min(numbers) < 0.5 and max(numbers) <= 1
        is_review = values == {"", "x"} or (_is_of_a_review(table, column) and len(values) > 1)
        if filled & _DOUBTS or is_review or (is_soft and soft_values_count):
            remedy = (
                f"If so, give {option(columns={heading: 'presence'})}; if not, {option(columns={heading: 'ignore'})}"
            )
            raise InputError(f"{table.path}: the column {heading!r} could say that a label is absent. {remedy}.")


def refuse_what_could_be_times(table: Table) -> None:
    """Beside tags: two columns that rise, or a start beside a duration. A time of day, such as 0530, is none."""
    names, numeric = table.headings.names, {}
    for column, values in _values(table).items():
        if (filled := values - BLANK) and all(re.fullmatch(r"(?!0\d{3}$|\d{10})[\d.,:]*\d", each) for each in filled):
            numeric[column] = bool(re.search("[.,:]", "".join(filled)))
    timely = [
        i for i in numeric if re.search("from|start|begin|onset|time|t0|t1|min|sample|frame", names[i].casefold())
    ]
    found = [{names[i]: "onset"} for i in timely if "duration" in table.columns]
    for first, second in pairwise(numeric):
        pairs = (
            [cell.replace(",", ".").replace(":", "") for cell in (row[first], row[second])] for _, row in table.rows
        )
        rise = all(float(a) <= float(b) for a, b in pairs if NUMBER.fullmatch(a) and NUMBER.fullmatch(b))
        if rise and (numeric[first] or numeric[second] or first in timely):
            found.append({names[first]: "onset", names[second]: "offset"})
    if found:
        remedy = f"If they are times, give {option(columns=found[-1])}"
        remedy += f"; if not, {option(columns=dict.fromkeys(found[-1], 'ignore'))}"
        raise InputError(f"{table.path}: what {' and '.join(map(repr, found[-1]))} holds is unclear. {remedy}.")
