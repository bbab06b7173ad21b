"""Running a step as a CUDA graph, which takes Python and the kernel launches out of its time."""

from collections.abc import Callable

import torch
from torch import Tensor

from sed_core.training.feeding import Tensors

# Compiling, cuDNN's search and the optimiser's first state must all be over before recording.
_STEPS_BEFORE_RECORDING = 3


class Replayed:
    """Calls `step` a few times, then records it and replays the recording on new inputs."""

    def __init__(self, step: Callable[[Tensors], Tensor]) -> None:
        self._step, self._calls = step, 0
        self._stream, self._graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()

    def __call__(self, inputs: Tensors) -> Tensor:
        self._calls += 1
        if self._calls <= _STEPS_BEFORE_RECORDING:
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                output = self._step(inputs)
            torch.cuda.synchronize()
            return output
        if self._calls == _STEPS_BEFORE_RECORDING + 1:
            self._inputs = {name: tensor.clone() for name, tensor in inputs.items()}
            with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
                self._output = self._step(self._inputs)
        for name, tensor in inputs.items():
            self._inputs[name].copy_(tensor)
        self._graph.replay()
        return self._output
