"""A network's probabilities for clips, always in float32."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray

from sed_core.models.network import Network
from sed_core.training.feeding import ClipFrames
from sed_core.training.normalise import Normaliser

Probabilities = tuple[NDArray[np.float32], NDArray[np.float32]]


@contextmanager
def _evaluating(*modules: torch.nn.Module) -> Iterator[None]:
    modes = [module.training for module in modules]
    # TF32 would make a clip's scores depend on the size of its batch.
    exact = torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True, allow_tf32=False)
    try:
        for module in modules:
            module.eval()
        with torch.no_grad(), exact:
            yield
    finally:
        for module, mode in zip(modules, modes, strict=True):
            module.train(mode)


def predict(network: Network, normaliser: Normaliser, clips: ClipFrames) -> Probabilities:
    """Frame probabilities (clip, frame, class) and clip probabilities (clip, class)."""
    batches = clips.in_order(128 if clips.device.type == "cuda" else 8)
    with _evaluating(network, normaliser), torch.compiler.set_stance("force_eager"):
        outputs = [network(normaliser(decibels.float(), lengths)) for decibels, lengths in batches]
    frame, clip = (torch.cat(parts).cpu().numpy() for parts in zip(*outputs, strict=True))
    return frame, clip
