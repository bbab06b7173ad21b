"""Events as the DCASE table: filename, onset, offset, event_label."""

import csv
from collections.abc import Sequence
from pathlib import Path

from sed_core.base.text import guarded
from sed_core.base.timegrid import SECOND
from sed_core.corpus.events import Events
from sed_core.labels.detections import tab_line


def write_events(path: Path, events: Events, clips: Sequence[str], classes: Sequence[str]) -> None:
    """Six decimals, so that reading it back loses nothing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write(tab_line("filename", "onset", "offset", "event_label"))
        for clip, label, onset, offset in events.rows.tolist():
            file.write(tab_line(guarded(clips[clip]), onset / SECOND, offset / SECOND, guarded(classes[label])))


def read_own_events(path: Path, clips: Sequence[str], classes: Sequence[str]) -> Events:
    """The inverse of `write_events`. Users' tables go through `labels.read_labels`."""
    clip_index, class_index = ({guarded(name): i for i, name in enumerate(names)} for names in (clips, classes))
    with path.open(newline="", encoding="utf-8") as file:
        _, *lines = csv.reader(file, delimiter="\t")
    rows = [
        (clip_index[clip], class_index[label], round(float(onset) * SECOND), round(float(offset) * SECOND))
        for clip, onset, offset, label in lines
    ]
    return Events.repaired(len(clips), len(classes), rows)[0]
