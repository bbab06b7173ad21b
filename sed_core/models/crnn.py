"""The CRNN of the FPSL paper, with plain or frequency dynamic convolutions."""

import math
from collections.abc import Callable
from functools import partial

from torch import Tensor, nn

from sed_core.models.cnn import Cnn, plain_conv
from sed_core.models.config import CrnnConfig, FdyCrnnConfig
from sed_core.models.dynamic_conv import DynamicConv
from sed_core.models.network import Network, Prediction, full_precision


class BidirectionalGru(nn.GRU):
    """From (clip, frame, feature) to both directions' states."""

    def __init__(self, inputs: int, width: int, layers: int) -> None:
        super().__init__(inputs, width, layers, batch_first=True, bidirectional=True)

    def forward(self, frames: Tensor) -> Tensor:  # type: ignore[override]
        # Autocast would run cuDNN's GRU in float16, where small gradients vanish.
        with full_precision(frames):
            states: Tensor = super().forward(frames.float())[0]
        return states


class Crnn(Network):
    def __init__(
        self, features: int, classes: int, config: CrnnConfig, later_conv: Callable[[int, int], nn.Module] = plain_conv
    ) -> None:
        super().__init__()
        self.cnn, self.subframes = Cnn(config, features, config.gated, later_conv), config.subframes or 1
        self.gru = BidirectionalGru(self.cnn.width, config.gru_width, config.gru_layers)
        self.dropout = nn.Dropout(config.dropout)
        self.frame_head = nn.Linear(2 * config.gru_width, self.subframes * classes)
        self.attention_head = nn.Linear(2 * config.gru_width, self.subframes * classes)
        if config.prior:
            nn.init.constant_(self.frame_head.bias, math.log(config.prior / (1 - config.prior)))

    def predict(self, features: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Prediction:
        states = self.dropout(self.gru(self.cnn(features, groups)))
        with full_precision(states):
            shape = len(states), states.shape[1] * self.subframes, -1
            frame = self.frame_head(states).reshape(shape).sigmoid()
            # The softmax runs over classes, not time, as in FDY-SED and the DCASE baseline.
            attention = self.attention_head(states).reshape(shape).softmax(-1).clamp(1e-7, 1)
            attention = attention if valid is None else attention * valid[:, : shape[1]]
            return Prediction(frame, (self.frames_to_pool(frame) * attention).sum(1) / attention.sum(1))

    def activations(self, features: Tensor) -> Tensor:
        states: Tensor = self.gru(self.cnn(features, (len(features),)))
        return states.repeat_interleave(self.subframes, 1).unsqueeze(0)


class FdyCrnn(Crnn):
    def __init__(self, features: int, classes: int, config: FdyCrnnConfig) -> None:
        dynamic = partial(DynamicConv, kernels=config.basis_kernels, temperature=config.temperature)
        super().__init__(features, classes, config, dynamic)

    def parts_to_compile(self) -> list[nn.Module]:
        return [part for part in self.modules() if isinstance(part, DynamicConv)]
