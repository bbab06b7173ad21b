"""How one class's intersection counts change as the threshold falls through every score.

When the threshold passes a frame, the frame joins the detections on its left and right, if any, into one.
All three are known from the nearest lower frames, so each frame's effect on the counts is found in constant
time and without sorting the frames. Tied frames are taken from left to right. The states between them
are never read, since the counts are only read between distinct scores.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.base.compiled import compiled
from sed_core.base.timegrid import Ints

Array = NDArray[Any]

# Kinds of change. A kind of 0 or more is a cross-trigger on that class.
TRUE_POSITIVE, FALSE_POSITIVE = -2, -1
# Which of the three detections around a frame are false, as bits.
_JOINED, _LEFT, _RIGHT = 1, 2, 4


@compiled
def _find_runs(values: Array, first: Ints, stop: Ints) -> None:
    """The detection that frame i completes spans the frames first[i] up to stop[i]."""
    frames = len(values)
    for i in range(frames):
        j = i - 1
        while j >= 0 and values[j] >= values[i]:
            stop[j] = i
            j = first[j] - 1
        first[i], stop[i] = j + 1, frames


@compiled
def _accumulate_cover(edges: Ints, onset: Ints, offset: Ints, cover: Ints) -> None:
    """Time that the references cover before each edge."""
    event = passed = 0
    for i in range(len(edges)):
        while event < len(onset) and offset[event] <= edges[i]:
            passed += offset[event] - onset[event]
            event += 1
        cover[i] = passed + (max(0, edges[i] - onset[event]) if event < len(onset) else 0)


@compiled
def _enough(covered: int, length: int, share: float) -> bool:
    """Whether `covered` reaches `share` of `length`, rounded to a microsecond."""
    return (covered > 0) & (covered + 0.5 > share * length)


@compiled
def _covered_runs(edges: Ints, cover: Ints, share: float, first: int, frame: int, stop: int) -> int:
    """Bits of the joined, left and right detections that are covered enough."""
    joined = _enough(cover[stop] - cover[first], edges[stop] - edges[first], share)
    left = _enough(cover[frame] - cover[first], edges[frame] - edges[first], share)
    right = _enough(cover[stop] - cover[frame + 1], edges[stop] - edges[frame + 1], share)
    return joined * _JOINED + left * _LEFT + right * _RIGHT


@compiled
def _net(bits: int) -> int:
    """The joined detection appears, and its two parts vanish."""
    return (bits & 1) - (bits >> 1 & 1) - (bits >> 2 & 1)


@compiled
def _add_cover(start: int, end: int, sign: int, onset: Ints, offset: Ints, gtc: float, covered: Ints) -> int:
    """Add or remove a span of relevant detection. Returns the change in references found."""
    found = 0
    event = int(np.searchsorted(offset, start, side="right"))
    while event < len(onset) and onset[event] < end:
        length = offset[event] - onset[event]
        found -= _enough(covered[event], length, gtc)
        covered[event] += sign * (min(end, offset[event]) - max(start, onset[event]))
        found += _enough(covered[event], length, gtc)
        event += 1
    return found


@compiled
def _true_positives(
    values: Array, edges: Ints, work: Ints, onset: Ints, offset: Ints, gtc: float, change: Ints
) -> None:
    first, stop, cover, false = work[0], work[1], work[2], work[3]
    # Only frames that alter the relevant cover of a reference need an order.
    moving, count = np.empty(len(values), np.int64), 0
    for i in range(len(values)):
        parts = (first[i] < i) * _LEFT + (stop[i] > i + 1) * _RIGHT
        change[i], moving[count] = 0, i
        if false[i] & _JOINED:
            count += (parts & ~false[i]) != 0
        else:
            count += cover[i + 1] > cover[i] or false[i] != 0
    moving = moving[:count]
    covered = np.zeros(len(onset), np.int64)
    for i in moving[np.argsort(-values[moving])]:
        relevant = 1 - (false[i] & _JOINED)
        left, right = relevant - 1 + (false[i] >> 1 & 1), relevant - 1 + (false[i] >> 2 & 1)
        if relevant:
            change[i] += _add_cover(edges[i], edges[i + 1], 1, onset, offset, gtc, covered)
        if left and first[i] < i:
            change[i] += _add_cover(edges[first[i]], edges[i], left, onset, offset, gtc, covered)
        if right and stop[i] > i + 1:
            change[i] += _add_cover(edges[i + 1], edges[stop[i]], right, onset, offset, gtc, covered)


@compiled
def _reach(times: Ints, onset: Ints, offset: Ints, share: float, reach: Ints) -> None:
    """Frames reach[0, e] up to reach[1, e] around each event. Every run that the events cover by `share` lies there.

    A run can extend past an event only as far as its surplus of cover lasts, so long clips are mostly skipped.
    """
    before = after = 0.0
    for e in range(len(onset)):
        gap = onset[e] - offset[e - 1] if e else 0
        before = max(0.0, before - share * gap) + (1 - share) * (offset[e] - onset[e])
        reach[1, e] = min(len(times) - 1, np.searchsorted(times, offset[e] + (before + 1) / share, side="right"))
    for e in range(len(onset) - 1, -1, -1):
        gap = onset[e + 1] - offset[e] if e + 1 < len(onset) else 0
        after = max(0.0, after - share * gap) + (1 - share) * (offset[e] - onset[e])
        reach[0, e] = max(0, np.searchsorted(times, onset[e] - (after + 1) / share) - 1)


@compiled
def _cross_triggers(times: Ints, work: Ints, low: int, high: int, onset: Ints, offset: Ints, cttc: float) -> None:
    """Changes at the frames `low` up to `high`, which hold the whole of every run that these events cover enough."""
    first, stop, cover, false, change = work[0], work[1], work[2], work[3], work[4]
    _accumulate_cover(times[low : high + 1], onset, offset, cover[low:])
    for i in range(low, high):
        left, right = first[i] >= low, stop[i] <= high
        inside = (left & right) * _JOINED + left * _LEFT + right * _RIGHT
        covered = _covered_runs(times, cover, cttc, max(first[i], low), i, min(stop[i], high))
        change[i - low] = _net(false[i] & inside & covered)


@compiled
def _record(out: Array, count: int, change: Ints, frames: int, start: int, clip: int, kind: int) -> tuple[Array, int]:
    """Append the changes that are not zero, as rows of (frame, clip, kind, amount)."""
    if count + frames > len(out):
        out = np.concatenate((out, np.empty((len(out) + frames, 4), np.int32)))
    for i in range(frames):
        out[count, 0], out[count, 1], out[count, 2], out[count, 3] = start + i, clip, kind, change[i]
        count += change[i] != 0
    return out, count


@compiled
def sweep_class(
    values: Array,
    starts: Ints,
    edges: Ints,
    label: int,
    classes: int,
    reference: tuple[Ints, Ints, Ints, Ints],
    criteria: tuple[float, float, float],
) -> Array:
    """Rows of (frame, clip, kind, amount): a count changes by `amount` when that frame turns on.

    `values`, `starts` and `edges` are laid out as in `Scores`. `reference` is the bounds, labels, onsets
    and offsets of `Events`. `criteria` is (dtc, gtc, cttc), with cttc 0 for no cross-triggers.
    """
    bounds, labels, onset, offset = reference
    dtc, gtc, cttc = criteria
    work = np.empty((5, np.diff(starts).max() + 1), np.int64)
    first, stop, cover, false, change = work[0], work[1], work[2], work[3], work[4]
    reach = np.empty((2, len(onset)), np.int64)
    out, count = np.empty((len(values) // 4 + 16, 4), np.int32), 0
    for clip in range(len(starts) - 1):
        start, frames = starts[clip], starts[clip + 1] - starts[clip]
        scores, times = values[start : start + frames], edges[start + clip : start + clip + frames + 1]
        row = bounds[clip * classes : (clip + 1) * classes + 1]
        own = slice(row[label], row[label + 1])
        present = row[label + 1] > row[label]
        crossing = cttc > 0 and row[-1] - row[0] > row[label + 1] - row[label]
        if frames == 0:
            continue
        # Without references every detection is false, and the neighbours say which ones exist.
        false[0] = _JOINED
        for i in range(1, frames):
            false[i] = _JOINED + _LEFT * (scores[i - 1] >= scores[i])
        for i in range(frames - 1):
            false[i] += _RIGHT * (scores[i + 1] > scores[i])
        if present or crossing:
            _find_runs(scores, first, stop)
        if present:
            _accumulate_cover(times, onset[own], offset[own], cover)
            for i in range(frames):
                false[i] &= ~_covered_runs(times, cover, dtc, first[i], i, stop[i])
            _true_positives(scores, times, work, onset[own], offset[own], gtc, change)
            out, count = _record(out, count, change, frames, start, clip, TRUE_POSITIVE)
        for i in range(frames):
            change[i] = _net(false[i])
        out, count = _record(out, count, change, frames, start, clip, FALSE_POSITIVE)
        event = row[0]
        while crossing and event < row[-1]:
            other = labels[event]
            begin, end, event = event, row[other + 1], row[other + 1]
            if other == label:
                continue
            _reach(times, onset[begin:end], offset[begin:end], cttc, reach[:, begin:end])
            for last in range(begin, end):
                if last + 1 == end or reach[0, last + 1] > reach[1, last]:
                    low, high, near = reach[0, begin], reach[1, last], slice(begin, last + 1)
                    _cross_triggers(times, work, low, high, onset[near], offset[near], cttc)
                    out, count = _record(out, count, change, high - low, start + low, clip, other)
                    begin = last + 1
    return out[:count]
