"""A trained model as a folder: weights, normalisation, feature settings and classes."""

from dataclasses import dataclass
from pathlib import Path

import torch

from sed_core import formats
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
