"""The published recipes, narrow enough to take a step in milliseconds."""

from dataclasses import replace

import torch

from benchmarks.workloads import RECIPES, random_sources, resized
from sed_core.training.config import BatchConfig, ForegroundConfig, LossConfig, MixupConfig, OptimiserConfig
from sed_core.training.trainer import Trainer


def narrow(name, dropout=0.0, **changes):
    recipe = resized(RECIPES[name], 4, seconds=0.5)
    widths = {"gru_width": 4} if "crnn" in name else {"width": 8, "ff_width": 8}
    model = replace(recipe.model, channels=(4,) * 7, dropout=dropout, **widths)
    return replace(recipe, model=model, train=replace(recipe.train, **{"steps": 8, "precision": "float32"} | changes))


def with_muon(recipe):
    optimiser = OptimiserConfig(kind="muon", learning_rate=0.01, weight_decay=0.1, cool_down=0.5)
    return replace(recipe, train=replace(recipe.train, optimiser=optimiser, calibration_clips=10))


def as_derived(recipe):
    """A CRNN's recipe with all that `auto` may switch on."""
    recipe, mixup = with_muon(recipe), MixupConfig(union=True, alpha=5)
    train = replace(
        recipe.train,
        batch=BatchConfig(strong=4, weak=4, by_class=0.5),
        targets="nearest",
        augment=replace(recipe.train.augment, mixup=mixup, time_mask=None, stretch=1.28, pitch=0.1, clicks=0.3),
        loss=LossConfig(foreground=ForegroundConfig()),
    )
    model = replace(recipe.model, members=2, subframes=4, prior=0.02, gated=False, pooling_power=1)
    return replace(recipe, features=replace(recipe.features, pad="window"), model=model, train=train)


def trainer_of(recipe, seed=0, kind=Trainer):
    return kind(recipe, random_sources(recipe, 3, torch.device("cpu"), clips=10), 3, seed)
