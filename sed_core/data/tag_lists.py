"""Several tags in one cell, where a class's own name may hold a comma."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise


def split_tags(cells: Sequence[str], known: set[str]) -> dict[str, set[str]]:
    """The tags in each cell, which commas separate.

    A comma belongs to a name that is quoted or `known`, and to "a, b" if in two cells or more neither part comes
    without the other. Semicolons and bars separate too, if some part between them is a tag by itself.
    """
    parts = {cell: _parts(cell, known) for cell in set(cells)}
    count = Counter(part for cell in cells for part in parts[cell])
    pairs = Counter(pair for cell in cells for pair in pairwise(parts[cell]) if ", ".join(pair) in cell)
    bound = {(a, b) for (a, b), times in pairs.items() if times == count[a] == count[b] > 1 and not {a, b} & known}
    tags = {}
    for cell, names in parts.items():
        joined = names[:1]
        for pair in pairwise(names):
            joined.append(f"{joined.pop()}, {pair[1]}" if pair in bound else pair[1])
        tags[cell] = {tag for name in joined for tag in _between_bars(name, known, count)}
    return tags


def names_with_commas(cells: set[str], alone: set[str]) -> set[str]:
    """Species such as "Warbler, Reed"; or none, if any cell is a list, as when a part of it is found `alone`."""
    names = {cell for cell in cells if "," in cell}
    are_lists = any(re.search(r'["\[|]|,(?!\s)', cell) or alone & set(re.split(r",\s+", cell)) for cell in names)
    return set() if are_lists else names


def _parts(cell: str, known: set[str]) -> list[str]:
    if cell not in known and (listed := re.fullmatch(r"\[(['\"].*['\"])?\]", cell)):  # as pandas writes a list
        return [name for _, name in re.findall(r"(['\"])(.*?)\1(?:,|$)", listed[1] or "")]
    if cell in known or "," not in cell:
        return [cell] if cell else []
    pieces, names = next(csv.reader([" ".join(cell.splitlines())], skipinitialspace=True)), list[str]()
    while pieces:
        runs = (
            (count, mark.join(pieces[:count]).strip()) for count in range(len(pieces), 1, -1) for mark in (", ", ",")
        )
        count, name = next((run for run in runs if run[1] in known), (1, pieces[0].strip()))
        names, pieces = [*names, name], pieces[count:]
    return list(filter(None, names))


def _between_bars(name: str, known: set[str], count: Counter[str]) -> list[str]:
    parts = list(filter(None, map(str.strip, re.split("[;|]", name))))
    return parts if name not in known and any(part in known or part in count for part in parts) else [name]
