"""Batches from shards. A step's clips depend only on the seed and the step's number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor

from sed_core import formats
from sed_core.data.events import Events
from sed_core.features.config import SILENCE_DB
from sed_core.timegrid import Ints, TimeGrid
from sed_core.training.config import Recipe
from sed_core.training.device import prediction_batch
from sed_core.training.normalise import valid_frames

Tensors = dict[str, Tensor]


def to_device(array: NDArray[np.generic] | Tensor, device: torch.device) -> Tensor:
    """Copy without waiting for the GPU's queue."""
    tensor = torch.as_tensor(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


class ClipFrames:
    """The log-mel frames of a list of shards: mapped from disk, or resident on a GPU that has room.

    A row is a clip, or one window of a long one. `owner` is each row's clip.
    """

    def __init__(
        self, shards: Sequence[Tensor], lengths: Ints, device: torch.device, owner: Ints | None = None
    ) -> None:
        self.lengths, self.device = lengths, device
        self.owner = np.arange(len(lengths)) if owner is None else owner
        self._shards = list(shards)
        self._starts = np.cumsum([0, *map(len, shards)])
        self._resident: Tensor | None = None
        size = sum(shard.nbytes for shard in shards)
        if device.type == "cuda" and size < torch.cuda.mem_get_info(device)[0] // 4:
            self._resident = torch.empty((len(self), *shards[0].shape[1:]), dtype=shards[0].dtype, device=device)
            for start, shard in zip(self._starts, shards, strict=False):
                self._resident[start : start + len(shard)] = shard

    @classmethod
    def open(cls, paths: Sequence[Path], clips: Sequence[str], device: torch.device) -> "ClipFrames":
        stored = [clip for path in paths for clip in formats.read_header(path, "shard")["clips"]]
        names, rows = zip(*((name, len(list(own))) for name, own in groupby(stored)), strict=True)
        assert names == tuple(clips), "the shards do not hold the corpus's clips in its order"
        files = [safe_open(path, framework="pt") for path in paths]
        lengths = np.concatenate([file.get_tensor("lengths").numpy() for file in files])
        return cls([file.get_tensor("log_mel") for file in files], lengths, device, np.repeat(range(len(rows)), rows))

    def __len__(self) -> int:
        return len(self.lengths)

    def take(self, rows: Ints) -> Tensor:
        """(row, frame, mel) in float16 dB, on the device."""
        if self._resident is not None:
            return self._resident.index_select(0, to_device(rows, self.device))
        shard_of = np.searchsorted(self._starts, rows, side="right") - 1
        within = rows - self._starts[shard_of]
        clips = [self._shards[shard][row] for shard, row in zip(shard_of.tolist(), within.tolist(), strict=True)]
        return to_device(torch.stack(clips), self.device)

    def in_batches(self, rows: Ints | None = None) -> Iterator[tuple[Tensor, Tensor]]:
        """These rows, or all, as (frames, valid lengths)."""
        rows, size = np.arange(len(self)) if rows is None else rows, prediction_batch(self.device)
        for part in np.split(rows, range(size, len(rows), size)):
            yield self.take(part), to_device(self.lengths[part], self.device)


def frame_targets(events: Events, owner: Ints, recipe: Recipe) -> NDArray[np.uint8]:
    """(window, frame, class): at the output rate for `cover`, and at the input rate for `centre`."""
    pool = recipe.model.time_pool if recipe.train.targets == "cover" else 1
    grid: TimeGrid = recipe.features.grid.pooled(pool)
    stops = grid.ceil(events.offset) if recipe.train.targets == "cover" else grid.floor(events.offset)
    frames, stride = recipe.features.frames // pool, recipe.output_stride * recipe.model.time_pool // pool
    targets, first = np.zeros((len(owner), frames, events.classes), np.uint8), np.searchsorted(owner, events.clip)
    windows = np.bincount(owner)[events.clip]
    for row, count, label, start, stop in zip(
        first, windows, events.label, grid.floor(events.onset), stops, strict=True
    ):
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


def with_plain_noise(batch: Tensors, noise: ClipFrames, share: float, seed: int, step: int) -> Tensors:
    """Replace about `share` of the labelled clips with rows of `noise` of the same length, which hold no event."""
    rng, decibels, first = np.random.default_rng([seed, 3, step]), batch["decibels"], 0
    for labels in (batch[kind] for kind in ("strong", "weak") if kind in batch):
        if len(chosen := np.flatnonzero(rng.random(len(labels)) < share)):
            labels.index_fill_(0, rows := to_device(chosen, labels.device), 0)
            valid = valid_frames(batch["lengths"][first + rows], decibels.shape[1])
            windows = noise.take(rng.integers(len(noise), size=len(chosen)))
            decibels.index_copy_(0, first + rows, torch.where(valid, windows, SILENCE_DB))
        first += len(labels)
    return batch


def draw_batch(sources: dict[str, Source], sizes: dict[str, int], seed: int, step: int) -> Tensors:
    """`decibels` and `lengths` of all clips, and the labels under `strong` and `weak`."""
    batch: Tensors = {}
    frames, lengths = [], []
    for stream, (kind, size) in enumerate(sizes.items()):
        source = sources[kind]
        rows = batch_rows(len(source.frames), size, seed, stream, step)
        frames.append(source.frames.take(rows))
        lengths.append(source.frames.lengths[rows])
        if source.labels is not None:
            batch[kind] = to_device(source.labels[rows], source.frames.device)
    decibels = torch.cat(frames)
    return batch | {"decibels": decibels, "lengths": to_device(np.concatenate(lengths), decibels.device)}
