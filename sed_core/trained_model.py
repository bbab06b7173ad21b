"""A trained model as a folder: weights, normalisation, feature settings and classes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from sed_core import formats
from sed_core.features.shards import as_stored
from sed_core.features.windows import joined
from sed_core.model_folder import WEIGHTS
from sed_core.models.network import Network
from sed_core.models.registry import build_network
from sed_core.settings import plain
from sed_core.timegrid import Ints
from sed_core.training.config import WHERE_IT_RUNS, Recipe
from sed_core.training.normalise import Normaliser
from sed_core.training.predict import Probabilities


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
        decibels, lengths = map(torch.from_numpy, as_stored([log_mel], self.recipe.features))
        with torch.no_grad():
            frames = self.network.cnn(self.normaliser(decibels.float(), lengths), (1,))
            return self.network.activations(frames, (1,))[:, 0].numpy()

    def track(self, windows: Iterable[Probabilities]) -> Iterator[NDArray[np.float32]]:
        """From each window's frame and clip probabilities, a recording's (frame, those two, class) in parts."""
        stacked = (np.stack(np.broadcast_arrays(frame, clip), axis=1) for frame, clip in windows)
        return joined(stacked, self.recipe.output_stride)

    def edges(self, frames: int, duration: int) -> Ints:
        """Of a track's frames. Unless the recipe cuts, the last one takes in what is left of the recording."""
        edges = self.recipe.output_grid.edges(frames, duration)
        edges[-1] = duration if self.recipe.features.pad == "window" else edges[-1]
        return edges

    def save(self, folder: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self._modules().state_dict().items()}
        recipe = plain(self.recipe)
        for name in WHERE_IT_RUNS:
            del recipe["train"][name]
        formats.write_arrays(folder / WEIGHTS, "model", arrays, {"recipe": recipe, "classes": self.classes})

    @classmethod
    def load(cls, folder: Path) -> "TrainedModel":
        from sed_core.parsing import parse  # a bare training host has no pydantic

        arrays, header = formats.read_arrays(folder / WEIGHTS, "model")
        recipe, classes = parse(Recipe, header["recipe"], str(folder)), tuple(header["classes"])
        network = build_network(recipe.model, recipe.features.mels, len(classes))
        model = cls(recipe, classes, network.eval(), Normaliser(recipe.normalise, recipe.features.mels).eval())
        model._modules().load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return model
