"""ESA-Net (Sundar et al., Interspeech 2021): a shared trunk, then one attention branch for each class."""

import torch
from torch import Tensor

from sed_core.models.blocks import Block
from sed_core.models.branched import BranchLinear
from sed_core.models.config import EsaNetConfig
from sed_core.models.conformer import ConformerTrunk
from sed_core.models.network import Prediction, full_precision


class EsaNet(ConformerTrunk):
    branch_of: Tensor | None

    def __init__(self, features: int, classes: int, config: EsaNetConfig) -> None:
        super().__init__(features, config)
        macaron, relative = config.branch.startswith("m-"), config.branch.endswith("rmhsa")
        branches = max(config.branch_of) + 1 if config.branch_of else classes
        self.branches = Block(config, branches, config.branch_ff, macaron=macaron, relative=relative, conv=False)
        self.register_buffer(
            "branch_of", torch.tensor(config.branch_of) if config.branch_of else None, persistent=False
        )
        # Two heads a class: output 0 is read at the frames, output 1 at the tag token.
        self.heads = BranchLinear(classes, config.width, 2)

    def encode(self, features: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Tensor:
        """Each class's branch."""
        specific: Tensor = self.branches(super().encode(features, groups, valid), groups, valid)
        return specific if self.branch_of is None else specific.index_select(0, self.branch_of)

    def predict(self, features: Tensor, groups: tuple[int, ...], valid: Tensor | None) -> Prediction:
        specific = self.encode(features, groups, valid)
        with full_precision(specific):
            probabilities = self.heads(specific.float()).sigmoid().permute(1, 2, 0, 3)
        return Prediction(probabilities[:, 1:, :, 0], probabilities[:, 0, :, 1])
