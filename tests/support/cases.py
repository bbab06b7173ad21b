"""Small scoring problems."""

import numpy as np

from sed_core.base.timegrid import microseconds
from sed_core.corpus.events import Events, Reference
from sed_core.corpus.scores import Scores


def events(rows, clips=1, classes=1):
    """From (clip, class, onset, offset) in seconds."""
    return Events.repaired(clips, classes, [(clip, label, *microseconds(times)) for clip, label, *times in rows])[0]


def random_case(seed, clips=8, classes=3):
    """Clips of unequal length and uneven frames, tied scores, touching events, and times on a coarse grid.

    On that grid many overlaps and distances fall exactly on a limit.
    """
    rng = np.random.default_rng(seed)
    edges, frames, rows = [], [], [(0, label, 0.1 * label, 1.0) for label in range(classes)]
    for clip in range(clips):
        times = np.cumsum([0, *rng.choice([1, 1, 1, 2], rng.integers(1, 45))]) / 10
        activity = np.zeros((len(times) - 1, classes))
        for _ in range(rng.integers(0, 6)):
            label, onset = rng.integers(classes), rng.integers(0, times[-1] * 10 + 1) / 10
            rows.append((clip, label, onset, offset := onset + rng.choice([2, 3, 5, 10, 20]) / 10))
            activity[(times[:-1] >= onset - rng.choice([0, 0.15])) & (times[:-1] < offset), label] = rng.random()
        levels = rng.choice([4, 10, 1000])
        frames.append(np.round((0.7 * activity + 0.5 * rng.random(activity.shape) ** 2).clip(0, 1) * levels) / levels)
        edges.append(microseconds(times))
    names, labels = tuple(f"clip{i}" for i in range(clips)), tuple(f"class{i}" for i in range(classes))
    reference = Reference(names, labels, np.array([each[-1] for each in edges]), events(rows, clips, classes))
    return reference, Scores.from_clips(names, labels, frames, edges)


def by_clip(scores):
    """Each clip's (frame, class) scores and its edges."""
    for clip, (start, stop) in enumerate(zip(scores.starts, scores.starts[1:], strict=False)):
        yield scores.values[:, start:stop].T, scores.edges[start + clip : stop + clip + 1]
