"""Label files: events, tags, or only a list of clips. This is the one reader of users' labels."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sed_core.base.errors import InputError, Problems, some_of
from sed_core.base.text import BLANK, NUMBER
from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import LabelledSpan, Supervision
from sed_core.corpus.config import DataConfig, option
from sed_core.corpus.names import clip_id, is_birdnet_output, labelled_name
from sed_core.labels import annotations, unknown_columns
from sed_core.labels.tables import Table, read_table
from sed_core.labels.tag_lists import split_tags

# A row's cells by role.
Row = dict[str, str]

# An annotation may end this far from its recording's ends and still cover it.
_COVER_SECONDS = 0.25


@dataclass
class Labels:
    """By clip id, in the file's order. A listed clip without entries has no events."""

    supervision: Supervision
    events: dict[str, list[LabelledSpan]] = field(default_factory=dict)
    tags: dict[str, set[str]] = field(default_factory=dict)
    # The cells that hold tags without times, as they were written, and whether their heading names one class a cell.
    lists: dict[str, list[str]] = field(default_factory=dict)
    is_singular: bool = False
    # What the columns for the split and for the group say of each clip.
    splits: dict[str, set[str]] = field(default_factory=dict)
    groups: dict[str, set[str]] = field(default_factory=dict)
    # The file names no recording, so its own name does.
    is_sidecar: bool = False
    # How its columns were read, and what a reader of the results must know of that.
    how: str = ""
    caveats: set[str] = field(default_factory=set)
    # In a table without labels, the headings of columns that could be them.
    like_labels: list[str] = field(default_factory=list)

    @property
    def classes(self) -> set[str]:
        return set().union(*self.tags.values())


@dataclass(frozen=True)
class Reading:
    """With `mixed`, a row with a label and no times is a tag. `clip_of` turns a cell into a clip's key."""

    config: DataConfig = DataConfig()
    mixed: bool = False
    # A detection's confidence removes nothing, while a reference's below one half says that there is no event.
    of_detector: bool = False
    clip_of: Callable[[str], str] = clip_id
    # The key of the recording that the file is named after; and the one to use where there is no such recording.
    own: str | None = None
    orphan: str | None = None
    rate_of: Callable[[str], int] | None = None
    duration_of: Callable[[str], int | None] = lambda _: None


def settle_tags(files: dict[Path, Labels], config: DataConfig) -> None:
    """Fill `tags`, and apply `data.rename` and `data.classes`. One file's names tell how another's lists are split."""
    known = {label for labels in files.values() for events in labels.events.values() for label, *_ in events}
    cells = [cell for labels in files.values() for own in labels.lists.values() for cell in own]
    listing = {path: labels for path, labels in files.items() if labels.lists}
    is_singular = all(labels.is_singular for labels in listing.values())
    tags_in = split_tags(cells, known.union(config.classes), config.whole_names, next(iter(listing), ""), is_singular)
    for labels in files.values():
        for clip, events in labels.events.items():
            labels.events[clip] = [(name, *span) for label, *span in events if (name := config.class_of(label))]  # type: ignore[misc]
            listed = (config.class_of(tag) for cell in labels.lists.get(clip, ()) for tag in tags_in[cell])
            labels.tags[clip] = {label for label, *_ in labels.events[clip]}.union(filter(None, listed))


def caveat_notes(files: dict[str, Labels]) -> Iterator[str]:
    for caveat in sorted(set().union(*(labels.caveats for labels in files.values()))):
        yield f"{some_of(path for path, labels in files.items() if caveat in labels.caveats)}: {caveat}"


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
    settle_tags({path: (labels := read_rows(path, reading))}, reading.config)
    return labels


def read_rows(path: Path, reading: Reading) -> Labels:
    """A table of many recordings, or one recording's label file. It leaves `settle_tags` to the caller."""
    config, own = reading.config, reading.own or reading.orphan or labelled_name(path.name, reading.config.label_suffix)
    if path.suffix.lower() not in annotations.READERS:
        return _TableReader(read_table(path, config, may_lack_header=True), reading, own).labels()
    table, stretches = annotations.read_annotations(path, config)
    for start, end in stretches:
        if start > _COVER_SECONDS or end + _COVER_SECONDS < (reading.duration_of(own) or 0) / SECOND:
            remedy = f"Cut the recording and its labels to that stretch, or give {option(ignore=[path.name])}"
            raise InputError(f"{path} labels only {start:g} to {end:g} s of its recording. {remedy}.")
    return _TableReader(table, reading, own).labels()


