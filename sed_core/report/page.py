"""The whole report: as one self-contained page, as Markdown, and as text for a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from sed_core.report.markup import as_markdown, as_text, escape_markdown
from sed_core.report.tables import Grid


@dataclass(frozen=True)
class Report:
    """`missing` is a sentence on the cells that have no result, or empty."""

    name: str
    description: str
    missing: str
    grids: Sequence[Grid]
    notes: Sequence[str]

    def as_html(self) -> str:
        template = Path(__file__).with_name("report.html.j2").read_text(encoding="utf-8")
        return str(jinja2.Template(template, autoescape=True, trim_blocks=True).render(vars(self)))

    def as_markdown(self) -> str:
        opening = (escape_markdown(text) + "\n" for text in (self.description, self.missing) if text)
        notes = "".join(f"- {escape_markdown(note)}\n" for note in self.notes)
        return "\n".join([*opening, *map(as_markdown, self.grids), notes]).rstrip() + "\n"

    def as_text(self) -> str:
        closing = [*(f"Note: {note}" for note in self.notes), self.missing, self.description]
        return "\n".join([*map(as_text, self.grids), *filter(None, closing)]) + "\n"
