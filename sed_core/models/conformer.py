"""ConformerSED (Miyazaki et al., DCASE 2020), and the trunk that ESA-Net shares with it."""

import math

import torch
from torch import Tensor, nn

from sed_core.models.attention import angles
from sed_core.models.blocks import Block
from sed_core.models.cnn import Cnn
from sed_core.models.config import ConformerConfig
from sed_core.models.network import Network, Prediction, full_precision


class InputLayer(nn.Module):
    def __init__(self, inputs: int, config: ConformerConfig) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)
        self.linear = nn.Linear(inputs, config.width)
        self.norm = nn.LayerNorm(config.width)

    def forward(self, x: Tensor) -> Tensor:
        x = self.dropout(self.norm(self.linear(x).float())).relu()
        positions, width = x.shape[1:]
        phase = angles(torch.arange(positions, device=x.device), width)
        sinusoids = torch.stack([phase.sin(), phase.cos()], -1).flatten(1)
        return self.dropout(x * math.sqrt(width) + sinusoids)


class ConformerTrunk(Network):
    def __init__(self, features: int, config: ConformerConfig) -> None:
        super().__init__()
        self.cnn = cnn = Cnn(config, features, gated=False)
        self.tag_token = nn.Linear(1, cnn.width)
        self.input = InputLayer(cnn.width, config)
        self.blocks = nn.ModuleList(
            Block(config, 1, config.ff_width, macaron=True, relative=True, conv=True) for _ in range(config.blocks)
        )

    def encode(self, features: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Tensor:
        """(1, clip, 1 + frame, width). Position 0 stands for the whole clip."""
        frames = self.cnn(features, groups)
        token = self.tag_token(frames.new_ones(len(frames), 1, 1))
        x: Tensor = self.input(torch.cat([token, frames], 1)).unsqueeze(0)
        for block in self.blocks:
            x = block(x, groups, valid)
        return x

    def activations(self, features: Tensor) -> Tensor:
        return self.encode(features, (len(features),), None)[:, :, 1:]

    def parts_to_compile(self) -> list[nn.Module]:
        return [part for part in self.modules() if isinstance(part, Block)]


class Conformer(ConformerTrunk):
    def __init__(self, features: int, classes: int, config: ConformerConfig) -> None:
        super().__init__(features, config)
        self.classifier = nn.Linear(config.width, classes)

    def predict(self, features: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Prediction:
        encoded = self.encode(features, groups, valid)[0]
        with full_precision(encoded):
            probabilities = self.classifier(encoded.float()).sigmoid()
        return Prediction(probabilities[:, 1:], probabilities[:, 0])
