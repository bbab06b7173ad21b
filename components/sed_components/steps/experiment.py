"""One training on a corpus's shards."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from sed_core.corpus.clips import Clip, Corpus
from sed_core.corpus.decode import decode
from sed_core.frontends.plain_noise import plain_noise_windows
from sed_core.frontends.shards import as_stored
from sed_core.inference.frames import ClipFrames
from sed_core.inference.trained_model import TrainedModel
from sed_core.metrics.config import CollarConfig, MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.models.registry import require_planned
from sed_core.training.config import Recipe
from sed_core.training.feeding import Source, frame_targets
from sed_core.training.trainer import Trainer


class Experiment:
    """`corpus` has the subsets that the recipe reads, and `shards` hold their audio."""

    def __init__(self, recipe: Recipe, corpus: Corpus, shards: Sequence[Path], seed: int, device: torch.device) -> None:
        self.recipe, self.corpus, self._shards, self._device = recipe, corpus, shards, device
        require_planned(recipe.model, recipe.features.bands, recipe.features.frames, len(corpus.classes))
        sources = {kind: self._source(kind) for kind in recipe.train.batch.sizes}
        self._validation = self._frames(corpus.subset("validation")) if recipe.train.selection else None
        noise = self._plain_noise() if recipe.train.augment.plain_noise else None
        self.trainer = Trainer(recipe, sources, len(corpus.classes), seed, noise)
        self.model = TrainedModel(recipe, corpus.classes, self.trainer.scored, self.trainer.normaliser)

    def _frames(self, clips: Sequence[Clip]) -> ClipFrames:
        return ClipFrames.open(self._shards, [clip.sha256 for clip in clips], self._device)

    def _plain_noise(self) -> ClipFrames:
        windows, lengths = as_stored(plain_noise_windows(self.recipe.features), self.recipe.features)
        return ClipFrames(torch.from_numpy(windows), lengths, self._device)

    def _source(self, kind: str) -> Source:
        frames = self._frames(clips := self.corpus.subset(*self.recipe.train.batch.kinds_read(kind)))
        if kind == "strong":
            return Source(frames, frame_targets(self.corpus.events(clips), frames.owner, self.recipe))
        if kind == "unlabelled":
            return Source(frames)
        tags, long = self.corpus.tags(clips), np.bincount(frames.owner) > 1
        timed = np.array([clip.supervision == "strong" for clip in clips])
        labels = tags[frames.owner].astype(np.float32)
        if (rows := (long & timed)[frames.owner]).any():
            labels[rows] = frame_targets(self.corpus.events(clips), frames.owner, self.recipe)[rows].max(axis=1)
        return Source(frames, labels, np.flatnonzero((long & ~timed)[frames.owner]))

    def validation_f1(self) -> float:
        """Of events, or of tags where the validation clips have no times."""
        assert self.recipe.train.selection is not None
        assert self._validation is not None
        scores = self.model.scores(self._validation, self.corpus.subset("validation"))
        config = MetricsConfig(event=CollarConfig(collar=self.recipe.train.selection.collar))
        reference = self.corpus.reference("validation")
        return Evaluation(reference, decode(scores, 0.5), scores, config=config).value(reference.headline_f1).overall
