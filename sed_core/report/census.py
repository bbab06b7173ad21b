"""A corpus in numbers: clips by split, and events by class."""

from datetime import timedelta

import numpy as np

from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import Corpus
from sed_core.report.tables import Grid

_SUBSETS = ("strong", "weak", "unlabelled", "validation", "test")


def _clock(microseconds: int) -> str:
    return str(timedelta(seconds=round(microseconds / SECOND)))


def census(corpus: Corpus) -> list[Grid]:
    clip_rows, class_rows = [], dict[str, list[list[str]]]()
    for subset in (subset for subset in _SUBSETS if subset in corpus.sizes):
        clips = corpus.subset(subset)
        lengths, events, tagged = (
            [clip.duration for clip in clips],
            corpus.events(clips),
            corpus.tags(clips).sum(axis=0),
        )
        where = [clips[0].split, clips[0].supervision]
        ends = (f"{end(lengths) / SECOND:.2f}" for end in (min, max))
        clip_rows.append([*where, str(len(clips)), _clock(sum(lengths)), *ends])
        for label, name in enumerate(corpus.classes if subset != "unlabelled" else ()):
            seconds = (events.offset - events.onset)[events.label == label] / SECOND
            times = [f"{seconds.sum():.1f}", f"{np.median(seconds):.3f}"] if len(seconds) else ["", ""]
            count = str(len(seconds)) if clips[0].supervision == "strong" else ""
            class_rows.setdefault(name, []).append([name, *where, str(tagged[label]), count, *times])
    by_class = [row for rows in class_rows.values() for row in rows]
    return [
        Grid("Clips", ["Split", "Labels", "Clips", "Duration", "Shortest (s)", "Longest (s)"], clip_rows, 2),
        Grid("Classes", ["Class", "Split", "Labels", "Clips", "Events", "Total (s)", "Median (s)"], by_class, 3),
    ]