class _TableReader:
    def __init__(self, table: Table, reading: Reading, own: str) -> None:
        self.table, self.reading, self.own, headings = table, reading, own, table.headings
        headings.assign_for_labels(
            {i for i in headings.unread if any(cells[i] for _, cells in table.rows)}, reading.config.label_column
        )
        self.is_timed = bool(table.columns.keys() & {"onset", "offset"})
        if self.is_timed and "event_label" not in table.columns and "event_labels" in table.columns:
            table.columns["event_label"] = table.columns.pop("event_labels")
        self.has_names = bool(table.columns.keys() & {"event_label", "event_labels"})
        if not self.has_names and "class" not in headings.chosen.values():
            headings.chosen |= dict.fromkeys(unknown_columns.one_hot_columns(table), "class")
        self.class_columns = {i: headings.names[i] for i, role in headings.chosen.items() if role == "class"}
        self.end = "duration" if "offset" not in table.columns and "duration" in table.columns else "offset"
        self.is_raven = bool(headings.find("selection"))
        # Raven has no soft labels, so a confidence there is that of the detector that made the selection.
        self.has_soft_values = not (reading.of_detector or self.is_raven)
        self.caveats = set[str]()

    def labels(self) -> Labels:
        table, has_labels = self.table, self.has_names or bool(self.class_columns)
        self._require_columns(has_labels)
        labels = Labels("strong" if self.is_timed else "weak" if has_labels else "unlabelled", caveats=self.caveats)
        labels.is_sidecar = "filename" not in table.columns or bool(self.reading.own and not table.rows)
        labels.is_singular = "event_label" in table.columns and not self.class_columns
        labels.like_labels = [] if has_labels else unknown_columns.like_labels(table)
        clips = [self.own] * len(table.rows) if labels.is_sidecar else clip_keys(table, self.reading.clip_of)
        labels.events, problems = {clip: [] for clip in ([self.own] if labels.is_sidecar else clips)}, Problems()
        for clip, (line, cells) in zip(clips, table.rows, strict=True):
            with problems.caught():
                self._take(labels, clip, line, cells)
        problems.refuse()
        if self.is_raven and len(labels.events) > 1 and "file_onset" not in table.columns:
            raise self._lacks_measurements()
        if table.encoding == "cp1252" and not self.reading.config.encoding:
            self.caveats.add(f"not UTF-8, so read as Windows-1252; for another code page, {option(encoding='cp1251')}")
        labels.how = self._how()
        return labels

    def _require_columns(self, has_labels: bool) -> None:
        table, headings = self.table, self.table.headings
        if not self.is_timed:
            # Outside a corpus no folders could be the classes, so an unknown column is likely the labels.
            lacks_labels = headings.unread and not (has_labels or self.reading.mixed)
            headings.require("filename", *["event_labels"] * bool(lacks_labels))
        elif table.rows or not (self.reading.own or self.is_raven):
            headings.require("onset", self.end, *["event_label"] * (not has_labels))
        if has_labels and not self.is_timed:
            unknown_columns.refuse_what_could_be_times(table)
        if has_labels:
            unknown_columns.refuse_what_could_say_absent(table, not self.reading.of_detector)

    def _take(self, labels: Labels, clip: str, line: int, cells: list[str]) -> None:
        row = {role: cells[column] for role, column in self.table.columns.items()}
        for role, noted in (("split", labels.splits), ("group", labels.groups)):
            if row.get(role):
                noted.setdefault(clip, set()).add(row[role])
        marked = [name for i, name in self.class_columns.items() if cells[i] and self._is_present(line, i, cells[i])]
        label, start, end = row.get("event_label", ""), row.get("onset", ""), row.get(self.end, "")
        if (label or marked or row.get("event_labels")) and not self._counts(line, row):
            return
        if self.is_timed and not {start.casefold(), end.casefold()} <= BLANK:
            if not (label or self.class_columns):
                raise self.table.error(line, "the event has no label. Add one, or remove the row.")
            span = self._span(clip, line, row, labels.is_sidecar)
            labels.events[clip] += [(name, *span) for name in ([label] if label else marked)]
            label, marked = "", []
        # Beside empty times, NA is a class. Where the times are written NA too, it is an empty cell. DAS lists a class
        # that a recording lacks in a row without times.
        elif (self.is_timed and (label.casefold() in BLANK if start else not label)) or self._is_das:
            label = ""
        elif self.is_timed and not self.reading.mixed and label.casefold() not in BLANK:
            raise self.table.error(line, f"{label!r} has no onset and offset. Add them, or remove the label.")
        if self.reading.mixed or not self.is_timed:
            for cell in filter(None, [label, row.get("event_labels"), *(repr([name]) for name in marked)]):
                labels.lists.setdefault(clip, []).append(cell)

    @property
    def _is_das(self) -> bool:
        return {"name", "start_seconds", "stop_seconds"} <= set(self.table.headings.names)

    def _counts(self, line: int, row: Row) -> bool:
        if row.get("event_label") == "nocall" and is_birdnet_output(self.table.path.name):
            return False
        for role in ("presence", "confidence") if self.has_soft_values and row.get("confidence") else ("presence",):
            if role in row and not self._is_present(line, column := self.table.columns[role], row[role]):
                heading = self.table.headings.names[column]
                self.caveats.add(
                    f"rows that the column {heading!r} calls absent, or less likely than 0.5, are no labels"
                )
                return False
        return True

    def _is_present(self, line: int, column: int, value: str) -> bool:
        if (
            said := self.reading.config.presence.get(value, unknown_columns.PRESENCE.get(value.casefold()))
        ) is not None:
            return said
        if NUMBER.fullmatch(value) and 0 <= (soft := float(value.replace(",", "."))) <= 1:
            return soft >= 0.5
        heading = self.table.headings.names[column]
        remedy = f"Give {option(presence={value: False})} (or true), or {option(columns={heading: 'ignore'})}"
        raise self.table.error(line, f"whether {value!r} in the column {heading!r} means present is unclear. {remedy}.")

    def _unit(self, role: str) -> str:
        return self.table.headings.unit(self.table.columns[role]) or self.reading.config.time_unit

    def _span(self, clip: str, line: int, row: Row, is_sidecar: bool) -> tuple[int, int]:
        table, unit, rate_of = self.table, self.reading.config.time_unit, self.reading.rate_of

        def time(role: str) -> int:
            per_second = table.per_second(table.columns[role], unit, rate_of and partial(rate_of, clip))
            return table.time(line, role, row[role], per_second)

        onset = time("onset")
        if (offset := time(self.end) + (onset if self.end == "duration" else 0)) < onset:
            heading = self.table.headings.names[self.table.columns["offset"]]
            remedy = f"Correct the row, or if that column holds lengths, give {option(columns={heading: 'duration'})}"
            raise self.table.error(line, f"the onset {row['onset']} is after the offset {row['offset']}. {remedy}.")
        # Over several files, Raven counts Begin Time from the first one's start.
        earlier = onset - time("file_onset") if "file_onset" in row else 0
        if is_sidecar and abs(earlier) > 1000:
            raise self._lacks_measurements()
        return onset - earlier, offset - earlier

    def _lacks_measurements(self) -> InputError:
        remedy = "Add its measurements Begin File and File Offset (s)"
        return InputError(f"{self.table.path} is a Raven table over several files. {remedy}.")

    def _how(self) -> str:
        headings, roles = self.table.headings, {i: role for role, i in self.table.columns.items() if role != "ignore"}
        roles = {i: role for i, role in roles.items() if role != "confidence" or self.has_soft_values}
        read = []
        for column, role in sorted(roles.items()):
            name, unit = headings.names[column], f" in {self._unit(role)}" if role in ("onset", self.end) else ""
            source = f"column {name}" if headings.are_numbers else name
            read.append(role + unit + ("" if name.removesuffix(" (s)") == role else f" from {source}"))
        read += [f"a column for each of {some_of(self.class_columns.values())}"] if self.class_columns else []
        rest = [name for i, name in enumerate(headings.names) if name and i not in {*roles, *self.class_columns}]
        return ", ".join(read) + (f"; passed over: {some_of(rest, 6)}" if rest else "")


