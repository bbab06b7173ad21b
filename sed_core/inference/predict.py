"""A network's probabilities for clips. Evaluation computes them in float32 throughout."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sed_core.inference.config import InferenceConfig
from sed_core.inference.device import uncompiled
from sed_core.inference.normalise import Normaliser, valid_outputs
from sed_core.models.network import Network, Prediction

Probabilities = tuple[NDArray[np.float32], NDArray[np.float32]]
# Each is (decibels, lengths).
Batches = Iterable[tuple[Tensor, Tensor]]


@contextmanager
def _evaluating(*modules: torch.nn.Module) -> Iterator[None]:
    modes = {part: part.training for module in modules for part in module.modules()}
    # TF32 would make a clip's scores depend on the size of its batch.
    exact = torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True, allow_tf32=False)
    try:
        for module in modules:
            module.eval()
        with torch.no_grad(), exact, uncompiled(next(modules[0].parameters()).device):
            yield
    finally:
        for part, mode in modes.items():
            part.training = mode


def _forward(
    network: Network,
    normaliser: Normaliser,
    batch: tuple[Tensor, Tensor],
    recipe: InferenceConfig,
    bfloat16: bool = False,
) -> Prediction:
    decibels, lengths = batch
    valid = valid_outputs(lengths, recipe) if recipe.features.pad == "window" else None
    features = normaliser(decibels.float(), lengths)
    with torch.autocast(features.device.type, torch.bfloat16, bfloat16):
        prediction: Prediction = network(features, (), valid)
    return prediction


def predict(
    network: Network, normaliser: Normaliser, batches: Batches, recipe: InferenceConfig, bfloat16: bool = False
) -> Probabilities:
    """Frame probabilities (clip, frame, class), and those of whole clips."""
    with _evaluating(network, normaliser):
        outputs = [_forward(network, normaliser, batch, recipe, bfloat16) for batch in batches]
    frame, clip = (torch.cat(parts).cpu().numpy() for parts in zip(*outputs, strict=True))
    return frame, clip


def reestimate_batch_norm(network: Network, normaliser: Normaliser, batches: Batches, recipe: InferenceConfig) -> None:
    """Give batch norm the mean of these batches' statistics, without dropout."""
    # A user may have frozen a layer's statistics with its weights.
    momenta = {norm: norm.momentum for norm in network.batch_norms if norm.training}
    with _evaluating(network, normaliser):
        for count, batch in enumerate(batches, start=1):
            for norm in momenta:
                norm.train().momentum = 1 / count
            _forward(network, normaliser, batch, recipe)
    for norm, momentum in momenta.items():
        norm.momentum = momentum
