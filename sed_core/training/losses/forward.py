"""What a loss term sees of a step."""

from dataclasses import dataclass

from torch import Tensor

from sed_core.models.network import Prediction
from sed_core.training.config import BatchConfig


@dataclass(frozen=True)
class Forward:
    batch: BatchConfig
    student: Prediction
    teacher: Prediction | None
    labels: dict[str, Tensor]
    # The share of the training that is done, as a tensor so that a recorded step can be replayed.
    progress: Tensor

    def on(self, kind: str, output: Prediction | None = None) -> Prediction:
        """An output, by default the student's, for the strong or the weak clips."""
        strong, (frame, clip) = self.batch.strong, self.student if output is None else output
        rows = slice(strong) if kind == "strong" else slice(strong, strong + self.batch.weak)
        return Prediction(frame[rows], clip[rows])


def cross_entropy(probability: Tensor, target: Tensor) -> Tensor:
    """Binary, for each cell. Unlike torch's, it passes NaN on instead of aborting the GPU."""
    absent = (1 - probability).clamp_min(0)
    return -(target * (probability + 1e-12).log() + (1 - target) * (absent + 1e-12).log())
