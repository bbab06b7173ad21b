"""Any module that maps (clip, frame, feature) to logits (clip, output frame, class), as a `Network`."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sed_core.base.errors import InputError
from sed_core.models.cnn import by_group
from sed_core.models.network import Network, Prediction


class UserNetwork(Network):
    def __init__(self, module: object, kind: str, classes: int) -> None:
        super().__init__()
        if not isinstance(module, nn.Module):
            raise InputError(f"{kind} is no torch.nn.Module. Name a class whose __init__ takes features and classes.")
        self.module, self.kind, self.classes = module, kind, classes

    def logits(self, features: Tensor) -> Tensor:
        logits = self.module(features)
        if not isinstance(logits, Tensor) or logits.dim() != 3 or logits.shape[::2] != (len(features), self.classes):
            got = f"the shape {tuple(logits.shape)}" if isinstance(logits, Tensor) else f"a {type(logits).__name__}"
            wanted = f"logits of the shape ({len(features)} clips, frames, {self.classes} classes)"
            raise InputError(f"{self.kind} gives {got} for an input of {tuple(features.shape)}. Return {wanted}.")
        return logits

    def predict(self, features: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Prediction:
        frame = by_group(self.logits, features, groups).float().sigmoid()
        return Prediction(frame, frame.amax(1))

    def activations(self, features: Tensor) -> Tensor:
        return self.logits(features).unsqueeze(0)

    def find_time_pool(self, features: int, frames: int) -> int:
        """Input frames in one output frame, from its output for a window and, if that leaves a doubt, a longer one."""
        self.eval()
        for count in (frames, 16 * frames):
            with torch.no_grad():
                given = self.logits(torch.randn(2, count, features)).shape[1]
            pools: Sequence[int] = [n for n in range(1, count + 1) if given in (count // n, -(-count // n))]
            if len(pools) == 1:
                return pools[0]
            if not pools:
                break
        problem = f"{self.kind} turns {count} frames into {given}, which is no pooling by a whole number"
        raise InputError(
            f"{problem}, so its frames' times are unknown. Pad its convolutions so that they lose no frame."
        )
