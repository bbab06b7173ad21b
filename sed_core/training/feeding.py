"""Batches from shards. A step's clips depend only on the seed and the step's number."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sed_core.base.timegrid import Ints, TimeGrid
from sed_core.corpus.events import Events
from sed_core.inference.frames import ClipFrames, to_device
from sed_core.inference.normalise import valid_frames
from sed_core.training.config import Recipe

Tensors = dict[str, Tensor]


def _frame_spans(events: Events, grid: TimeGrid, targets: str) -> tuple[Ints, Ints]:
    if targets != "nearest":
        return grid.floor(events.onset), (grid.ceil if targets == "cover" else grid.floor)(events.offset)
    starts, stops = grid.nearest(events.onset), grid.nearest(events.offset)
    starts = np.where(starts < stops, starts, grid.floor((events.onset + events.offset) // 2))
    return starts, np.maximum(stops, starts + 1)


def _kept_apart(events: Events, starts: Ints, stops: Ints, gap: int) -> tuple[Ints, Ints]:
    """Neighbours give way equally, but each keeps its middle frame."""
    lacking = np.where(events.follows[1:], np.maximum(0, gap - (starts[1:] - stops[:-1])), 0)
    middles = (starts + stops - 1) // 2
    later, earlier = starts + np.r_[0, lacking // 2], stops - np.r_[lacking - lacking // 2, 0]
    return np.clip(later, starts, np.maximum(starts, middles)), np.clip(earlier, middles + 1, stops)


def frame_targets(events: Events, owner: Ints, recipe: Recipe) -> NDArray[np.uint8]:
    """(window, frame, class): at the output rate for `cover`, and otherwise at the input rate."""
    pool = recipe.model.time_pool if recipe.train.targets == "cover" else 1
    starts, stops = _frame_spans(events, recipe.features.grid.pooled(pool), recipe.train.targets)
    if recipe.train.target_gap:
        starts, stops = _kept_apart(events, starts, stops, recipe.train.target_gap * recipe.model.time_pool // pool)
    frames, stride = recipe.features.frames // pool, recipe.output_stride * recipe.model.time_pool // pool
    targets, first = np.zeros((len(owner), frames, events.classes), np.uint8), np.searchsorted(owner, events.clip)
    windows = np.bincount(owner)[events.clip]
    for row, count, label, start, stop in zip(first, windows, events.label, starts, stops, strict=True):
        for window in range(max(0, (start - frames) // stride + 1), min(count, -(-stop // stride))):
            targets[row + window, max(0, start - window * stride) : stop - window * stride, label] = 1
    return targets


@dataclass(frozen=True)
class Source:
    """Training clips of one kind. `labels` are frame targets for strong clips, and tags for weak ones.

    The rows in `bagged` are windows of long recordings, and their labels are the whole recording's tags.
    """

    frames: ClipFrames
    labels: NDArray[Any] | None = None
    bagged: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    @cached_property
    def rows_by_class(self) -> list[Ints]:
        """For each class that some row holds."""
        if self.labels is None:
            return []
        holds = self.labels.max(axis=1) if self.labels.ndim == 3 else self.labels
        return [rows for rows in map(np.flatnonzero, holds.T) if len(rows)]


@lru_cache(maxsize=16)
def _shuffled(clips: int, seed: int, stream: int, epoch: int) -> Ints:
    return np.random.default_rng([seed, 1, stream, epoch]).permutation(clips)


def batch_rows(clips: int, size: int, seed: int, stream: int, step: int) -> Ints:
    """The clips of step 0, 1, … Each epoch is shuffled anew and drops its remainder.

    With fewer clips than a batch, several epochs fill it.
    """
    if clips < size:
        epochs = -(-size // clips)
        return np.concatenate([_shuffled(clips, seed, stream, step * epochs + i) for i in range(epochs)])[:size]
    epoch, position = divmod(step, clips // size)
    return _shuffled(clips, seed, stream, epoch)[position * size : (position + 1) * size]


def _drawn_by_class(rows: Ints, rows_by_class: list[Ints], share: float, rng: np.random.Generator) -> Ints:
    rows = rows.copy()
    for place in np.flatnonzero(rng.random(len(rows)) < share):
        holding = rows_by_class[rng.integers(len(rows_by_class))]
        rows[place] = holding[rng.integers(len(holding))]
    return rows


def with_plain_noise(batch: Tensors, noise: ClipFrames, padding: float, share: float, seed: int, step: int) -> Tensors:
    """Replace about `share` of the labelled clips with rows of `noise` of the same length, which hold no event."""
    rng, decibels, first = np.random.default_rng([seed, 3, step]), batch["decibels"], 0
    for labels in (batch[kind] for kind in ("strong", "weak") if kind in batch):
        if len(chosen := np.flatnonzero(rng.random(len(labels)) < share)):
            labels.index_fill_(0, rows := to_device(chosen, labels.device), 0)
            valid = valid_frames(batch["lengths"][first + rows], decibels.shape[1])
            windows = noise.take(rng.integers(len(noise), size=len(chosen)))
            decibels.index_copy_(0, first + rows, torch.where(valid, windows, padding))
        first += len(labels)
    return batch


def draw_batch(
    sources: dict[str, Source], sizes: dict[str, int], seed: int, step: int, by_class: float | None = None
) -> Tensors:
    """`decibels` and `lengths` of all clips, and the labels under `strong` and `weak`."""
    batch: Tensors = {}
    frames, lengths = [], []
    for stream, (kind, size) in enumerate(sizes.items()):
        source = sources[kind]
        rows = batch_rows(len(source.frames), size, seed, stream, step)
        if by_class and source.rows_by_class:
            rows = _drawn_by_class(rows, source.rows_by_class, by_class, np.random.default_rng([seed, 4, stream, step]))
        frames.append(source.frames.take(rows))
        lengths.append(source.frames.lengths[rows])
        if source.labels is not None:
            batch[kind] = to_device(source.labels[rows], source.frames.device)
    decibels = torch.cat(frames)
    return batch | {"decibels": decibels, "lengths": to_device(np.concatenate(lengths), decibels.device)}
