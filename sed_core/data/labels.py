"""Label tables: events, tags, or only a list of clips."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sed_core.data.names import clip_id
from sed_core.data.tables import Table, read_table
from sed_core.errors import InputError

Supervision = Literal["strong", "weak", "unlabelled"]
LabelledSpan = tuple[str, int, int]

# How R, pandas and spreadsheets write an empty cell. As a label beside two times, each is an ordinary name.
_BLANK = {"", "nan", "na", "n/a", "#n/a", "null", "none"}


@dataclass
class Labels:
    """By clip id, in the table's order. A listed clip without entries has no events."""

    supervision: Supervision
    events: dict[str, list[LabelledSpan]] = field(default_factory=dict)
    tags: dict[str, set[str]] = field(default_factory=dict)

    @property
    def classes(self) -> set[str]:
        return set().union(*self.tags.values())


def clip_ids(table: Table) -> list[str]:
    """One for each row. Files of one name in different folders cannot be told apart, so they are refused."""
    ids, folders = [], dict[str, str]()
    for line, cells in table.rows:
        name = cells[table.columns["filename"]]
        ids.append(clip_id(name))
        if not ids[-1]:
            raise table.error(line, "the file name is empty. Give it on every row.")
        folder = name.replace("\\", "/").removeprefix("./").rpartition("/")[0]
        if folder and folders.setdefault(ids[-1], folder) != folder:
            raise table.error(line, f"{name} has the same name as a file in {folders[ids[-1]]}. Rename one.")
    return ids


def read_labels(path: Path) -> Labels:
    table = read_table(path)
    table.require("filename")
    label_column = table.columns.get("event_label", table.columns.get("event_labels"))
    if "onset" in table.columns or "offset" in table.columns:
        if label_column is not None:
            table.columns["event_label"] = label_column
        table.require("filename", "onset", "offset", "event_label")
        return _strong(table)
    # Columns under unknown names may well be times or labels, which would be lost.
    if unknown := [i for i in range(len(table.headings)) if i not in table.columns.values() and not table.is_index(i)]:
        needed = "event_labels" if label_column is None else "onset and offset"
        name = table.headings[unknown[-1]]
        raise InputError(f"{path}: what the column {name!r} holds is unclear. Name {needed}, or remove it.")
    labels = Labels("unlabelled" if label_column is None else "weak")
    for clip, (_, cells) in zip(clip_ids(table), table.rows, strict=True):
        names = [] if label_column is None else cells[label_column].split(",")
        labels.events[clip] = []
        labels.tags.setdefault(clip, set()).update(filter(None, map(str.strip, names)))
    return labels


def _strong(table: Table) -> Labels:
    labels = Labels("strong")
    for clip, (line, cells) in zip(clip_ids(table), table.rows, strict=True):
        events, tags = labels.events.setdefault(clip, []), labels.tags.setdefault(clip, set())
        start, end, label = (cells[table.columns[name]] for name in ("onset", "offset", "event_label"))
        if start.casefold() in _BLANK and end.casefold() in _BLANK:
            if label.casefold() in _BLANK:
                continue
            raise table.error(line, f"{label!r} has no onset and offset. Add them, or remove the label.")
        onset, offset = table.time(line, "onset", start), table.time(line, "offset", end)
        if onset > offset:
            raise table.error(line, f"the onset {start} is after the offset {end}. Correct the row.")
        if not label:
            raise table.error(line, "the event has no label. Add one, or remove the row.")
        events.append((label, onset, offset))
        tags.add(label)
    return labels


def ordered_classes(names: Iterable[str], origin: object) -> tuple[str, ...]:
    """Sorted. Words that differ only by case or spaces are refused; single letters, as for syllables, may."""
    classes, seen = tuple(sorted(set(names))), dict[str, str]()
    for name in classes:
        if (
            other := seen.setdefault("".join(unicodedata.normalize("NFKC", name).split()).casefold().rstrip("."), name)
        ) != name and len(name) > 1:
            raise InputError(f"{origin}: the classes {other!r} and {name!r} differ only by case or spaces. Use one.")
    return classes


def read_durations(path: Path) -> dict[str, int]:
    """Microseconds by clip id. A clip may be listed again with the same duration."""
    table, durations = read_table(path), dict[str, int]()
    table.require("filename", "duration")
    for clip, (line, cells) in zip(clip_ids(table), table.rows, strict=True):
        duration = table.time(line, "duration", cells[table.columns["duration"]])
        if durations.setdefault(clip, duration) != duration:
            raise table.error(line, f"{clip} has another duration further up. Keep one.")
    return durations
