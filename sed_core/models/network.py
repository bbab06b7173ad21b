"""What every network takes and gives."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm


class Prediction(NamedTuple):
    """Probabilities in float32: `frame` is (clip, frame, class) and `clip` is (clip, class)."""

    frame: Tensor
    clip: Tensor


class Network(nn.Module):
    time_pool: int
    pooling_power: float | None = None
    subframes = 1

    def forward(self, features: Tensor, groups: Sequence[int] = (), valid: Tensor | None = None) -> Prediction:
        """`features` is (clip, frame, mel).

        `groups` splits the batch into runs of clips that batch norm sees one at a time, which equals
        one forward pass for each. Where `valid`, (clip, output frame, 1), is false, a frame scores 0, is not
        attended to, and has no part in its clip's score.
        """
        groups = tuple(groups) or (len(features),)
        frame, clip = self.predict(features, groups, valid)
        # Subframes come in whole steps, which may end short of the window, and a user's pooling may round up.
        if (missing := features.shape[1] // self.time_pool - frame.shape[1]) > 0:
            frame = torch.cat([frame, frame[:, -1:].expand(-1, missing, -1)], 1)
        elif missing:
            frame = frame[:, :missing]
        frame = frame if valid is None else frame * valid
        if self.pooling_power is not None:
            pooled = self.frames_to_pool(frame)
            weights = (pooled + 1e-7) ** self.pooling_power * (1 if valid is None else valid)
            clip = (pooled * weights).sum(1) / weights.sum(1).clamp_min(1e-30)
        return Prediction(frame, clip)

    def frames_to_pool(self, frame: Tensor) -> Tensor:
        """In training, each subframe counts with its step's mean.

        A tag loss is otherwise content with one subframe of each step, and the scores come to alternate.
        """
        if self.subframes == 1 or not self.training:
            return frame
        steps = nn.functional.avg_pool1d(frame.mT, self.subframes, ceil_mode=True).mT
        return steps.repeat_interleave(self.subframes, 1)[:, : frame.shape[1]]

    @property
    def batch_norms(self) -> list[_BatchNorm]:
        return [part for part in self.modules() if isinstance(part, _BatchNorm)]

    def predict(self, features: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Prediction:
        """The network's own frames and clip scores."""
        raise NotImplementedError

    def activations(self, features: Tensor) -> Tensor:
        """What the classifier reads, (branch, clip, frame, unit): one branch for all classes, or one for each."""
        raise NotImplementedError

    def parts_to_compile(self) -> list[nn.Module]:
        """The parts that `torch.compile` speeds up on a GPU."""
        return []


def full_precision(like: Tensor) -> torch.autocast:
    return torch.autocast(like.device.type, enabled=False)
