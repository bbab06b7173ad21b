"""The random choices of a step's augmentation.

They are drawn on the host, so the work on the device has fixed shapes and never waits for a value.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sed_core.frontends.config import BACKGROUND_DB, FeatureConfig
from sed_core.frontends.mel_scale import band_edges
from sed_core.training.config import FilterAugmentConfig, MixupConfig, Recipe

Draws = dict[str, NDArray[Any]]
# Above the background.
_CLICK_DB = (15, 65)


def draw_augmentation(recipe: Recipe, seed: int, step: int) -> Draws:
    rng = np.random.default_rng([seed, 2, step])
    config, sizes = recipe.train.augment, recipe.train.batch.sizes
    clips, grid = sum(sizes.values()), recipe.features.grid
    draws: Draws = {}
    if config.shift:
        frames = rng.normal(0, config.shift.std_seconds / grid.frame_seconds, clips).astype(np.int64)
        draws["shift"] = frames * (rng.random(clips) < config.shift.probability)
    if config.noise:
        draws["noise"] = np.float32(config.noise.std) * (rng.random(clips) < config.noise.probability)
    if config.mixup:
        draws |= _mixup(config.mixup, sizes, rng)
    if config.time_mask and "strong" in sizes:
        pool = recipe.model.time_pool
        frames_out = recipe.features.frames // pool
        shortest, longest = (round(s / grid.pooled(pool).frame_seconds) for s in config.time_mask.seconds)
        length = min(int(rng.integers(shortest, longest + 1)), frames_out)
        start = int(rng.integers(max(1, frames_out - length)))
        draws["time_mask"] = np.array([start, start + length]) * pool
    if config.filter:
        for view in ("student_gain", "teacher_gain"):
            draws[view] = _band_gains(config.filter, clips, recipe.features.mels, rng)
    if config.pitch:
        draws["pitch"] = np.rint(rng.uniform(-1, 1, clips) * config.pitch * recipe.features.bands).astype(np.int64)
    if config.clicks:
        draws |= _clicks(config.clicks, clips, recipe.features, rng)
    if config.stretch and "strong" in sizes:
        draws.setdefault("shift", np.zeros(clips, np.int64))
        # Slowing a tagged clip down could push its event out of the window.
        draws["speed"] = np.ones(clips, np.float32)
        draws["speed"][: sizes["strong"]] = config.stretch ** rng.uniform(-1, 1, sizes["strong"])
    return draws


def _clicks(share: float, clips: int, features: FeatureConfig, rng: np.random.Generator) -> Draws:
    """An impulse's mel magnitudes are the STFT window's value at its place, times each band's width."""
    level = 10 ** ((BACKGROUND_DB + rng.uniform(*_CLICK_DB, clips)) / 20) * (rng.random(clips) < share)
    from_centre = rng.integers(features.samples, size=(clips, 1)) - np.arange(features.frames) * features.hop
    phase = from_centre / features.n_fft
    window = np.where(abs(phase) < 0.5, 0.54 + 0.46 * np.cos(2 * np.pi * phase), 0)
    widths = (edges := band_edges(features))[2:] - edges[:-2]
    return {
        "click_frames": (level[:, None] * window).astype("f4"),
        "click_bands": (widths / widths.mean()).astype("f4"),
    }


def _mixup(config: MixupConfig, sizes: dict[str, int], rng: np.random.Generator) -> Draws:
    """Each clip's partner among the clips of its kind, and the share that the partner gets."""
    mixing = rng.random() < config.probability
    partners, shares = [], []
    for kind, size in sizes.items():
        mixed = mixing and (config.unlabelled or kind != "unlabelled")
        partners.append(rng.permutation(size) if mixed else np.arange(size))
        shares.append(np.full(size, 1 - rng.beta(config.alpha, config.alpha) if mixed else 0, np.float32))
    starts = np.cumsum([0, *sizes.values()])
    partner = np.concatenate([start + order for start, order in zip(starts, partners, strict=False)])
    return {"partner": partner, "share": np.concatenate(shares)}


def _band_gains(config: FilterAugmentConfig, clips: int, mels: int, rng: np.random.Generator) -> NDArray[np.float32]:
    """Step FilterAugment: (clip, mel) factors, with band edges that the batch shares."""
    bands = int(rng.integers(config.bands[0], config.bands[1] + 1))
    spare = mels - bands * config.narrowest
    widths = config.narrowest + np.diff([0, *np.sort(rng.integers(spare + 1, size=bands - 1)), spare])
    gains = 10 ** (rng.uniform(*config.gain_db, (clips, bands)) / 20)
    return np.repeat(gains.astype(np.float32), widths, axis=1)
