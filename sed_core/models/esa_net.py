"""ESA-Net (Sundar et al., Interspeech 2021): a shared trunk, then one attention branch for each class."""

from torch import Tensor

from sed_core.models.blocks import Block
from sed_core.models.branched import BranchLinear
from sed_core.models.config import EsaNetConfig
from sed_core.models.conformer import ConformerTrunk
from sed_core.models.network import Prediction, full_precision


class EsaNet(ConformerTrunk):
    def __init__(self, config: EsaNetConfig, mels: int, classes: int) -> None:
        super().__init__(config, mels)
        macaron, relative = config.branch.startswith("m-"), config.branch.endswith("rmhsa")
        self.branches = Block(config, classes, config.branch_ff, macaron=macaron, relative=relative, conv=False)
        # Two heads a branch: output 0 is read at the frames, output 1 at the tag token.
        self.heads = BranchLinear(classes, config.width, 2)

    def encode(self, frames: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Tensor:
        """One branch for each class."""
        specific: Tensor = self.branches(super().encode(frames, groups, valid), groups, valid)
        return specific

    def classify(self, frames: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Prediction:
        specific = self.encode(frames, groups, valid)
        with full_precision(specific):
            probabilities = self.heads(specific.float()).sigmoid().permute(1, 2, 0, 3)
        return Prediction(probabilities[:, 1:, :, 0], probabilities[:, 0, :, 1])
