"""The CRNN of the FPSL paper, with plain or frequency dynamic convolutions."""

from functools import partial

import torch
from torch import Tensor, nn

from sed_core.models.cnn import Cnn
from sed_core.models.config import CrnnConfig, FdyCrnnConfig
from sed_core.models.dropout import dropout
from sed_core.models.dynamic_conv import DynamicConv
from sed_core.models.kernels import kernels_apply
from sed_core.models.loops import loops_apply
from sed_core.models.network import Network, Prediction, full_precision


class Crnn(Network):
    def __init__(self, config: CrnnConfig, mels: int, classes: int) -> None:
        super().__init__()
        if isinstance(config, FdyCrnnConfig):
            dynamic = partial(DynamicConv, kernels=config.basis_kernels, temperature=config.temperature)
            cnn = Cnn(config, mels, gated=config.gated is not False, later_conv=dynamic)
        else:
            cnn = Cnn(config, mels, gated=config.gated is not False)
        self.cnn, self.rate, self.subframes = cnn, config.dropout, config.subframes or 1
        self.gru = nn.GRU(cnn.width, config.gru_width, config.gru_layers, batch_first=True, bidirectional=True)
        self.frame_head = nn.Linear(2 * config.gru_width, self.subframes * classes)
        self.attention_head = nn.Linear(2 * config.gru_width, self.subframes * classes)

    def classify(self, frames: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Prediction:
        states = dropout(self._recur(frames), self.rate, self.training)
        with full_precision(states):
            shape = len(states), states.shape[1] * self.subframes, -1
            frame = self.frame_head(states).reshape(shape).sigmoid()
            # The softmax runs over classes, not time, as in FDY-SED and the DCASE baseline.
            attention = self.attention_head(states).reshape(shape).softmax(-1).clamp(1e-7, 1)
            attention = attention if valid is None else attention * valid[:, : shape[1]]
            return Prediction(frame, (self.frames_to_pool(frame) * attention).sum(1) / attention.sum(1))

    def activations(self, frames: Tensor, groups: tuple[int, ...]) -> Tensor:
        return self._recur(frames).repeat_interleave(self.subframes, 1).unsqueeze(0)

    def parts_to_compile(self) -> list[nn.Module]:
        return [part for part in self.modules() if isinstance(part, DynamicConv)]

    def _recur(self, frames: Tensor) -> Tensor:
        if frames.dtype == torch.bfloat16 and kernels_apply(frames):
            from sed_core.models.kernels.gru import fused_gru

            return fused_gru(self.gru, frames)
        if loops_apply(frames):
            from sed_core.models.loops.gru import looped_gru

            return looped_gru(self.gru, frames)
        # Autocast would run cuDNN's GRU in float16, where small gradients vanish.
        with full_precision(frames):
            states: Tensor = self.gru(frames.float())[0]
        return states
