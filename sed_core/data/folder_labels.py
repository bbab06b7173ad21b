"""What the files in a user's folder say of each recording: tables, label files beside the audio, or class folders."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from sed_core.data.config import DataConfig
from sed_core.data.labels import LabelledSpan, Labels, Reading, Supervision, read_labels
from sed_core.data.names import SPREADSHEET_SUFFIXES, is_label_file
from sed_core.data.recordings import Recordings, folders_of, shared_depth
from sed_core.data.split_names import SPLIT_OF, loose_names, named_splits
from sed_core.errors import InputError, Problems, some_of

_FOR_LABELS = re.compile("(label|annot|meta).*/", re.IGNORECASE)
# Two exports of the same labels differ by their rounding.
_SAME_MICROSECONDS = 1000


@dataclass
class Said:
    """Of one recording. `events` is None unless some file gives times, and `tags` unless some file gives labels."""

    events: list[LabelledSpan] | None = None
    tags: set[str] | None = None
    splits: set[str] = field(default_factory=set)
    groups: set[str] = field(default_factory=set)
    # By class, the file that gave its times.
    origins: dict[str, str] = field(default_factory=dict)

    @property
    def supervision(self) -> Supervision:
        """Times count only if every class that the recording holds has them."""
        if self.tags is None:
            return "unlabelled"
        return "strong" if self.events is not None and self.tags <= self.origins.keys() else "weak"


class FolderLabels:
    """`said` is by recording. What cannot be read goes to `problems`, and what was passed over to `notes`."""

    def __init__(self, root: Path, recordings: Recordings, paths: Collection[str], config: DataConfig) -> None:
        self._root, self._recordings, self._config = root, recordings, config
        self.said = {path: Said() for path in recordings.paths}
        self.problems, self.notes = Problems(), list[str]()
        self._split_of, read = SPLIT_OF, {}
        for path in sorted(filter(is_label_file, paths)):
            with self.problems.caught():
                if labels := self._read(path):
                    read[path] = labels
        self._refuse_namesakes(read)
        known = set[str]().union(*(labels.timed_classes for labels in read.values()))
        for path, labels in read.items():
            self._take(path, labels.settle_tags(known))
        self._splits_from_names(read)
        self._describe(read)
        sheets = [path for path in paths if path.lower().endswith(SPREADSHEET_SUFFIXES)]
        self.notes += [f"{path} is not read; if it holds labels, save it as CSV" for path in sheets]
        # Where labels were meant but could not be used, the folders are more likely sites or folds than classes.
        were_meant = self.problems or sheets or any(each.classes or each.like_labels for each in read.values())
        if not were_meant and all(each.tags is None for each in self.said.values()):
            self._classes_from_folders()

    def _read(self, path: str) -> Labels | None:
        """With recordings' paths as its keys. A clip without audio keeps its own name."""
        recordings, config, file = self._recordings, self._config, self._root / path
        reading = Reading(
            config.label_column, config.group_column or "group", True, lambda name: recordings.named(name, path) or name
        )
        try:
            own = recordings.beside(path)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None

        def lists_recordings() -> bool:
            return recordings.are_listed_in(file.read_bytes().decode(errors="ignore").replace("\0", ""))

        try:
            labels = read_labels(file, reading)
        except InputError as error:
            if own or lists_recordings():
                raise
            self.notes.append(f"{path} is not read as labels: {error.problems[0].replace(f'{self._root}/', '')}")
            return None
        if labels.is_sidecar and not own and lists_recordings():
            raise InputError(f"{file}: which column names the recordings is unclear. Name it filename.")
        if own and not labels.events and labels.supervision == "strong":
            labels = Labels("strong", {own: []}, is_sidecar=True)
        if labels.unread:
            lack = " has no column of labels;" if labels.supervision == "unlabelled" else ": columns"
            self.notes.append(f"{path}{lack} passed over: {some_of(labels.unread, 10)}")
        if labels.like_labels and labels.supervision == "unlabelled":
            remedy = "Set data.label_column, or if the folders are the classes, remove the column"
            self.notes.append(
                f"{path}: {some_of(labels.like_labels)} may be labels, so folders are no classes. {remedy}"
            )
        if labels.is_sidecar:
            for noted in (labels.events, labels.tags, labels.lists, labels.splits, labels.groups):
                if noted:
                    noted[own or path] = noted.popitem()[1]  # type: ignore[assignment]
        return labels

    def _refuse_namesakes(self, read: dict[str, Labels]) -> None:
        """south/a.txt is not about north/a.wav if that has north/a.txt. It is likelier that south/a.wav is missing."""
        files: dict[str, dict[str, int]] = {}
        for path, labels in read.items():
            for clip in labels.events.keys() & self.said.keys() if labels.is_sidecar else ():
                files.setdefault(clip, {})[path] = shared_depth([folders_of(path), folders_of(clip)])
        for clip, nearness in files.items():
            own = max(nearness, key=nearness.__getitem__)
            for path, depth in nearness.items():
                is_elsewhere = depth < nearness[own] and not _FOR_LABELS.search(path.split("/", depth)[-1])
                if is_elsewhere and read[path].classes - read[own].classes:
                    remedy = "Add its own audio, or put it in a folder labels/"
                    self.problems.append(f"{self._root / path} may not be about {clip}, which has {own}. {remedy}.")

    def _take(self, path: str, labels: Labels) -> None:
        for clip in labels.events.keys() & self.said.keys():
            said = self.said[clip]
            said.groups |= labels.groups.get(clip, set())
            if labels.supervision != "unlabelled":
                said.tags = (said.tags or set()) | labels.tags[clip]
            if labels.supervision == "strong" and (labels.events[clip] or clip not in labels.lists):
                self._take_events(path, clip, labels.events[clip])
        words = {word.casefold() for clip in labels.splits for word in labels.splits[clip]}
        # A column such as "part" that names no split at all is about something else.
        if words & SPLIT_OF.keys() and (unknown := sorted(words - SPLIT_OF.keys())):
            problem = f"the split {unknown[0]!r} is none of train, validation and test. Use those."
            self.problems.append(f"{self._root / path}: {problem}")
        elif words & SPLIT_OF.keys():
            for clip in labels.splits.keys() & self.said.keys():
                self.said[clip].splits |= {SPLIT_OF[word.casefold()] for word in labels.splits[clip]}
        elif words:
            self.notes.append(
                f"{path}: {some_of(sorted(words))} are not train, validation or test, so they are no splits"
            )

    def _take_events(self, path: str, clip: str, events: list[LabelledSpan]) -> None:
        """Several files may label a recording, if they have different classes or say the same."""
        said = self.said[clip]
        said.events = said.events or []
        for label in sorted({label for label, *_ in events}):
            new = [event for event in events if event[0] == label]
            if (other := said.origins.setdefault(label, path)) == path:
                said.events += new
            elif not _agree(new, [event for event in said.events if event[0] == label]):
                problem = f"give different times for {label!r} in {clip}. Keep one."
                self.problems.append(f"{self._root / path} and {other} {problem}")

    def _splits_from_names(self, read: dict[str, Labels]) -> None:
        named = named_splits(self.said, read, SPLIT_OF)
        is_given = named or any(said.splits for said in self.said.values())
        if not is_given and (loose := loose_names(self.said, read)):
            named, self._split_of = named_splits(self.said, read, loose), loose
            self.notes.append(f"the folders {some_of(sorted(loose))} are taken as splits")
        for clip, splits in named.items():
            self.said[clip].splits = self.said[clip].splits or splits
        if any(said.splits for said in self.said.values()) and (
            rest := [c for c, s in self.said.items() if not s.splits]
        ):
            self.notes.append(
                f"{len(rest)} recordings are in no given split, so they are for training: {some_of(rest)}"
            )

    def _describe(self, read: dict[str, Labels]) -> None:
        sidecars = {path: labels for path, labels in read.items() if labels.is_sidecar}
        if orphans := [path for path, labels in sidecars.items() if not labels.events.keys() & self.said.keys()]:
            self.notes.append(f"{len(orphans)} label files have no audio: {some_of(orphans, 10)}")
        if guessed := [path for path, labels in read.items() if labels.has_confidence and labels.classes]:
            risk = "unless they were corrected, a detector's output is trained and scored on"
            self.notes.append(f"{len(guessed)} label files have a column confidence; {risk}: {some_of(guessed)}")
        apart = {
            f"{path.rpartition('/')[0]}/ for {clip.rpartition('/')[0]}/"
            for path, labels in sidecars.items()
            for clip in labels.events.keys() & self.said.keys()
            if not path.startswith(clip.rpartition("/")[0]) and not _FOR_LABELS.search(path)
        }
        if apart:
            self.notes.append(f"label files are matched by name to audio in other folders: {some_of(sorted(apart))}")
        if empty := [path for path, labels in sidecars.items() if not labels.classes and path not in orphans]:
            self.notes.append(
                f"{len(empty)} label files hold nothing, so their audio has no events: {some_of(empty, 10)}"
            )
        for path, labels in ((path, labels) for path, labels in read.items() if path not in sidecars):
            if lacking := [clip for clip in labels.events if clip not in self.said]:
                have = len(labels.events) - len(lacking)
                note = f"only {have} of its {len(labels.events)} clips have audio; missing: {some_of(lacking, 10)}"
                self.notes.append(f"{path}: {note}")

    def _classes_from_folders(self) -> None:
        """The first folder in which the recordings differ, below their split's."""
        folders, beside_splits = {}, set()
        for clip, said in self.said.items():
            own = folders_of(clip)
            split_at = next((i for i, name in enumerate(own) if self._split_of.get(name.casefold()) in said.splits), -1)
            folders[clip] = [name for i, name in enumerate(own) if i != split_at]
            if split_at >= 0:
                beside_splits.add(tuple(own[:split_at]))
        for clip, own in folders.items():
            # dev/owl/a.wav, beside train/ and test/, is no sound of the class dev.
            if not self.said[clip].splits and tuple(own[:-2]) in beside_splits and len(own) > 1:
                self.problems.append(
                    f"{self._root / '/'.join(own[:-1])} is none of train, validation and test. Rename it."
                )
        depth = shared_depth(folders.values())
        for clip, own in folders.items():
            # Scaper's banks are foreground/<class>/ and background/<scene>/.
            own = own[1:] if own[depth : depth + 1] == ["foreground"] else own
            name = unicodedata.normalize("NFC", own[depth]).strip() if len(own) > depth else ""
            if name and not name.casefold().startswith("unlabel"):
                self.said[clip].tags = set() if re.fullmatch(r"no[ _-]?events?", name, re.IGNORECASE) else {name}
        if any(each.tags for each in self.said.values()):
            self.notes.append("no file holds labels, so each folder is taken as a class")


def _agree(a: list[LabelledSpan], b: list[LabelledSpan]) -> bool:
    a, b = sorted(set(a)), sorted(set(b))
    return len(a) == len(b) and all(
        max(abs(x[1] - y[1]), abs(x[2] - y[2])) <= _SAME_MICROSECONDS for x, y in zip(a, b, strict=True)
    )
