"""Columns under unknown headings. One that could change what a row means is never passed over unasked."""

import re
from itertools import pairwise

from sed_core.base.errors import InputError
from sed_core.base.text import BLANK, NUMBER
from sed_core.corpus.config import option
from sed_core.labels.tables import Table

_ABSENT = "0|0.0|no|n|false|absent|not present|not_present|neg|negative|f|-1|rejected|wrong|incorrect|false positive"
PRESENCE = dict.fromkeys(_ABSENT.split("|"), False) | dict.fromkeys("1 1.0 yes y t true present pos x".split(), True)  # noqa: SIM905
_DOUBTS = {word for word, present in PRESENCE.items() if not (present or word in ("0", "0.0", "-1", "f"))}
_DOUBTS |= {"?", "unk", "unsure", "uncertain", "invalid", "reject", "deleted", "fp", "nein", "non"}
_OF_A_REVIEW = re.compile("valid|verif|correct|confirm|review|check|accept|reject|exclu|delet|absen|status|certain")
_MARKS = [{"", "x"}, {"", "yes"}, {"", "y"}, {"", "true"}, {"t", "f"}, {"1", "-1"}, {"1", "0", "-1"}]
_OF_A_LIKELIHOOD = re.compile("confid|prob|score|likel")
_OF_CLASSES = re.compile(r"(?i)(species|class|label|category|taxon)(s|id)?($|[\W_])")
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
    columns = [
        i
        for i in table.headings.unread
        if not (_HARMLESS.fullmatch(names[i].casefold()) or re.search(r"(?i)[\W_]id$", names[i]))
    ]
    marked = [i for i in columns if {cells[i].casefold() for _, cells in table.rows} <= {"", *PRESENCE}]
    others = [i for i in _values(table).keys() - marked if not re.search("(?i)remark|note|comment", names[i])]
    return marked if len(marked) > 1 and not others and not any(_is_of_a_review(table, i) for i in marked) else []


def like_labels(table: Table) -> list[str]:
    """The headings of columns that sound like classes, or whose values tell recordings apart as classes would."""
    names, values = table.headings.names, _values(table)
    return [
        names[i]
        for i in table.headings.unread
        if _OF_CLASSES.search(names[i]) or 1 < len(values.get(i, ())) < len(table.rows)
    ]


def _is_of_a_review(table: Table, column: int) -> bool:
    return bool(_OF_A_REVIEW.search(table.headings.names[column].casefold()))


def _could_say_absent(heading: str, values: set[str], soft_values_count: bool) -> bool:
    filled, is_review = values - BLANK, bool(_OF_A_REVIEW.search(heading)) and len(values) > 1
    numbers = [float(value.replace(",", ".")) for value in filled if NUMBER.fullmatch(value)]
    # A likelihood may be in percent.
    top = 100 if _OF_A_LIKELIHOOD.search(heading) and max(numbers, default=0) > 1 else 1
    is_soft = (
        soft_values_count and len(numbers) == len(filled) > 0 and 0 <= min(numbers) < top / 2 and max(numbers) <= top
    )
    is_mark = values in _MARKS or bool(filled & _DOUBTS) or any(value.startswith("not ") for value in filled)
    if _HARMLESS.search(heading):  # "verified by" holds names, but "verified by expert" may not
        return (is_review and (is_mark or filled <= PRESENCE.keys())) or (
            is_soft and bool(_OF_A_LIKELIHOOD.search(heading))
        )
    return is_mark or is_review or is_soft


def refuse_what_could_say_absent(table: Table, soft_values_count: bool) -> None:
    for column in table.headings.unread:
        heading, values = table.headings.names[column], {cells[column].casefold() for _, cells in table.rows}
        if _could_say_absent(heading.casefold(), values, soft_values_count):
            choices = [option(columns={heading: role}) for role in ("presence", "ignore")]
            problem = f"{table.path}: the column {heading!r} could say that a label is absent"
            raise InputError(f"{problem}. If so, give {choices[0]}; if not, {choices[1]}.")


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
