"""The networks built the way the published code builds them: the baseline for speed, and an oracle for tests."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from sed_core.models.config import CnnConfig, ConformerConfig, CrnnConfig, EsaNetConfig, FdyCrnnConfig, ModelConfig
from sed_core.models.dynamic_conv import KernelMixer
from sed_core.models.network import Network, Prediction


class FourConvolutions(nn.Module):
    def __init__(self, inputs: int, outputs: int, config: FdyCrnnConfig) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(config.basis_kernels, outputs, inputs, 3, 3) * (2 / 9 / inputs) ** 0.5)
        self.mixer = KernelMixer(inputs, config.basis_kernels, config.temperature)

    def forward(self, x: Tensor) -> Tensor:
        each = functional.conv2d(x, self.weight.flatten(0, 1), padding=1).unflatten(1, (len(self.weight), -1))
        return (each * self.mixer(x)[:, :, None, None]).sum(1)


class PlainConvBlock(nn.Module):
    def __init__(self, config: CnnConfig, index: int) -> None:
        super().__init__()
        inputs, outputs = (1, *config.channels)[index : index + 2]
        dynamic = isinstance(config, FdyCrnnConfig) and index > 0
        self.conv = FourConvolutions(inputs, outputs, config) if dynamic else nn.Conv2d(inputs, outputs, 3, padding=1)
        self.norm = nn.BatchNorm2d(outputs, eps=1e-3, momentum=0.99)
        self.gate = nn.Linear(outputs, outputs) if isinstance(config, CrnnConfig) else None
        self.dropout, self.pool = nn.Dropout(config.dropout), nn.AvgPool2d(config.pools[index])

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(self.conv(x))
        x = x.relu() if self.gate is None else x * self.gate(x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2).sigmoid()
        return self.pool(self.dropout(x))


class PlainCnn(nn.Sequential):
    def __init__(self, config: CnnConfig) -> None:
        super().__init__(*(PlainConvBlock(config, index) for index in range(len(config.channels))))

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features.unsqueeze(1)).squeeze(-1).transpose(1, 2)


class PlainCrnn(nn.Module):
    def __init__(self, config: CrnnConfig, classes: int) -> None:
        super().__init__()
        self.cnn, self.dropout = PlainCnn(config), nn.Dropout(config.dropout)
        self.gru = nn.GRU(
            config.channels[-1], config.gru_width, config.gru_layers, batch_first=True, bidirectional=True
        )
        self.frame_head = nn.Linear(2 * config.gru_width, classes)
        self.attention_head = nn.Linear(2 * config.gru_width, classes)

    def forward(self, features: Tensor) -> Prediction:
        states = self.dropout(self.gru(self.cnn(features))[0])
        frame, attention = self.frame_head(states).sigmoid(), self.attention_head(states).softmax(-1).clamp(1e-7, 1)
        return Prediction(frame, (frame * attention).sum(1) / attention.sum(1))


def _sinusoids(positions: Tensor, width: int) -> tuple[Tensor, Tensor]:
    phase = torch.outer(positions, 10_000 ** (-torch.arange(0, width, 2) / width))
    return phase.sin(), phase.cos()


class PlainFeedForward(nn.Module):
    def __init__(self, config: ConformerConfig, hidden: int) -> None:
        super().__init__()
        self.norm, self.dropout = nn.LayerNorm(config.width), nn.Dropout(config.dropout)
        self.up, self.down = nn.Linear(config.width, hidden), nn.Linear(hidden, config.width)

    def forward(self, x: Tensor) -> Tensor:
        return self.dropout(self.down(self.dropout(functional.silu(self.up(self.norm(x))))))


class PlainRelativeAttention(nn.Module):
    def __init__(self, config: ConformerConfig, positions: int) -> None:
        super().__init__()
        width, self.heads = config.width, config.heads
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(config.dropout)
        self.qkv = nn.Linear(width, 3 * width, bias=False)
        self.out, self.position = nn.Linear(width, width, bias=False), nn.Linear(width, width, bias=False)
        self.u, self.v = (nn.Parameter(torch.zeros(self.heads, width // self.heads)) for _ in range(2))
        self.register_buffer("table", torch.cat(_sinusoids(torch.arange(positions - 1.0, -1, -1), width), 1), False)

    def forward(self, x: Tensor) -> Tensor:
        clips, n, _ = x.shape
        query, key, value = self.qkv(self.norm(x)).view(clips, n, 3, self.heads, -1).unbind(2)
        content = torch.einsum("bihd,bjhd->bhij", query + self.u, key)
        position = torch.einsum("bihd,jhd->bhij", query + self.v, self.position(self.table).view(n, self.heads, -1))
        shifted = functional.pad(position, (1, 0)).view(clips, self.heads, n + 1, n)[:, :, 1:]
        weights = self.dropout(((content + shifted) / math.sqrt(key.shape[-1])).softmax(-1))
        return self.dropout(self.out(torch.einsum("bhij,bjhd->bihd", weights, value).flatten(2)))


class PlainConvModule(nn.Module):
    def __init__(self, config: ConformerConfig) -> None:
        super().__init__()
        width = config.width
        self.norm, self.batch_norm, self.dropout = (
            nn.LayerNorm(width),
            nn.BatchNorm1d(width),
            nn.Dropout(config.dropout),
        )
        self.up, self.down = nn.Conv1d(width, 2 * width, 1), nn.Conv1d(width, width, 1)
        self.depthwise = nn.Conv1d(width, width, config.conv_kernel, padding="same", groups=width)

    def forward(self, x: Tensor) -> Tensor:
        x = self.depthwise(functional.glu(self.up(self.norm(x).transpose(1, 2)), 1))
        return self.dropout(self.down(functional.silu(self.batch_norm(x)))).transpose(1, 2)


class PlainBlock(nn.Module):
    """A Conformer block, or ESA-Net's T-RMHSA branch."""

    def __init__(self, config: ConformerConfig, hidden: int, positions: int, branch: bool) -> None:
        super().__init__()
        self.branch, self.norm = branch, nn.LayerNorm(config.width)
        self.attention, self.ff2 = PlainRelativeAttention(config, positions), PlainFeedForward(config, hidden)
        if not branch:
            self.ff1, self.conv = PlainFeedForward(config, hidden), PlainConvModule(config)

    def forward(self, x: Tensor) -> Tensor:
        if self.branch:
            x = x + self.attention(x)
            return self.norm(x + self.ff2(x))
        x = x + 0.5 * self.ff1(x)
        x = x + self.attention(x)
        x = x + self.conv(x)
        return self.norm(x + 0.5 * self.ff2(x))


