"""Label files: events, tags, or only a list of clips. This is the one reader of users' labels."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sed_core.data.jams import read_jams
from sed_core.data.names import clip_id, labelled_name
from sed_core.data.tables import BLANK, Table, ambiguous, read_table
from sed_core.data.tag_lists import names_with_commas, split_tags
from sed_core.data.unknown_columns import is_like_labels, like_times
from sed_core.errors import InputError, Problems

Supervision = Literal["strong", "weak", "unlabelled"]
LabelledSpan = tuple[str, int, int]

_OTHER_FILE_HEADINGS = ("Begin Path", "Begin File", "Sound File", "Sound Files", "wav", "wav file", "name")
_OTHER_LABEL_HEADINGS = ("Species", "Common Name", "Call Type", "Sound", "Sound Event", "Tag", "Type")
SPLIT_HEADINGS = ("split", "subset", "partition", "set", "part")


@dataclass
class Labels:
    """By clip id, in the file's order. A listed clip without entries has no events."""

    supervision: Supervision
    events: dict[str, list[LabelledSpan]] = field(default_factory=dict)
    tags: dict[str, set[str]] = field(default_factory=dict)
    # The cells that hold tags without times, as they were written.
    lists: dict[str, list[str]] = field(default_factory=dict)
    # Those of them under a heading such as Species.
    species: set[str] = field(default_factory=set)
    # What the columns for the split and for the group say of each clip.
    splits: dict[str, set[str]] = field(default_factory=dict)
    groups: dict[str, set[str]] = field(default_factory=dict)
    # The file names no recording, so its own name does.
    is_sidecar: bool = False
    has_confidence: bool = False
    # Headings of a table without times that are not understood, and those of them that look like labels.
    unread: list[str] = field(default_factory=list)
    like_labels: list[str] = field(default_factory=list)

    @property
    def classes(self) -> set[str]:
        return set().union(*self.tags.values())

    @property
    def timed_classes(self) -> set[str]:
        return {label for events in self.events.values() for label, *_ in events}

    def settle_tags(self, known: set[str]) -> "Labels":
        """Work out `tags`. `known` are classes from other files, whose names may hold commas."""
        cells, known = [cell for own in self.lists.values() for cell in own], known | self.timed_classes
        listed = split_tags(cells, known | names_with_commas(self.species, known.union(cells)))
        for clip, events in self.events.items():
            self.tags[clip] = {label for label, *_ in events}.union(*map(listed.__getitem__, self.lists.get(clip, ())))
        return self


@dataclass(frozen=True)
class Reading:
    """With `mixed`, a row with a label and no times is a tag. `clip_of` turns a cell into a clip's key."""

    label_column: str | None = None
    group_column: str = "group"
    mixed: bool = False
    clip_of: Callable[[str], str] = clip_id


def clip_keys(table: Table, clip_of: Callable[[str], str] = clip_id) -> list[str]:
    """One for each row. Files in different folders that would get one key are refused."""
    keys, folders, problems = [], dict[str, str](), Problems()
    for line, cells in table.rows:
        name = cells[table.columns["filename"]]
        with problems.caught():
            try:
                keys.append(clip_of(name))
            except InputError as error:
                raise table.error(line, str(error)) from None
            if not keys[-1]:
                raise table.error(line, "the file name is empty. Give it on every row.")
            folder = name.replace("\\", "/").removeprefix("./").rpartition("/")[0]
            if folder and folders.setdefault(keys[-1], folder) != folder:
                raise table.error(line, f"{name} has the same name as a file in {folders[keys[-1]]}. Rename one.")
    problems.refuse()
    return keys


def read_labels(path: Path, reading: Reading = Reading()) -> Labels:
    """A table of many recordings; or one recording's Audacity, Raven, DCASE or JAMS file."""
    if path.suffix.lower() == ".jams":
        return Labels("strong", {labelled_name(path.name): read_jams(path)}, is_sidecar=True).settle_tags(set())
    table = read_table(path, reading.label_column, may_lack_header=True)
    table.fall_back("filename", _OTHER_FILE_HEADINGS)
    if not reading.label_column:
        _choose_label_column(table)
    table.fall_back("split", SPLIT_HEADINGS)
    table.fall_back("group", [reading.group_column])
    labels = _timed(table, reading) if table.columns.keys() & {"onset", "offset"} else _untimed(table, reading)
    labels.has_confidence = bool(table.find("confidence"))
    if table.columns.get("event_label") in (*table.find("Species"), *table.find("Common Name")):
        labels.species = {cell for cells in labels.lists.values() for cell in cells}
    return labels.settle_tags(set())


def _choose_label_column(table: Table) -> None:
    """Raven's Annotation is as often a remark as a class, so beside Species it is only one more candidate."""
    usual = table.columns.get("event_label", table.columns.get("event_labels"))
    if usual is None or [usual] == table.find("Annotation"):
        found = [i for heading in ("Annotation", *_OTHER_LABEL_HEADINGS) for i in table.find(heading)]
        if len(filled := [i for i in found if any(cells[i] for _, cells in table.rows)]) > 1:
            raise ambiguous(table.path, [table.headings[i] for i in filled], "event_label")
        table.columns |= {"event_label": (filled or found)[0]} if found else {}


