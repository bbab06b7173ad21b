"""One training on a corpus's shards, and the trained model's raw scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from sed_core.data.corpus import SCORED_SPLITS, Corpus
from sed_core.data.scores import Scores
from sed_core.features.plain_noise import plain_noise_windows
from sed_core.features.shards import as_stored
from sed_core.metrics.config import CollarConfig, MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.postprocessing.decode import decode
from sed_core.trained_model import TrainedModel
from sed_core.training.config import Recipe
from sed_core.training.feeding import ClipFrames, Source, frame_targets
from sed_core.training.predict import predict
from sed_core.training.trainer import Trainer


class Experiment:
    """`shards` lists the files of each subset that the recipe reads, and of each scored split."""

    def __init__(
        self, recipe: Recipe, corpus: Corpus, shards: Mapping[str, Sequence[Path]], seed: int, device: torch.device
    ) -> None:
        self.recipe, self.corpus, self._shards, self._device = recipe, corpus, shards, device
        sources = {kind: self._source(kind) for kind in recipe.train.batch.sizes}
        self.splits = {split: self._frames(split) for split in SCORED_SPLITS if split in shards}
        self.references = {split: corpus.reference(split) for split in self.splits}
        noise = self._plain_noise() if recipe.train.augment.plain_noise else None
        self.trainer = Trainer(recipe, sources, len(corpus.classes), seed, noise)
        self.model = TrainedModel(recipe, corpus.classes, self.trainer.scored, self.trainer.normaliser)

    def _frames(self, *subsets: str) -> ClipFrames:
        paths = [path for subset in subsets for path in self._shards[subset]]
        return ClipFrames.open(paths, [clip.path for clip in self.corpus.subset(*subsets)], self._device)

    def _plain_noise(self) -> ClipFrames:
        decibels, lengths = as_stored(plain_noise_windows(self.recipe.features), self.recipe.features)
        return ClipFrames([torch.from_numpy(decibels)], lengths, self._device)

    def _source(self, kind: str) -> Source:
        subsets = [subset for subset in self.recipe.train.batch.kinds_read(kind) if subset in self.corpus.sizes]
        clips, frames = self.corpus.subset(*subsets), self._frames(*subsets)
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

    def scores(self, split: str) -> Scores:
        """Raw probabilities, which end with each clip."""
        frames, reference = self.splits[split], self.references[split]
        frame, clip = predict(self.model.network, self.model.normaliser, frames.in_batches(), self.recipe)
        firsts = np.flatnonzero(np.diff(frames.owner, prepend=-1))
        by_clip = zip(np.split(frame, firsts[1:]), np.split(clip, firsts[1:]), strict=True)
        tracks = [np.concatenate(list(self.model.track(zip(*windows, strict=True)))) for windows in by_clip]
        edges = list(map(self.model.edges, map(len, tracks), reference.durations))
        ceilings = [track[:, 1] for track in tracks] if len(frames) > len(firsts) else None
        values, tags = [track[:, 0] for track in tracks], np.maximum.reduceat(clip, firsts)
        return Scores.from_clips(reference.clips, reference.classes, values, edges, tags, ceilings)

    def validation_f1(self) -> float:
        """Of events, or of tags where the validation clips have no times."""
        assert self.recipe.train.selection is not None
        scores, reference = self.scores("validation"), self.references["validation"]
        config = MetricsConfig(event=CollarConfig(collar=self.recipe.train.selection.collar))
        return Evaluation(reference, decode(scores, 0.5), scores, config=config).value(reference.headline_f1).overall
