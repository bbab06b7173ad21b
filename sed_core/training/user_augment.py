"""A user's augmentations, which follow the built-in ones and work on the network's input."""

import inspect
import random
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sed_core.base.errors import InputError
from sed_core.base.plugins import Plugin, bind
from sed_core.inference.normalise import valid_frames
from sed_core.training.augment import Examples
from sed_core.training.feeding import Tensors


def seed_host_generators(seed: int, step: int) -> int:
    """A user's code may draw from Python's and numpy's, and a resumed training must get the same numbers."""
    random.seed(number := int(np.random.default_rng([seed, 4, step]).integers(2**32)))
    np.random.seed(number)
    return number


class UserAugmentations:
    def __init__(self, plugins: Mapping[str, Plugin], seed: int) -> None:
        self._chain, self._seed = {plugin.kind + " " + name: bind(plugin) for name, plugin in plugins.items()}, seed

    def __call__(self, examples: Examples, step: int) -> Examples:
        """The teacher's view gets the same random choices as the student's, so that both fit one set of labels."""
        if not self._chain:
            return examples
        student, labels = self._view(examples.student, examples, step)
        teacher = student if examples.teacher is examples.student else self._view(examples.teacher, examples, step)[0]
        return Examples(student, teacher, labels, examples.lengths)

    def _view(self, features: Tensor, examples: Examples, step: int) -> tuple[Tensor, Tensors]:
        labels, shape = {name: each.clone() for name, each in examples.labels.items()}, features.shape
        with torch.random.fork_rng([features.device] if features.is_cuda else []):
            torch.manual_seed(seed_host_generators(self._seed, step))
            for name, augment in self._chain.items():
                made = augment(features, labels) if _takes_labels(augment) else augment(features)
                features, labels = made if isinstance(made, tuple) else (made, labels)
                if not isinstance(features, Tensor) or features.shape != shape:
                    raise InputError(f"{name.split()[0]} must return a tensor of its input's shape, {tuple(shape)}.")
        return features * valid_frames(examples.lengths, shape[1]), labels


def _takes_labels(augment: Callable[..., Any]) -> bool:
    return "labels" in inspect.signature(getattr(augment, "forward", augment)).parameters
