"""Several tags in one cell, where a class's own name may hold a comma."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from sed_core.base.errors import InputError
from sed_core.corpus.config import option

_SEPARATOR = re.compile(r"(\s*[,;|]\s*)")


def split_tags(
    cells: Sequence[str], known: set[str], whole_names: Sequence[str] | None, origin: object, is_singular: bool = False
) -> dict[str, set[str]]:
    """The tags in each cell. Commas, semicolons and bars separate, except in a name that is quoted or known.

    `rain, wind` and `Air horn, truck horn` look alike. Unless `whole_names` is given, such a pair is refused if neither
    part stands alone, one never comes without the other, and it recurs or `is_singular` says that cells hold one name.
    """
    parts = {cell: _parts(cell, known.union(whole_names or ())) for cell in set(cells)}
    count = Counter(name for cell in cells for name in parts[cell][::2])
    pairs = Counter(tuple(own[i - 1 : i + 2]) for own in map(parts.get, cells) if own for i in range(1, len(own), 2))
    alone = known | {own[0] for own in parts.values() if len(own) == 1}
    doubtful = [
        first + mark + second
        for (first, mark, second), times in pairs.items()
        if mark != "," and not {first, second} & alone
        if (times in (count[first], count[second]) if is_singular else times == count[first] == count[second] > 1)
    ]
    if doubtful and whole_names is None:
        remedy = f"For one, give {option(whole_names=doubtful)}; for two, {option(whole_names=[])}"
        raise InputError(f"{origin}: {doubtful[0]!r} could be one class or two. {remedy}.")
    return {cell: set(own[::2]) - {""} for cell, own in parts.items()}


def _parts(cell: str, whole: set[str]) -> list[str]:
    """Names and separators by turns."""
    if cell in whole:
        return [cell]
    if listed := re.fullmatch(r"\[(['\"].*['\"])?\]", cell):  # as pandas writes a list
        return [part for _, name in re.findall(r"(['\"])(.*?)\1(?:,|$)", listed[1] or "") for part in (",", name)][1:]
    if '"' in cell and "," in cell:
        names = next(csv.reader([" ".join(cell.splitlines())], skipinitialspace=True))
        return [part for name in names for part in (",", name.strip())][1:]
    pieces, parts = _SEPARATOR.split(cell), list[str]()
    while pieces:
        end = next((end for end in range(len(pieces), 1, -2) if "".join(pieces[:end]) in whole), 1)
        parts, pieces = [*parts, "".join(pieces[:end]), *pieces[end : end + 1]], pieces[end + 1 :]
    return parts
