"""A trained model as a folder: weights, normalisation, feature settings and classes."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from sed_core.base import formats, plugins
from sed_core.base.errors import InputError
from sed_core.base.parsing import parse
from sed_core.base.settings import plain
from sed_core.base.timegrid import Ints
from sed_core.corpus.clips import Clip
from sed_core.corpus.scores import Scores
from sed_core.frontends.shards import as_stored
from sed_core.frontends.windows import joined
from sed_core.inference.config import InferenceConfig
from sed_core.inference.frames import ClipFrames
from sed_core.inference.model_folder import CODE, WEIGHTS
from sed_core.inference.normalise import Normaliser
from sed_core.inference.predict import Probabilities, predict
from sed_core.models.network import Network
from sed_core.models.registry import build_network


@dataclass(frozen=True)
class TrainedModel:
    recipe: InferenceConfig
    classes: tuple[str, ...]
    network: Network
    normaliser: Normaliser

    def _modules(self) -> torch.nn.Module:
        return torch.nn.ModuleDict({"network": self.network, "normaliser": self.normaliser})

    def activations(self, frames: NDArray[np.float32]) -> NDArray[np.float32]:
        """(branch, frame, unit) for one clip's features, which are rounded and padded as in a shard."""
        features, lengths = map(torch.from_numpy, as_stored([frames], self.recipe.features))
        with torch.no_grad():
            return self.network.activations(self.normaliser(features.float(), lengths))[:, 0].numpy()

    def scores(self, frames: ClipFrames, clips: Sequence[Clip]) -> Scores:
        """Raw probabilities, which end with each clip."""
        frame, clip = predict(self.network, self.normaliser, frames.in_batches(), self.recipe)
        firsts = np.flatnonzero(np.diff(frames.owner, prepend=-1))
        by_clip = zip(np.split(frame, firsts[1:]), np.split(clip, firsts[1:]), strict=True)
        tracks = [np.concatenate(list(self.track(zip(*windows, strict=True)))) for windows in by_clip]
        edges = [self.edges(len(track), each.duration) for track, each in zip(tracks, clips, strict=True)]
        window_clip_scores = [track[:, 1] for track in tracks] if len(frames) > len(firsts) else None
        values, tags = [track[:, 0] for track in tracks], np.maximum.reduceat(clip, firsts)
        return Scores.from_clips([each.path for each in clips], self.classes, values, edges, tags, window_clip_scores)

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
        header = {"recipe": plain(self.recipe, results_only=True), "classes": self.classes}
        formats.write_arrays(folder / WEIGHTS, "model", arrays, header)
        # Only what it takes to run the model, not its losses and augmentations.
        for digest in plugins.own_code_digests({"features": self.recipe.features, "model": self.recipe.model}):
            plugins.write_code(folder / CODE / digest, plugins.provided(digest))

    @classmethod
    def load(cls, folder: Path, trust_code: bool = False) -> "TrainedModel":
        """The network is plain torch. Without `trust_code`, no code runs that the folder holds or names."""
        arrays, header = formats.read_arrays(folder / WEIGHTS, "model")
        sections = {spec.name: header["recipe"][spec.name] for spec in fields(InferenceConfig)}
        recipe, classes = parse(InferenceConfig, sections, str(folder)), tuple(header["classes"])
        _provide_code(folder, recipe, trust_code)
        network = build_network(recipe.model, recipe.features.bands, len(classes))
        model = cls(recipe, classes, network.eval(), Normaliser(recipe.normalise, recipe.features.bands).eval())
        model._modules().load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return model


def _provide_code(folder: Path, recipe: InferenceConfig, is_trusted: bool) -> None:
    digests = plugins.own_code_digests(recipe)
    if (kinds := [each.kind for each in plugins.plugins_in(recipe)]) and is_trusted is not True:
        where = f"it carries in its folder {CODE}/" if digests else "it would import"
        remedy = "If you trust that code, give --trust-code, or trust_code=True in Python"
        raise InputError(f"the model {folder} runs {' and '.join(kinds)}, which {where}. {remedy}.")
    for digest in digests:
        if not digest.isalnum() or plugins.provide(plugins.read_code(folder / CODE / digest)) != digest:
            raise InputError(f"the code in {folder / CODE} is missing or altered. Copy the model again.")
    for plugin in plugins.plugins_in(recipe):
        package, found = re.split("[.:]", plugin.kind)[0], plugin.found
        if found and found.is_installed and plugins.installed_digest(package) not in (found.code, None):
            warnings.warn(f"{package} has changed since {folder} was trained, so its scores may differ", stacklevel=1)
        try:
            plugins.resolve(plugin.kind, plugin.found)
        except ImportError as error:
            raise InputError(f"the model {folder} runs {plugin.kind}, which needs {error.name}. Install it.") from error