def _rows(table: Table, labels: Labels, reading: Reading) -> list[tuple[str, int, dict[str, str]]]:
    """(clip, line, cells by column). It also lists each clip in `labels`, with its split and group."""
    labels.is_sidecar = "filename" not in table.columns
    own = labelled_name(table.path.name)
    clips = [own] * len(table.rows) if labels.is_sidecar else clip_keys(table, reading.clip_of)
    labels.events = {clip: [] for clip in ([own] if labels.is_sidecar else clips)}
    rows = []
    for clip, (line, cells) in zip(clips, table.rows, strict=True):
        rows.append((clip, line, row := {name: cells[position] for name, position in table.columns.items()}))
        for name, noted in (("split", labels.splits), ("group", labels.groups)):
            if row.get(name):
                noted.setdefault(clip, set()).add(row[name])
    return rows


def _untimed(table: Table, reading: Reading) -> Labels:
    table.require("filename")
    column = next((name for name in ("event_label", "event_labels") if name in table.columns), None)
    # Columns under unknown names may well be labels or times, which would be lost.
    unknown = [i for i in range(len(table.headings)) if i not in table.columns.values() and not table.is_index(i)]
    unclear = like_times(table, unknown) if column else [] if reading.mixed else unknown
    if unclear:
        needed, name = "onset and offset, in seconds" if column else "event_labels", table.headings[unclear[-1]]
        raise InputError(f"{table.path}: what the column {name!r} holds is unclear. Name {needed}, or remove it.")
    labels = Labels("weak" if column else "unlabelled", unread=[table.headings[i] for i in unknown])
    labels.like_labels = [table.headings[i] for i in unknown if is_like_labels(table, i)]
    for clip, _, row in _rows(table, labels, reading):
        labels.lists.setdefault(clip, []).extend([row[column]] if column else [])
    return labels


def _timed(table: Table, reading: Reading) -> Labels:
    if "event_label" not in table.columns and "event_labels" in table.columns:
        table.columns["event_label"] = table.columns.pop("event_labels")
    # Over several files, Raven counts Begin Time from the first one's start.
    table.fall_back("file_onset", ["File Offset"])
    by_duration = "offset" not in table.columns and "duration" in table.columns
    if table.rows or "filename" in table.columns:
        table.require("onset", "duration" if by_duration else "offset", "event_label")
    labels, problems = Labels("strong"), Problems()
    rows = _rows(table, labels, reading)
    if _lacks_a_measurement(table, labels, rows):
        needed = "Add its measurements Begin File and File Offset (s)"
        raise InputError(f"{table.path} is a Raven table over several files. {needed}.")
    for clip, line, row in rows:
        start, end, label = row["onset"], row["duration" if by_duration else "offset"], row["event_label"]
        if reading.mixed and row.get("event_labels"):
            labels.lists.setdefault(clip, []).append(row["event_labels"])
        with problems.caught():
            if start.casefold() not in BLANK or end.casefold() not in BLANK:
                labels.events[clip].append(_event(table, line, row, by_duration))
            elif reading.mixed and _is_tag(label, start):
                labels.lists.setdefault(clip, []).append(label)
            elif label.casefold() not in BLANK:
                raise table.error(line, f"{label!r} has no onset and offset. Add them, or remove the label.")
    problems.refuse()
    return labels


def _lacks_a_measurement(table: Table, labels: Labels, rows: list[tuple[str, int, dict[str, str]]]) -> bool:
    if "file_onset" not in table.columns:
        return bool(table.find("Selection")) and len(labels.events) > 1
    times = ([table.time(line, name, row[name]) for name in ("onset", "file_onset")] for _, line, row in rows)
    return labels.is_sidecar and any(abs(overall - in_file) > 1000 for overall, in_file in times)


def _is_tag(label: str, start: str) -> bool:
    """Beside empty times, NA is a class. Where the times are written NA too, it is an empty cell."""
    return bool(label) and label.casefold() != start.casefold() and not (start and label.casefold() in BLANK)


def _event(table: Table, line: int, row: dict[str, str], by_duration: bool) -> LabelledSpan:
    onset = table.time(line, "onset", row["onset"])
    if by_duration:
        offset = onset + table.time(line, "duration", row["duration"])
    elif (offset := table.time(line, "offset", row["offset"])) < onset:
        raise table.error(line, f"the onset {row['onset']} is after the offset {row['offset']}. Correct the row.")
    if not row["event_label"]:
        raise table.error(line, "the event has no label. Add one, or remove the row.")
    earlier = onset - table.time(line, "file offset", row["file_onset"]) if "file_onset" in row else 0
    return row["event_label"], onset - earlier, offset - earlier


def ordered_classes(names: Iterable[str], origin: object) -> tuple[str, ...]:
    """Sorted. Words that differ only by case or spaces are refused; single letters, as for syllables, may."""
    classes, seen, problems = tuple(sorted(set(names))), dict[str, str](), Problems()
    for name in classes:
        other = seen.setdefault("".join(unicodedata.normalize("NFKC", name).split()).casefold().rstrip("."), name)
        if other != name and len(name) > 1:
            problems.append(f"{origin}: the classes {other!r} and {name!r} differ only by case or spaces. Use one.")
        if any(unicodedata.category(letter) == "Cc" for letter in name):
            problems.append(f"{origin}: the class {name!r} holds a line break or another control character. Rename it.")
    problems.refuse()
    return classes


def read_durations(path: Path) -> dict[str, int]:
    """Microseconds by clip id. A clip may be listed again with the same duration."""
    table, durations = read_table(path), dict[str, int]()
    table.require("filename", "duration")
    for clip, (line, cells) in zip(clip_keys(table), table.rows, strict=True):
        duration = table.time(line, "duration", cells[table.columns["duration"]])
        if durations.setdefault(clip, duration) != duration:
            raise table.error(line, f"{clip} has another duration further up. Keep one.")
    return durations