def ordered_classes(names: Iterable[str], origin: object) -> tuple[str, ...]:
    """Sorted. Words that differ only by case or spaces are refused; single letters, as for syllables, may."""
    classes, seen, problems = tuple(sorted(set(names))), dict[str, str](), Problems()
    for name in classes:
        other = seen.setdefault("".join(unicodedata.normalize("NFKC", name).split()).casefold().rstrip("."), name)
        if other != name and len(name) > 1:
            remedy = f"Use one, or merge them with {option(rename={name: other})}"
            problems.append(f"{origin}: the classes {other!r} and {name!r} differ only by case or spaces. {remedy}.")
        if any(unicodedata.category(letter) == "Cc" for letter in name):
            problems.append(f"{origin}: the class {name!r} holds a line break or another control character. Rename it.")
    problems.refuse()
    return classes


def read_durations(path: Path, config: DataConfig = DataConfig()) -> dict[str, int]:
    """Microseconds by clip id. A clip may be listed again with the same duration."""
    table, durations = read_table(path, config), dict[str, int]()
    table.headings.require("filename", "duration")
    per_second = table.per_second(table.columns["duration"], "seconds")
    for clip, (line, cells) in zip(clip_keys(table), table.rows, strict=True):
        duration = table.time(line, "duration", cells[table.columns["duration"]], per_second)
        if durations.setdefault(clip, duration) != duration:
            raise table.error(line, f"{clip} has another duration further up. Keep one.")
    return durations
