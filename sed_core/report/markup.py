"""Tables as plain text, Markdown, LaTeX and CSV. In each, users' names stay text."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from sed_core.base.text import guarded
from sed_core.report.tables import Grid

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " "}
)


def _aligned(grid: Grid, escape: Callable[[str], str], stress: str) -> list[list[str]]:
    """The heading and the rows, escaped and padded to their columns' widths."""
    lines = [list(map(escape, grid.headings))]
    for i, row in enumerate(grid.rows):
        lines.append([stress % escape(cell) if (i, j) in grid.best else escape(cell) for j, cell in enumerate(row)])
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    justify = [str.ljust if is_text else str.rjust for is_text in grid.is_text]
    return [[pad(cell, width) for pad, cell, width in zip(justify, line, widths, strict=True)] for line in lines]


def as_text(grid: Grid) -> str:
    heading, *rows = ("  ".join(line).rstrip() for line in _aligned(grid, str, "%s"))
    return "\n".join([grid.title, heading, "-" * max(map(len, [heading, *rows])), *rows, *grid.notes]) + "\n"


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(text.split()))


def as_markdown(grid: Grid) -> str:
    heading, *rows = _aligned(grid, escape_markdown, "**%s**")
    rule = ["-" * (len(cell) - 1) + ("-" if grid.is_text[j] else ":") for j, cell in enumerate(heading)]
    table = "\n".join(f"| {' | '.join(line)} |" for line in (heading, rule, *rows))
    return "\n\n".join([f"### {escape_markdown(grid.title)}", table, *map(escape_markdown, grid.notes)]) + "\n"


def as_latex(grid: Grid) -> str:
    """A floating table. It needs the booktabs package."""
    heading, *rows = (
        " & ".join(line) + r" \\" for line in _aligned(grid, lambda t: t.translate(_LATEX), r"\textbf{%s}")
    )
    caption = " ".join([f"{grid.title}.", *grid.notes]).translate(_LATEX)
    columns = "".join("l" if is_text else "r" for is_text in grid.is_text)
    opening = [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}", rf"\begin{{tabular}}{{{columns}}}"]
    body = [r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*opening, *body, r"\end{tabular}", r"\end{table}"]) + "\n"


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