class PlainConformer(nn.Module):
    def __init__(self, config: ConformerConfig, classes: int, frames: int) -> None:
        super().__init__()
        width, positions = config.width, frames // config.time_pool + 1
        self.cnn, self.dropout = PlainCnn(config), nn.Dropout(config.dropout)
        self.tag_token = nn.Linear(1, config.channels[-1])
        self.input = nn.ModuleDict({"linear": nn.Linear(config.channels[-1], width), "norm": nn.LayerNorm(width)})
        self.register_buffer(
            "table", torch.stack(_sinusoids(torch.arange(1.0 * positions), width), 2).flatten(1), False
        )
        self.blocks = nn.Sequential(
            *(PlainBlock(config, config.ff_width, positions, False) for _ in range(config.blocks))
        )
        self.specific = isinstance(config, EsaNetConfig)
        if isinstance(config, EsaNetConfig):
            self.branches = nn.ModuleList(PlainBlock(config, config.branch_ff, positions, True) for _ in range(classes))
            self.heads = nn.ModuleList(nn.Linear(width, 2) for _ in range(classes))
        else:
            self.classifier = nn.Linear(width, classes)

    def forward(self, features: Tensor) -> Prediction:
        x = torch.cat([self.tag_token(features.new_ones(len(features), 1, 1)), self.cnn(features)], 1)
        x = self.dropout(self.input["norm"](self.input["linear"](x))).relu()
        x = self.blocks(self.dropout(x * math.sqrt(x.shape[-1]) + self.table))
        if not self.specific:
            probabilities = self.classifier(x).sigmoid()
            return Prediction(probabilities[:, 1:], probabilities[:, 0])
        both = torch.stack([head(branch(x)) for branch, head in zip(self.branches, self.heads, strict=True)], 2)
        return Prediction(both[:, 1:, :, 0].sigmoid(), both[:, 0, :, 1].sigmoid())


def plain_network(config: ModelConfig, classes: int, frames: int) -> nn.Module:
    return PlainCrnn(config, classes) if isinstance(config, CrnnConfig) else PlainConformer(config, classes, frames)


def in_plain_layout(tensors: dict[str, Tensor], plain: nn.Module) -> dict[str, Tensor]:
    """A sedlab network's weights or gradients under the plain network's names and shapes."""
    converted = {}
    for name, like in plain.named_parameters():
        top, *rest = name.split(".")
        ours = tensors[".".join([top, *rest[1:]])][int(rest[0])] if top in ("branches", "heads") else tensors[name]
        converted[name] = ours.reshape(like.shape)
    return converted


def copy_weights(ours: Network, plain: nn.Module) -> None:
    plain.load_state_dict(in_plain_layout(dict(ours.named_parameters()), plain), strict=False)
