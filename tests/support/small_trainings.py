"""The published recipes, narrow enough to take a step in milliseconds."""

from dataclasses import replace

import torch

from benchmarks.workloads import RECIPES, random_sources, resized
from sed_core.training.config import OptimiserConfig
from sed_core.training.trainer import Trainer


def narrow(name, dropout=0.0, **changes):
    recipe = resized(RECIPES[name], 4, seconds=0.5)
    widths = {"gru_width": 4} if "crnn" in name else {"width": 8, "ff_width": 8}
    model = replace(recipe.model, channels=(4,) * 7, dropout=dropout, **widths)
    return replace(recipe, model=model, train=replace(recipe.train, **{"steps": 8, "precision": "float32"} | changes))


def with_muon(recipe):
    optimiser = OptimiserConfig(kind="muon", learning_rate=0.01, weight_decay=0.1, cool_down=0.5)
    return replace(recipe, train=replace(recipe.train, optimiser=optimiser, calibration_clips=10))


def trainer_of(recipe, seed=0, kind=Trainer):
    return kind(recipe, random_sources(recipe, 3, torch.device("cpu"), clips=10), 3, seed)
