"""Multi-head self-attention, plain or with relative positions (Dai et al., arXiv:1901.02860)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sed_core.models.branched import BranchLinear, BranchNorm
from sed_core.models.config import ConformerConfig


def angles(positions: Tensor, width: int) -> Tensor:
    """The arguments of the position sinusoids: (position, width / 2)."""
    return torch.outer(
        positions.float(), torch.pow(10_000.0, -torch.arange(0, width, 2, device=positions.device) / width)
    )


def by_key(by_distance: Tensor) -> Tensor:
    """Turn scores by (query, falling distance) into scores by (query, key).

    Re-reading the rows with one more column moves row i left by n - 1 - i. Where the distances stop at 0,
    a key after the query reads on into a zero and then the next query's row, as in ConformerSED.
    """
    queries, distances = by_distance.shape[-2:]
    flat: Tensor = functional.pad(by_distance, (1, 0)).flatten(-2)[..., queries:]
    return torch.unflatten(flat, -1, (queries, distances))[..., :queries]


class Attention(nn.Module):
    def __init__(self, config: ConformerConfig, branches: int, relative: bool) -> None:
        super().__init__()
        width = config.width
        self.softmax, self.dropout = nn.Softmax(-1), nn.Dropout(config.dropout)
        self.heads, self.signed = config.heads, config.distances == "signed"
        self.norm = BranchNorm(branches, width)
        self.qkv = BranchLinear(branches, width, 3 * width, bias=not relative)
        self.out = BranchLinear(branches, width, width, bias=not relative)
        self.position = BranchLinear(branches, width, width, bias=False) if relative else None
        if relative:
            self.u = nn.Parameter(torch.zeros(branches, self.heads, 1, 1, width // self.heads))
            self.v = nn.Parameter(torch.zeros_like(self.u))

    def project(self, x: Tensor) -> Tensor:
        return self.qkv(self.norm(x))

    def forward(self, x: Tensor, valid: Tensor | None = None) -> Tensor:
        # Each is (branch, head, clip, position, head width).
        query, key, value = self.project(x).unflatten(-1, (3, self.heads, -1)).permute(3, 0, 4, 1, 2, 5)
        query, key, scale = query.contiguous(), key.contiguous(), query.shape[-1] ** -0.5
        if self.position is None:
            logits = (query * scale) @ key.mT
        else:
            with_u, with_v = ((each * scale).to(query.dtype).add(query, alpha=scale) for each in (self.u, self.v))
            logits = with_u @ key.mT + self._position_logits(with_v)
        if valid is not None:  # the tag token, which comes first, always is
            logits = logits.masked_fill(functional.pad(~valid.mT, (1, 0)), -torch.inf)
        mixed = self.dropout(self.softmax(logits)) @ value
        return self.dropout(self.out(mixed.permute(0, 2, 3, 1, 4).flatten(-2)))

    def _position_logits(self, query: Tensor) -> Tensor:
        assert self.position is not None
        branches, heads, clips, positions, head_width = query.shape
        distances = torch.arange(positions - 1, -positions if self.signed else -1, -1, device=query.device)
        phase = angles(distances, heads * head_width)
        encoded = self.position(torch.cat([phase.sin(), phase.cos()], -1).expand(branches, -1, -1))
        scores = query.flatten(2, 3) @ encoded.unflatten(-1, (heads, -1)).permute(0, 2, 3, 1)
        return by_key(scores.unflatten(2, (clips, positions)))
