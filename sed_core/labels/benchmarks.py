"""The label files of DCASE2017 and URBAN-SED, which have no header. DESED's and DCASE2018's are ordinary tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sed_core.corpus.names import clip_id
from sed_core.labels.reading import Labels, read_labels
from sed_core.labels.tables import Table, read_headless


def _spans(table: Table, first: int) -> Iterator[tuple[list[str], tuple[str, int, int]]]:
    """Each row's cells, and the (label, onset, offset) that stands from column `first` on."""
    for line, cells in table.rows:
        onset, offset = table.time(line, "onset", cells[first]), table.time(line, "offset", cells[first + 1])
        if onset > offset or not cells[first + 2]:
            raise table.error(line, "an event needs a label, and an onset before its offset.")
        yield cells, (cells[first + 2], onset, offset)


def read_dcase2017(paths: Sequence[Path], strong: bool) -> Labels:
    """Tab separated despite `.csv`. A weak file's times are the clip's place in its video, not events."""
    labels = Labels("strong" if strong else "weak")
    for path in paths:
        for cells, span in _spans(read_headless(path, ["filename", "onset", "offset", "event_label"]), 1):
            labels.tags.setdefault(clip := clip_id(cells[0]), set()).add(span[0])
            events = labels.events.setdefault(clip, [])
            # From 0 to 0 means tagged, but not heard.
            events += [span] if strong and span[2] else []
    return labels


def read_urban_sed(paths: Sequence[Path]) -> Labels:
    """One file a clip."""
    labels = Labels("strong")
    for path in paths:
        labels.events[path.stem] = [
            span for _, span in _spans(read_headless(path, ["onset", "offset", "event_label"]), 0)
        ]
        labels.tags[path.stem] = {label for label, *_ in labels.events[path.stem]}
    return labels


def read_tables(paths: Sequence[Path]) -> Labels:
    """Ordinary tables of one kind, joined."""
    first, *others = map(read_labels, paths)
    for labels in others:
        first.events |= labels.events
        first.tags |= labels.tags
    return first
