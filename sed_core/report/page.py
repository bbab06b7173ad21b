"""The whole report: as one self-contained page, as Markdown, and as text for a terminal."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from sed_core.report.markup import as_markdown, as_text, escape_markdown
from sed_core.report.tables import Grid


@dataclass(frozen=True)
class Picture:
    title: str
    png: bytes
    mp3: bytes = b""


@dataclass(frozen=True)
class Folded:
    """A table that the page shows on a click."""

    grid: Grid


@dataclass(frozen=True)
class Report:
    """`summary` is what the terminal and the Markdown show. `sections` are the page's, by heading."""

    name: str
    description: str
    warnings: Sequence[str]
    summary: Sequence[Grid]
    sections: dict[str, list[Grid | Folded | Picture]] = field(default_factory=dict)
    # By heading, such as the deviations.
    lists: dict[str, Sequence[str]] = field(default_factory=dict)

    def as_html(self) -> str:
        template = Path(__file__).with_name("report.html.j2").read_text(encoding="utf-8")
        page = jinja2.Template(template, autoescape=True, trim_blocks=True)
        return str(page.render(vars(self), base64=lambda data: base64.b64encode(data).decode()))

    def as_markdown(self) -> str:
        blocks = [escape_markdown(text) + "\n" for text in (self.description, *self.warnings) if text]
        blocks += map(as_markdown, self.summary)
        for heading, items in self.lists.items():
            blocks += (
                [f"### {heading}\n\n" + "".join(f"- {escape_markdown(item)}\n" for item in items)] if items else []
            )
        return "\n".join(blocks)

    def as_text(self) -> str:
        blocks = list(map(as_text, self.summary))
        blocks += [
            "".join([f"{heading}\n", *(f"- {item}\n" for item in items)])
            for heading, items in self.lists.items()
            if items
        ]
        return "\n".join([*blocks, *filter(None, [self.description, *self.warnings])]) + "\n"
