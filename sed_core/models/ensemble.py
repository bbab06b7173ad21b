"""Several networks that are trained side by side, stored as one, and averaged."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sed_core.models.network import Network, Prediction


class Ensemble(Network):
    """In training the members take turns with a batch's clips, so each learns from its own errors on its own clips."""

    def __init__(self, members: Sequence[Network]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)
        self.time_pool, self.pooling_power = members[0].time_pool, members[0].pooling_power

    def forward(self, features: Tensor, groups: Sequence[int] = (), valid: Tensor | None = None) -> Prediction:
        if not self.training:
            outputs = [member(features, groups, valid) for member in self.members]
            return Prediction(*(torch.stack(each).mean(0) for each in zip(*outputs, strict=True)))
        turns = [slice(first, None, len(self.members)) for first in range(len(self.members))]
        outputs = [
            member(features[own], (), None if valid is None else valid[own])
            for member, own in zip(self.members, turns, strict=True)
        ]
        rows = torch.arange(len(features), device=features.device)
        order = torch.cat([rows[own] for own in turns]).argsort()
        return Prediction(*(torch.cat(each).index_select(0, order) for each in zip(*outputs, strict=True)))

    def activations(self, features: Tensor) -> Tensor:
        """The first member's, since the members' units do not correspond."""
        return self._networks[0].activations(features)

    def parts_to_compile(self) -> list[nn.Module]:
        return [part for member in self._networks for part in member.parts_to_compile()]

    @property
    def _networks(self) -> list[Network]:
        return [member for member in self.members if isinstance(member, Network)]
