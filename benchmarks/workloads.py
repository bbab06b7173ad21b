"""The published recipes and random clips for them, without YAML, pydantic or audio."""

from dataclasses import replace

import numpy as np
import torch

from sed_core.frontends.config import FeatureConfig
from sed_core.inference.config import NormaliseConfig
from sed_core.inference.frames import ClipFrames
from sed_core.models.config import ConformerConfig, CrnnConfig, EsaNetConfig, FdyCrnnConfig
from sed_core.training import config as c
from sed_core.training.feeding import Source

_CRNN = c.Recipe(
    features=FeatureConfig(pad="waveform"),
    normalise=NormaliseConfig(kind="batch_minmax", clamp_db=(-50, 80)),
    model=CrnnConfig(),
    train=c.TrainConfig(
        # 200 epochs of DCASE2018's weak clips.
        steps=6_400,
        batch=c.BatchConfig(weak=48),
        augment=c.AugmentConfig(
            shift=c.ShiftConfig(), mixup=c.MixupConfig(), time_mask=c.TimeMaskConfig(), filter=c.FilterAugmentConfig()
        ),
        optimiser=c.OptimiserConfig(warm_up=0.25),
    ),
)
_CONFORMER = c.Recipe(
    features=FeatureConfig(
        n_fft=1024, hop=323, mels=64, mel_scale="slaney", highpass_hz=10, peak_dbfs=-3, pad="features"
    ),
    normalise=NormaliseConfig(range_db=80),
    model=ConformerConfig(),
    train=c.TrainConfig(
        steps=30_000,
        batch=c.BatchConfig(strong=32, weak=32, unlabelled=64, separate=True),
        targets="centre",
        augment=c.AugmentConfig(
            shift=c.ShiftConfig(probability=0.5, std_seconds=1.816875),
            noise=c.NoiseConfig(),
            mixup=c.MixupConfig(probability=0.5, stage="normalised", unlabelled=True),
        ),
        loss=c.LossConfig(
            supervised=c.SupervisedConfig(strong_tags=0.5, weak_tags=0.5), consistency=c.ConsistencyConfig()
        ),
        optimiser=c.OptimiserConfig(
            kind="radam", betas=(0.9, 0.98), eps=1e-9, weight_decay=1e-6, max_gradient_norm=5, drop_every=1 / 3
        ),
        teacher=c.TeacherConfig(start="random"),
        scored="student",
        selection=c.SelectionConfig(),
    ),
)
RECIPES = {
    "crnn+fpsl": replace(_CRNN, train=replace(_CRNN.train, loss=c.LossConfig(fpsl=c.FpslConfig()))),
    "fdy-crnn": replace(_CRNN, model=FdyCrnnConfig()),
    "conformer": _CONFORMER,
    "esa-net": replace(_CONFORMER, model=EsaNetConfig()),
}


def resized(recipe: c.Recipe, clips: int | None = None, seconds: float = 10.0) -> c.Recipe:
    """With `clips` in a batch, shared among the kinds as before, and clips of another length."""
    sizes = recipe.train.batch.sizes
    scaled = {kind: size * (clips or sum(sizes.values())) // sum(sizes.values()) for kind, size in sizes.items()}
    train = replace(recipe.train, batch=replace(recipe.train.batch, **scaled))
    return replace(recipe, train=train, features=replace(recipe.features, clip_seconds=seconds))


def random_sources(recipe: c.Recipe, classes: int, device: torch.device, clips: int = 256) -> dict[str, Source]:
    rng, frames = np.random.default_rng(0), recipe.features.frames
    target_frames = frames // recipe.model.time_pool if recipe.train.targets == "cover" else frames
    shapes = {"strong": (clips, target_frames, classes), "weak": (clips, classes)}
    sources = {}
    for kind in recipe.train.batch.sizes:
        decibels = 15 * rng.standard_normal((clips, frames, recipe.features.mels), np.float32)
        labels = (rng.random(shapes[kind]) < 0.2).astype(np.uint8) if kind in shapes else None
        sources[kind] = Source(ClipFrames(torch.from_numpy(decibels).half(), np.full(clips, frames), device), labels)
    return sources
