"""What the files in a user's folder say of each recording: tables, label files beside the audio, or class folders."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from sed_core.base.errors import InputError, Problems, some_of
from sed_core.corpus.clips import LabelledSpan, Supervision
from sed_core.corpus.config import DataConfig, option
from sed_core.corpus.names import OTHER_BINARY_SUFFIXES, OTHER_TEXT_SUFFIXES, clip_id, is_audio
from sed_core.labels.origins import LabelOrigins
from sed_core.labels.reading import Labels, Reading, caveat_notes, read_rows, settle_tags
from sed_core.layouts.assembly import Files
from sed_core.layouts.class_folders import folder_tags
from sed_core.layouts.recordings import Recordings, folders_of, shared_depth
from sed_core.layouts.split_names import named_splits, split_names

_FOR_LABELS = re.compile("(label|annot|meta).*/", re.IGNORECASE)
# Two exports of the same labels differ by their rounding.
_SAME_MICROSECONDS = 1000


@dataclass
class RecordingLabels:
    """`events` is None unless some file gives times, and `tags` unless some file gives labels."""

    events: list[LabelledSpan] | None = None
    tags: set[str] | None = None
    splits: set[str] = field(default_factory=set)
    groups: set[str] = field(default_factory=set)
    # By class, the file that gave its times.
    origins: dict[str, str] = field(default_factory=dict)
    # They are a detector's output, so they are never scored against.
    is_pseudo: bool = False

    @property
    def supervision(self) -> Supervision:
        """Times count only if every class that the recording holds has them."""
        if self.tags is None:
            return "unlabelled"
        return "strong" if self.events is not None and self.tags <= self.origins.keys() else "weak"


class FolderLabels:
    """`of_clip` is by path, or for a clip without audio by its listed name. `readings` say how the files were read."""

    def __init__(self, files: Files, origins: LabelOrigins, config: DataConfig) -> None:
        self._files, self._origins, self._config = files, origins, config
        self._recordings = Recordings(filter(is_audio, files.hashes), config.label_suffix)
        self.of_clip = {path: RecordingLabels() for path in self._recordings.paths}
        self.problems, self.notes, self.readings = Problems(), list[str](), list[str]()
        read: dict[str, Labels] = {}
        for path in origins.label_files:
            with self.problems.caught():
                if labels := self._read(path):
                    read[path] = labels
        settle_tags({files.root / path: labels for path, labels in read.items()}, config)
        self._refuse_namesakes(read)
        # Detections come last, and label only what nobody else has.
        for path in sorted(read, key=origins.unedited.__contains__):
            self._take(path, read[path])
        is_given = any(each.splits for each in self.of_clip.values())
        sidecars = {path for path, labels in read.items() if labels.is_sidecar}
        named, split_of = named_splits(
            self.of_clip, {path: each.events for path, each in read.items()}, sidecars, config
        )
        for clip, splits in named.items() if not is_given or split_of == split_names(config) else ():
            self.of_clip[clip].splits = self.of_clip[clip].splits or splits
        self.problems += self._unread_labels(read)
        self.notes += [*self._remarks(read), *caveat_notes(read)]
        self.readings += self._readings(read)
        if not self.problems and not any(labels.supervision != "unlabelled" for labels in read.values()):
            splits_of = {clip: self.of_clip[clip].splits for clip in self._recordings.paths}
            for clip, tags in (tagged := folder_tags(files.root, splits_of, split_of, config)).items():
                self.of_clip[clip].tags = tags
            self.readings += ["no file holds labels, so each folder is taken as a class"] * any(tagged.values())

    def _lists_recordings(self, path: str) -> bool:
        text = (self._files.root / path).read_bytes().decode(errors="ignore").replace("\0", "")
        return self._recordings.are_listed_in(text)

    def _duration(self, clip: str) -> int | None:
        with suppress(InputError):  # broken audio is named when the corpus is put together
            return self._files.duration_of(clip) if clip in self._files.hashes else None
        return None

    def _read(self, path: str) -> Labels | None:
        """With recordings' paths as its keys. A clip without audio keeps its own name."""
        recordings, files, file = self._recordings, self._files, self._files.root / path
        try:
            own = recordings.beside(path)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        reading = Reading(
            self._config,
            mixed=True,
            of_detector=path in self._origins.of_detector,
            clip_of=lambda name: recordings.named(name, path) or name,
            own=own,
            orphan=path,
            rate_of=lambda clip: files.rate_of(clip) if files.rate_of and self._duration(clip) else 10**9,
            duration_of=self._duration,
        )
        try:
            labels = read_rows(file, reading)
        except InputError as error:
            if own or self._lists_recordings(path):
                raise
            self.notes.append(f"{path} is not read as labels: {error.problems[0].replace(f'{files.root}/', '')}")
            return None
        if labels.is_sidecar and not own and self._lists_recordings(path):
            remedy = f"Name it filename, or give {option(columns={'HEADING': 'filename'})}"
            raise InputError(f"{file}: which column names the recordings is unclear. {remedy}.")
        return labels

    def _refuse_namesakes(self, read: dict[str, Labels]) -> None:
        """south/a.txt is not about north/a.wav if that has north/a.txt. It is likelier that south/a.wav is missing."""
        files: dict[str, dict[str, int]] = {}
        for path, labels in read.items():
            for clip in labels.events if labels.is_sidecar and path not in self._origins.unedited else ():
                files.setdefault(clip, {})[path] = shared_depth([folders_of(path), folders_of(clip)])
        for clip, nearness in files.items():
            own = max(nearness, key=nearness.__getitem__)
            for path, depth in nearness.items():
                is_elsewhere = depth < nearness[own] and not _FOR_LABELS.search(path.split("/", depth)[-1])
                if is_elsewhere and read[path].classes - read[own].classes:
                    remedy = "Add its own audio, or put it in a folder labels/"
                    self.problems.append(
                        f"{self._files.root / path} may not be about {clip}, which has {own}. {remedy}."
                    )

    def _take(self, path: str, labels: Labels) -> None:
        is_pseudo, split_of = path in self._origins.unedited, split_names(self._config)
        values = {value.casefold(): value for values in labels.splits.values() for value in values}
        # A column such as "part" that names no split at all is about something else.
        if (unknown := sorted(values.keys() - split_of.keys())) and values.keys() & split_of.keys():
            remedy = f"Say which, as with {option(splits={values[unknown[0]]: 'validation'})}"
            problem = f"the split {unknown[0]!r} is none of train, validation and test"
            self.problems.append(f"{self._files.root / path}: {problem}. {remedy}.")
        elif unknown:
            self.notes.append(f"{path}: {some_of(unknown)} are not train, validation or test, so they are no splits")
        for clip, events in labels.events.items():
            own = self.of_clip.setdefault(clip, RecordingLabels())
            if is_pseudo and own.tags is not None and not own.is_pseudo:
                continue
            own.groups |= labels.groups.get(clip, set())
            own.splits |= {split_of[value.casefold()] for value in labels.splits.get(clip, ()) if not unknown}
            if labels.supervision != "unlabelled":
                own.tags, own.is_pseudo = (own.tags or set()) | labels.tags[clip], is_pseudo
            if labels.supervision == "strong" and (events or not labels.tags[clip]):
                self._take_events(path, clip, events)

    def _take_events(self, path: str, clip: str, events: list[LabelledSpan]) -> None:
        """Several files may label a recording, if they have different classes or say the same."""
        own = self.of_clip[clip]
        own.events = own.events or []
        for label in sorted({label for label, *_ in events}):
            new = [event for event in events if event[0] == label]
            if (other := own.origins.setdefault(label, path)) == path:
                own.events += new
            elif not _agree(new, [event for event in own.events if event[0] == label]):
                problem = f"give different times for {label!r} in {clip}. Keep one."
                self.problems.append(f"{self._files.root / path} and {other} {problem}")

    def _unread_labels(self, read: dict[str, Labels]) -> Iterator[str]:
        """Files that may be about recordings which have no other labels. Folders are then no classes, but sites."""
        root, bare = self._files.root, {clip for clip in self._recordings.paths if self.of_clip[clip].tags is None}
        has_labels, bare_names = len(bare) < len(self._recordings.paths), {clip_id(clip) for clip in bare}
        for path in sorted(self._files.hashes) if not self.problems else ():
            name, suffix = path.rpartition("/")[2], "." + path.rpartition(".")[2]
            ignoring = f"or if it holds none, give {option(ignore=['*' + suffix])}"
            if path.lower().endswith(OTHER_TEXT_SUFFIXES + OTHER_BINARY_SUFFIXES):
                own, is_binary = self._recordings.beside(path), path.lower().endswith(OTHER_BINARY_SUFFIXES)
                if own in bare or (not (own or has_labels) and (is_binary or self._lists_recordings(path))):
                    problem = f"{root / path} may hold labels, but {suffix} files cannot be read"
                    yield f"{problem}. Save it as CSV, {ignoring}."
                elif is_binary and not own:
                    self.notes.append(f"{path} is not read; if it holds labels, save it as CSV")
            elif path in read and read[path].like_labels and not has_labels:
                choice = option(label_column=read[path].like_labels[0])
                remedy = (
                    f"Choose one, as with {choice}; or if the folders are the classes, give {option(ignore=[path])}"
                )
                yield f"{root / path}: {some_of(read[path].like_labels)} may be labels. {remedy}."
            elif path in read and path in read[path].events and path not in self._origins.unedited:
                ends = (end for end in range(len(name), 0, -1) if not name[end : end + 1].isalnum())
                if end := next((end for end in ends if name[:end] in bare_names), 0):
                    remedy = (
                        f"If so, give {option(label_suffix=name[end:])}; if not, {option(ignore=['*' + name[end:]])}"
                    )
                    yield f"{root / path} may label {name[:end]}. {remedy}."

    def _remarks(self, read: dict[str, Labels]) -> Iterator[str]:
        if orphans := [path for path, labels in read.items() if path in labels.events]:
            yield f"{len(orphans)} label files have no audio: {some_of(orphans, 10)}"
        sidecars = {path: labels for path, labels in read.items() if labels.is_sidecar and path not in labels.events}
        if empty := [path for path, labels in sidecars.items() if not labels.classes]:
            yield f"{len(empty)} label files hold nothing, so their audio has no events: {some_of(empty, 10)}"
        apart = {
            f"{path.rpartition('/')[0]}/ for {clip.rpartition('/')[0]}/"
            for path, labels in sidecars.items()
            for clip in labels.events
            if not path.startswith(clip.rpartition("/")[0]) and not _FOR_LABELS.search(path)
        }
        if apart:
            yield f"label files are matched by name to audio in other folders: {some_of(sorted(apart))}"

    def _readings(self, read: dict[str, Labels]) -> Iterator[str]:
        alike: dict[str, list[str]] = {}
        for path, labels in read.items():
            kind = {"strong": "events", "weak": "tags", "unlabelled": "a list"}[labels.supervision]
            kind = "pseudo-labels" if path in self._origins.unedited else kind
            whose = "the recording of the same name" if labels.is_sidecar else "the recordings in its rows"
            alike.setdefault(f"{kind} of {whose}: {labels.how}", []).append(path)
        return (f"{some_of(paths, 2)} as {how}" for how, paths in alike.items())


def _agree(a: list[LabelledSpan], b: list[LabelledSpan]) -> bool:
    a, b = sorted(set(a)), sorted(set(b))
    return len(a) == len(b) and all(
        max(abs(x[1] - y[1]), abs(x[2] - y[2])) <= _SAME_MICROSECONDS for x, y in zip(a, b, strict=True)
    )
