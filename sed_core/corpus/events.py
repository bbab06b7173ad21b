"""Events as arrays, and the reference that detections are scored against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sed_core.base.timegrid import Ints


@dataclass(frozen=True)
class Repairs:
    """What `Events.repaired` changed."""

    empty: int
    duplicate: int
    merged: int

    def notes(self, origin: object) -> list[str]:
        changes = [
            (self.empty, "dropped {} events of no length"),
            (self.duplicate, "dropped {} duplicate events"),
            (self.merged, "merged {} events that overlap or touch another of their class"),
        ]
        return [f"{origin}: {text.format(count)}" for count, text in changes if count]


@dataclass(frozen=True, eq=False)
class Events:
    """Sorted by clip, class and onset, in microseconds. Events of one class neither overlap nor touch."""

    clips: int
    classes: int
    clip: Ints
    label: Ints
    onset: Ints
    offset: Ints

    @classmethod
    def repaired(cls, clips: int, classes: int, rows: ArrayLike) -> tuple["Events", Repairs]:
        """From rows of (clip, class, onset, offset) in any order."""
        given = np.asarray(rows, np.int64).reshape(-1, 4)
        lasting = given[given[:, 3] > given[:, 2]]
        ordered = lasting[np.lexsort(lasting.T[::-1])]
        distinct = ordered[np.diff(ordered, axis=0, prepend=-1).any(axis=1)]
        clip, label, onset, offset = distinct.T
        # Lay the (clip, class) tracks end to end, so that one running maximum serves them all.
        origin = np.cumsum(np.diff(clip * classes + label, prepend=-1) != 0) * (offset.max(initial=0) + 1)
        reach = np.maximum.accumulate(origin + offset)
        first = np.flatnonzero(origin + onset > np.r_[-1, reach[:-1]])
        events = cls(clips, classes, clip[first], label[first], onset[first], np.maximum.reduceat(offset, first))
        return events, Repairs(len(given) - len(lasting), len(lasting) - len(distinct), len(distinct) - len(first))

    def __len__(self) -> int:
        return len(self.clip)

    @property
    def rows(self) -> Ints:
        return np.stack([self.clip, self.label, self.onset, self.offset], axis=1)

    @property
    def follows(self) -> NDArray[np.bool_]:
        """Whether the event before is of the same clip and class."""
        return np.asarray(np.diff(self.clip * self.classes + self.label, prepend=-1) == 0)

    @cached_property
    def counts(self) -> Ints:
        """(clip, class)"""
        cells = self.clip * self.classes + self.label
        return np.bincount(cells, minlength=self.clips * self.classes).reshape(self.clips, self.classes)

    @cached_property
    def bounds(self) -> Ints:
        """The events of a clip and class start at `bounds[clip * classes + class]`, and end at the next."""
        return np.concatenate([[0], np.cumsum(self.counts)])


@dataclass(frozen=True, eq=False)
class Reference:
    """The true events of some clips, and the clips' durations in microseconds.

    Unless it is `timed`, the labels are tags, and each stands as an event that fills its clip.
    """

    clips: tuple[str, ...]
    classes: tuple[str, ...]
    durations: Ints
    events: Events
    timed: bool = True
    # By clip, the group of those that are not independent of it. Any other clip is a group of its own.
    group_of: Mapping[str, str] = field(default_factory=dict)

    @property
    def headline_f1(self) -> str:
        """The metric by which weights and seeds are chosen."""
        return "event_f1_macro" if self.timed else "clip_f1_macro"
