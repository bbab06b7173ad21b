"""A trained model as a folder: weights, normalisation, feature settings and classes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from sed_core import formats
from sed_core.features.config import SILENCE_DB
from sed_core.models.network import Network
from sed_core.models.registry import build_network
from sed_core.settings import plain
from sed_core.training.config import Recipe
from sed_core.training.normalise import Normaliser

_FILE = "model.safetensors"


@dataclass(frozen=True)
class TrainedModel:
    recipe: Recipe
    classes: tuple[str, ...]
    network: Network
    normaliser: Normaliser

    def _modules(self) -> torch.nn.Module:
        return torch.nn.ModuleDict({"network": self.network, "normaliser": self.normaliser})

    def activations(self, log_mel: NDArray[np.float32]) -> NDArray[np.float32]:
        """(branch, frame, unit) for one clip's dB, which are rounded and padded as in a shard."""
        decibels = torch.full((1, self.recipe.features.frames, log_mel.shape[1]), SILENCE_DB)
        decibels[0, : len(log_mel)] = torch.from_numpy(log_mel).half()
        with torch.no_grad():
            frames = self.network.cnn(self.normaliser(decibels, torch.tensor([len(log_mel)])), (1,))
            return self.network.activations(frames, (1,))[:, 0].numpy()

    def save(self, folder: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self._modules().state_dict().items()}
        recipe = plain(self.recipe)
        recipe["train"]["threads"] = None  # where it ran is no part of a model
        formats.write_arrays(folder / _FILE, "model", arrays, {"recipe": recipe, "classes": self.classes})

    @classmethod
    def load(cls, folder: Path) -> "TrainedModel":
        from sed_core.parsing import parse  # a bare training host has no pydantic

        arrays, header = formats.read_arrays(folder / _FILE, "model")
        recipe, classes = parse(Recipe, header["recipe"], str(folder)), tuple(header["classes"])
        network = build_network(recipe.model, recipe.features.mels, len(classes))
        model = cls(recipe, classes, network.eval(), Normaliser(recipe.normalise, recipe.features.mels).eval())
        model._modules().load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return model
