"""What a loss term sees of a step."""

from dataclasses import dataclass

from torch import Tensor

from sed_core.base.errors import unknown_name
from sed_core.models.network import Prediction
from sed_core.training.config import BatchConfig


@dataclass(frozen=True)
class TrainingStep:
    """`labels["strong"]` is (clip, frame, class) and `labels["weak"]` (clip, class), if the batch has such clips."""

    batch: BatchConfig
    student: Prediction
    teacher: Prediction | None
    labels: dict[str, Tensor]
    # The share of the training that is done, as a tensor so that a recorded step can be replayed.
    progress: Tensor
    # (clip, frame, 1), false after a short clip's end; None where padding counts or there is none.
    valid: Tensor | None = None

    def _rows(self, kind: str) -> slice:
        sizes = {"strong": self.batch.strong, "weak": self.batch.weak, "unlabelled": self.batch.unlabelled}
        if kind not in sizes:
            raise unknown_name("kind of clip", kind, sizes)
        first = sum(list(sizes.values())[: list(sizes).index(kind)])
        return slice(first, first + sizes[kind])

    def frame_mean(self, kind: str, cells: Tensor) -> Tensor:
        """Of (clip, frame, class) values of the strong, weak or unlabelled clips, without their padding."""
        if self.valid is None:
            return cells.mean()
        valid = self.valid[self._rows(kind)].float()
        return (cells * valid).mean() / valid.mean()

    def on(self, kind: str, output: Prediction | None = None) -> Prediction:
        """An output, by default the student's, for the strong, weak or unlabelled clips."""
        frame, clip = self.student if output is None else output
        return Prediction(frame[self._rows(kind)], clip[self._rows(kind)])


def cross_entropy(probability: Tensor, target: Tensor) -> Tensor:
    """Binary, for each cell. Unlike torch's, it passes NaN on instead of aborting the GPU."""
    absent = (1 - probability).clamp_min(0)
    return -(target * (probability + 1e-12).log() + (1 - target) * (absent + 1e-12).log())
