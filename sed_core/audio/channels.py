"""From several channels to one. The plain mean cancels a channel in opposite phase, and takes in a dead one's noise."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.base.errors import InputError
from sed_core.frontends.config import Channel

# Each block is (sample, channel).
Blocks = Callable[[], Iterable[NDArray[Any]]]

# Channels that correlate above the first hear the same sound. Below the second, one is wired the wrong way round.
_ALIKE, _OPPOSED = 0.5, -0.3
# The same for events alone, whose frames have this many times the usual power.
_OPPOSED_IN_EVENTS, _EVENT_RISE = -0.8, 1.5
# Every so many samples are enough for a correlation.
_STRIDE = 7
# Levels are measured over this many samples. From fewer frames than this, nothing shows that a channel is steady.
_FRAME, _FEWEST_FRAMES, _SAMPLED_FRAME = 1024, 8, 32
# How far a channel's loudest frames rise above its quiet ones: at most in a dead one, at least in a live one.
_STEADY_DB, _LIVELY_DB = 3.0, 8.0


def channel_weights(blocks: Blocks, channels: int, wanted: Channel, origin: object) -> NDArray[np.float32]:
    """1 for a channel that is mixed, -1 for one that is inverted first, and 0 for one that is left out."""
    weights = np.ones(channels, np.float32)
    if channels == 1 or wanted == "mean":
        return weights
    if wanted != "auto":
        if wanted > channels:
            raise InputError(f"{origin} has {channels} channels, so there is no channel {wanted}. Choose another.")
        weights[np.arange(channels) != wanted - 1] = 0
        return weights
    overall, of_events = _covariances(blocks(), channels)
    correlation, in_events = _correlation(overall), _correlation(of_events)
    if correlation.min() > _ALIKE and in_events.min() > _OPPOSED_IN_EVENTS:
        return weights
    if _differ_in_background(blocks()):
        weights[_dead_channels(blocks())] = 0
    kept = np.flatnonzero(weights)
    loudest = kept[np.diag(overall)[kept].argmax()]
    weights[(correlation[loudest] < _OPPOSED) | (in_events[loudest] < _OPPOSED_IN_EVENTS)] *= -1
    return weights


def _correlation(covariance: NDArray[np.float64]) -> NDArray[np.float64]:
    spread = np.sqrt(np.diag(covariance))
    return np.asarray(covariance / np.maximum(np.outer(spread, spread), 1e-30))


def _covariances(blocks: Iterable[NDArray[Any]], channels: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Of the whole, and of what its loudest frames add to the usual one, without the hum and noise that last."""
    size, by_frame = _FRAME // _STRIDE, [np.zeros((0, channels, channels), np.float32)]
    for block in blocks:
        if len(samples := block[::_STRIDE]) >= size:
            rows = np.ascontiguousarray(samples[: len(samples) // size * size].T, np.float32)
            rows -= rows.mean(axis=1, keepdims=True)
            frames = rows.reshape(channels, -1, size)
            by_frame.append(np.einsum("afs,bfs->fab", frames, frames))
    every, nothing = np.concatenate(by_frame), np.zeros((channels, channels))
    if len(every) < _FEWEST_FRAMES:
        return every.sum(axis=0, dtype=np.float64), nothing
    usual, power = np.median(every, axis=0), np.trace(every, axis1=1, axis2=2)
    added = every[power > _EVENT_RISE * np.trace(usual)] - usual
    stands_out = len(added) >= _FEWEST_FRAMES // 2 and (np.diag(added.sum(axis=0)) > 0).all()
    return every.sum(axis=0, dtype=np.float64), added.sum(axis=0) if stands_out else nothing


def _levels(blocks: Iterable[NDArray[Any]], every: int = 1) -> NDArray[np.floating] | None:
    """The frames' levels, sorted, as (whole band or differences, channel, frame). None for too few frames."""
    powers = []
    for block in blocks:
        chosen = block[: len(block) // _FRAME * _FRAME].reshape(-1, _FRAME, block.shape[1])[::every]
        frames = np.ascontiguousarray(chosen.transpose(2, 0, 1), np.float32)
        # Differences leave out rumble, whose level wanders from frame to frame and hides what happens above it.
        powers.append(np.stack([frames.var(axis=2), np.diff(frames).var(axis=2)]))
    if not powers or (power := np.concatenate(powers, axis=2)).shape[2] < _FEWEST_FRAMES:
        return None
    return np.asarray(10 * np.log10(np.sort(power) + 1e-20))


def _differ_in_background(blocks: Iterable[NDArray[Any]]) -> bool:
    """From a few frames, which spares most recordings the full search for a dead channel."""
    levels = _levels(blocks, _SAMPLED_FRAME)
    return levels is None or bool(np.ptp(levels[:, :, levels.shape[2] // 10], axis=1).max() > _STEADY_DB / 2)


def _dead_channels(blocks: Iterable[NDArray[Any]]) -> NDArray[np.intp]:
    """Those that hold only steady noise, louder than the background of a channel in which something happens."""
    if (levels := _levels(blocks)) is None:
        return np.zeros(0, np.intp)
    # A recorder may click once as it starts.
    quiet, loud = levels[:, :, levels.shape[2] // 10], levels[:, :, -2]
    lively = (loud - quiet >= _LIVELY_DB).any(axis=0)
    if not lively.any():
        return np.zeros(0, np.intp)
    masks = (quiet > quiet[:, lively].max(axis=1, keepdims=True) + _STEADY_DB).any(axis=0)
    return np.flatnonzero((loud[1] - quiet[1] < _STEADY_DB) & masks & ~lively)


def mixed_down(block: NDArray[Any], weights: NDArray[np.float32], full_scale: int) -> NDArray[np.float32]:
    (first, sign), *others = ((row, weight) for row, weight in zip(block.T, weights, strict=True) if weight)
    mono: NDArray[np.float32] = first.astype(np.float32)
    for row, weight in others:
        (np.add if weight == sign else np.subtract)(mono, row, out=mono)
    mono *= np.float32(1 / ((1 + len(others)) * full_scale))
    return mono
