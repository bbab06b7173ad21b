"""The events that are scored: in one table, or in a folder of label files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from sed_core.base.errors import InputError, some_of
from sed_core.corpus.clips import LabelledSpan
from sed_core.corpus.config import DataConfig
from sed_core.corpus.names import files_under, is_label_file, labelled_name
from sed_core.labels.origins import LabelOrigins
from sed_core.labels.reading import Labels, Reading, caveat_notes, read_rows, settle_tags


@dataclass(frozen=True)
class EventList:
    """Events by clip id, and the clips' groups where a column gives them. `origin` names them in messages."""

    origin: str
    events: Mapping[str, Sequence[LabelledSpan]]
    groups: Mapping[str, set[str]] = field(default_factory=dict)

    @property
    def classes(self) -> set[str]:
        return {label for events in self.events.values() for label, *_ in events}

    @property
    def threshold(self) -> float | None:
        """The last decimal fraction in the file's name, as in `predictions_th_0.49.tsv`."""
        numbers = re.findall(r"\d\.\d+", Path(self.origin).stem)
        return float(numbers[-1]) if numbers else None


@dataclass
class EventReader:
    """`durations` are by clip id. `notes` gathers what was passed over or assumed."""

    durations: Mapping[str, int]
    notes: list[str]

    def truth(self, path: Path, config: DataConfig) -> EventList:
        root, names = _listing(path, config)
        origins = LabelOrigins.of(root, names, config)
        if not (wanted := [name for name in names if name not in origins.unedited]):
            raise InputError(f"{path} holds a detector's unedited output, which is no truth. {' '.join(origins.notes)}")
        self.notes += origins.notes
        return _joined(path, self._read(root, wanted, config, origins.of_detector))

    def detections(self, path: Path, config: DataConfig) -> list[EventList]:
        """One list, or one for each operating point."""
        root, names = _listing(path, config)
        files = self._read(root, names, config, set(names))
        tables = [EventList(str(file), labels.events) for file, labels in files.items()]
        if len(files) == 1 or any(labels.is_sidecar for labels in files.values()):
            return [_joined(path, files)]
        # A recording's own name may hold a decimal fraction, as DESED's do.
        is_by_recording = all(labels.events.keys() <= {labelled_name(file.name)} for file, labels in files.items())
        thresholds = [table.threshold for table in tables]
        are_named = len(set(thresholds)) == len(tables) and all(each is not None and each <= 1 for each in thresholds)
        filled = [table for table in tables if table.classes]
        are_thresholds = _overlap(filled) if len(filled) > 1 else are_named
        return tables if are_thresholds and not is_by_recording else [_joined(path, files)]

    def _read(self, root: Path, names: list[str], config: DataConfig, of_detector: set[str]) -> dict[Path, Labels]:
        files = {}
        for name in names:
            reading = Reading(config, of_detector=name in of_detector, duration_of=self.durations.get)
            files[root / name] = labels = read_rows(root / name, reading)
            if labels.supervision != "strong":
                raise InputError(f"{root / name} needs the columns filename, onset, offset and event_label.")
        settle_tags(files, config)
        self.notes += caveat_notes({str(file): labels for file, labels in files.items()})
        return files


def _overlap(tables: list[EventList]) -> bool:
    """What one threshold finds, every lower one finds too. Tables for other classes, clips or hours share nothing."""
    for clip in {clip for table in tables for clip in table.events}:
        spans = sorted((*span, number) for number, table in enumerate(tables) for span in table.events.get(clip, ()))
        if any(a[0] == b[0] and b[1] < a[2] and a[3] != b[3] for a, b in pairwise(spans)):
            return True
    return False


def _listing(path: Path, config: DataConfig) -> tuple[Path, list[str]]:
    if not path.is_dir():
        return path.parent, [path.name]
    if not (names := [name for name in files_under(path) if is_label_file(name) and not config.ignores(name)]):
        raise InputError(f"{path} holds no label files.")
    return path, names


def _joined(path: Path, files: Mapping[Path, Labels]) -> EventList:
    """Several tables may list a clip, if each has classes of its own for it."""
    events, groups, has_sidecar = dict[str, list[LabelledSpan]](), dict[str, set[str]](), set[str]()
    for file, labels in files.items():
        again = [
            clip
            for clip in labels.events.keys() & events.keys()
            if labels.is_sidecar or clip in has_sidecar or labels.tags[clip] & {label for label, *_ in events[clip]}
        ]
        if again:
            raise InputError(f"{file} labels {some_of(sorted(again))}, and so does another file in {path}. Keep one.")
        for clip, own in labels.events.items():
            events.setdefault(clip, []).extend(own)
        groups |= labels.groups
        has_sidecar.update(labels.events if labels.is_sidecar else ())
    return EventList(str(path), events, groups)
