"""Frequency dynamic convolution (Nam et al., arXiv:2203.15296)."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


class KernelMixer(nn.Module):
    """The weight of each basis kernel for each clip and band: (clip, kernel, band)."""

    def __init__(self, inputs: int, kernels: int, temperature: float) -> None:
        super().__init__()
        hidden = max(inputs // 4, 4)
        self.temperature = temperature
        self.conv = nn.Conv1d(inputs, hidden, 3, padding=1, bias=False)
        self.norm = nn.BatchNorm1d(hidden)
        self.out = nn.Conv1d(hidden, kernels, 1)
        for conv in (self.conv, self.out):
            nn.init.kaiming_normal_(conv.weight, mode="fan_out", nonlinearity="relu")
        assert self.out.bias is not None
        nn.init.zeros_(self.out.bias)

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.out(self.norm(self.conv(x.mean(2))).relu())
        return (logits.to(self.out.weight.dtype) / self.temperature).softmax(1)


class Patches(nn.Module):
    """The nine neighbours of each point side by side: from (clip, channel, frame, band) to (clip, band, frame, …)."""

    def forward(self, x: Tensor) -> Tensor:
        frames, bands = x.shape[2:]
        padded = functional.pad(x.permute(0, 3, 2, 1), (0, 0, 1, 1, 1, 1))
        return torch.cat([padded[:, f : f + bands, t : t + frames] for t in range(3) for f in range(3)], -1)


class DynamicConv(nn.Module):
    """y(t, f) = Σ_k π_k(f) · (W_k * x)(t, f).

    The kernels are mixed first and applied once, which takes about a third of the operations of
    four convolutions.
    """

    def __init__(self, inputs: int, outputs: int, kernels: int, temperature: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(kernels, outputs, inputs, 3, 3) * math.sqrt(2 / (9 * inputs)))
        self.mixer, self.patches = KernelMixer(inputs, kernels, temperature), Patches()

    def forward(self, x: Tensor) -> Tensor:
        clips, _, frames, bands = x.shape
        mixed = self.mixer(x).transpose(1, 2).flatten(0, 1) @ self.weight.permute(0, 3, 4, 2, 1).flatten(1)
        patches = self.patches(x)
        y: Tensor = patches.flatten(0, 1) @ mixed.view(clips * bands, patches.shape[-1], -1)
        y = y.view(clips, bands, frames, -1).permute(0, 3, 2, 1)
        return y.contiguous(memory_format=torch.channels_last)
