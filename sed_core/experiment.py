"""One training on a corpus's shards, and the trained model's raw scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from sed_core.data.corpus import SCORED_SPLITS, Corpus
from sed_core.data.scores import Scores
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.f1 import event_counts
from sed_core.postprocessing.decode import decode
from sed_core.trained_model import TrainedModel
from sed_core.training.config import Recipe
from sed_core.training.feeding import ClipFrames, Source, frame_targets
from sed_core.training.loop import History, Report, train
from sed_core.training.predict import predict
from sed_core.training.trainer import Trainer


class Experiment:
    """`shards` lists the files of each subset that the recipe reads, and of each scored split."""

    def __init__(
        self, recipe: Recipe, corpus: Corpus, shards: Mapping[str, Sequence[Path]], seed: int, device: torch.device
    ) -> None:
        self.recipe, self.corpus = recipe, corpus

        def frames(*subsets: str) -> ClipFrames:
            paths = [path for subset in subsets for path in shards[subset]]
            return ClipFrames.open(paths, [clip.path for clip in corpus.subset(*subsets)], device)

        sources = {}
        for kind in recipe.train.batch.sizes:
            subsets = [subset for subset in recipe.train.batch.kinds_read(kind) if subset in corpus.sizes]
            clips = corpus.subset(*subsets)
            labels = corpus.tags(clips) if kind == "weak" else None
            labels = frame_targets(corpus.events(clips), recipe) if kind == "strong" else labels
            sources[kind] = Source(frames(*subsets), labels)
        self.splits = {split: frames(split) for split in SCORED_SPLITS if split in shards}
        self.references = {split: corpus.reference(split) for split in self.splits}
        self.trainer = Trainer(recipe, sources, len(corpus.classes), seed)
        self.model = TrainedModel(recipe, corpus.classes, self.trainer.scored, self.trainer.normaliser)

    def run(self, report: Report) -> History:
        return train(self.trainer, self._validation_f1, report)

    def scores(self, split: str) -> Scores:
        """Raw probabilities, which end with each clip."""
        frame, clip = predict(self.model.network, self.model.normaliser, self.splits[split])
        reference, grid = self.references[split], self.recipe.features.grid.pooled(self.recipe.model.time_pool)
        edges = [grid.edges(frame.shape[1], duration) for duration in reference.durations]
        return Scores.from_clips(reference.clips, reference.classes, list(frame), edges, clip)

    def _validation_f1(self) -> float:
        assert self.recipe.train.selection is not None
        detections, truth = decode(self.scores("validation"), 0.5), self.references["validation"].events
        return event_counts(detections, truth, CollarConfig(collar=self.recipe.train.selection.collar)).f1().macro
