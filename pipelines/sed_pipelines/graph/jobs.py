"""A study's job graph. It is written here alone, and the local runner, `plan` and the Kubeflow pods only walk it.

ingest → split ─┐
   └→ extract ──┴→ train → predict → postprocess → evaluate → report

An arm with `auto` has no settings until more has run: split → fingerprint → short trainings → predict → trial.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from sed_components.job import Run
from sed_components.sources import AudioPlace
from sed_components.steps import files
from sed_components.steps.download import DOWNLOAD, DownloadConfig
from sed_components.steps.evaluate import EVALUATE, EvaluateConfig
from sed_components.steps.extract import EXTRACT, ExtractConfig
from sed_components.steps.fingerprint import FINGERPRINT, FingerprintConfig
from sed_components.steps.ingest import INGEST
from sed_components.steps.postprocess import POSTPROCESS, PostprocessJobConfig
from sed_components.steps.predict import PREDICT, PredictConfig
from sed_components.steps.report import REPORT
from sed_components.steps.split import SPLIT, SplitConfig
from sed_components.steps.train import TRAIN, TrainJobConfig
from sed_components.steps.trial import TRIAL, TrialConfig
from sed_components.stores.base import Store
from sed_core.base.plugins import plugins_in
from sed_core.corpus.clips import SCORED_SPLITS, Corpus
from sed_core.corpus.config import DataConfig
from sed_core.corpus.facts import CorpusFacts
from sed_core.frontends.config import FeatureConfig
from sed_pipelines.auto.explanation import scarcity_notes
from sed_pipelines.graph.arms import Arms, Survey
from sed_pipelines.graph.graph import Definition, Graph, Node, NotReadyError, Reference
from sed_pipelines.graph.tracked_runs import TrackedRuns
from sed_pipelines.study.fitting import UnfitError, arm_notes, window_stride
from sed_pipelines.study.settings import Arm, Cell, Study, Trial

STEPS = (DOWNLOAD, INGEST, SPLIT, FINGERPRINT, EXTRACT, TRAIN, PREDICT, TRIAL, POSTPROCESS, EVALUATE, REPORT)


@dataclass(frozen=True)
class Shard:
    dataset: str
    features: FeatureConfig
    stride: int | None
    listing: str


class StudyGraph(Graph):
    def __init__(self, study: Study, store: Store) -> None:
        """`study` has its data's digests: see `Study.pinned`."""
        super().__init__(store)
        self.study, self.runs = study, TrackedRuns(study, STEPS)
        self._sharing = {cell: cells for cells in study.trainings() for cell in cells}
        self._positions: dict[object, int] = {cell: number for number, cell in enumerate(study.cells)}
        self.facts, self.row = cache(self._facts), cache(self._row)
        self.arms = Arms(study, self, self.facts)

    def ingest(self, dataset: str) -> Node:
        return Node(DOWNLOAD if self.study.datasets[dataset].benchmark else INGEST, dataset)

    def split(self, dataset: str) -> Node:
        return Node(SPLIT, dataset)

    def train(self, cell: Cell) -> Node:
        """Cells whose arms differ only after the training share it, and its prediction."""
        return Node(TRAIN, self._sharers(cell)[0])

    def predict(self, cell: Cell) -> Node:
        return Node(PREDICT, self._sharers(cell)[0])

    def _sharers(self, cell: Cell) -> list[Cell]:
        return self._sharing.get(cell, [cell])

    def readings(self, dataset: str) -> list[Node]:
        """What it takes to know a data set's shards and trials."""
        fingerprints = (self.arms.fingerprint(dataset, arm) for arm in self.arms.with_auto(dataset))
        return [self.split(dataset), *dict.fromkeys(fingerprints)]

    def shards(self, cell: Cell) -> list[Node]:
        """All that it reads. No trial changes them, so they are known before any has run."""
        arm = self.arms.guessed(cell.dataset, cell.arm)[0]
        subsets = *self._subsets_read(arm, cell.dataset), *self._scored_splits(cell)
        return [each.node for each in self._shards(arm, cell.dataset, subsets).values()]

    def postprocess(self, cell: Cell) -> Node:
        return Node(POSTPROCESS, cell)

    def evaluate(self, cell: Cell) -> Node:
        return Node(EVALUATE, cell)

    @property
    def goals(self) -> list[Node]:
        """What the report waits for. It is made of whichever of them finish."""
        return list(map(self.evaluate, self.study.cells))

    def define(self, node: Node) -> Definition:
        definitions: dict[str, Callable[[Any], Definition]] = {
            DOWNLOAD.name: self._ingest,
            INGEST.name: self._ingest,
            SPLIT.name: self._split,
            FINGERPRINT.name: self._fingerprint,
            EXTRACT.name: self._extract,
            TRAIN.name: self._train,
            PREDICT.name: self._predict,
            TRIAL.name: self._trial,
            POSTPROCESS.name: self._postprocess,
            EVALUATE.name: self._evaluate,
        }
        return definitions[node.step.name](node.of)

    def _ingest(self, dataset: str) -> Definition:
        source = self.study.datasets[dataset]
        source = replace(source, data=source.data and source.data.for_reading())
        return Definition(
            DownloadConfig.of(source) if source.benchmark else source, dataset, (self.runs.data(dataset),)
        )

    def _split(self, dataset: str) -> Definition:
        source = self.study.datasets[dataset]
        config = SplitConfig(data=(source.data or DataConfig()).for_splitting(), origin=source.path or dataset)
        inputs = {"ingested": Reference(self.ingest(dataset), files.INGESTED, files.LISTINGS)}
        return Definition(config, dataset, (self.runs.data(dataset),), inputs)

    def _fingerprint(self, survey: Survey) -> Definition:
        dataset = survey.dataset
        subsets = tuple(sorted(self.facts(dataset).sizes.keys() - {"test"}))
        inputs = {
            "labels": Reference(self.split(dataset), *map(files.labels_file, subsets)),
            "listings": Reference(self.ingest(dataset), files.LISTINGS, in_key=False),
        }
        config = FingerprintConfig(subsets=subsets, channel=survey.channel, audio=self.audio(dataset))
        return Definition(config, dataset, (self.runs.data(dataset),), inputs, str(survey.channel))

    def _extract(self, shard: Shard) -> Definition:
        dataset, listing, ingest = shard.dataset, shard.listing, self.ingest(shard.dataset)
        config = ExtractConfig(
            features=shard.features,
            stride=shard.stride,
            audio_digest=self.output(ingest).outcome.facts["audio_digests"][listing],
            listing=listing,
            audio=self.audio(dataset),
        )
        run = self.runs.extraction(dataset, shard.features, shard.stride, self._data_digest(dataset))
        inputs = {"listing": Reference(ingest, files.listing_file(listing), in_key=False)}
        return Definition(config, f"{run.name.removeprefix('extract ')} {listing}", (run,), inputs, listing)

    def _shards(self, arm: Arm, dataset: str, subsets: Iterable[str]) -> dict[str, Reference]:
        listings = self.output(self.split(dataset)).outcome.facts["listings"]
        stride, names = window_stride(arm, self.facts(dataset)), sorted({n for own in subsets for n in listings[own]})
        return {n: Reference(Node(EXTRACT, Shard(dataset, arm.features, stride, n)), files.SHARD) for n in names}

    def _subsets_read(self, arm: Arm, dataset: str) -> list[str]:
        """In training."""
        read = {subset for kind in arm.train.batch.sizes for subset in arm.train.batch.kinds_read(kind)}
        return sorted((read | {"validation"} if arm.train.selection else read) & self.facts(dataset).sizes.keys())

    def _train(self, cell: Cell) -> Definition:
        subsets = self._subsets_read(arm := self.arms.of(cell), cell.dataset)
        labels = Reference(self.split(cell.dataset), *map(files.labels_file, subsets))
        config = TrainJobConfig(recipe=arm.recipe, seed=cell.seed, subsets=tuple(subsets))
        rows = tuple(map(self.row, self._sharers(cell)))
        return Definition(config, cell.label, rows, {"labels": labels, **self._shards(arm, cell.dataset, subsets)})

    def _predict(self, cell: Cell) -> Definition:
        arm, splits = self.arms.of(cell), self._scored_splits(cell)
        config = PredictConfig(splits=splits, trust_code=any(plugins_in(arm)), threads=arm.train.threads)
        clips = Reference(self.split(cell.dataset), *map(files.clips_file, splits))
        shards, model = self._shards(arm, cell.dataset, splits), Reference(self.train(cell), files.MODEL)
        rows = tuple(map(self.row, self._sharers(cell)))
        return Definition(config, cell.label, rows, {"clips": clips, **shards, "model": model})

    def _trial(self, trial: Trial) -> Definition:
        labels = Reference(self.split(trial.dataset), files.labels_file("validation"))
        inputs = {"labels": labels, "raw": Reference(self.predict(trial), files.SCORES)}
        return Definition(TrialConfig(), trial.label, (self.row(trial),), inputs)

    def _postprocess(self, cell: Cell) -> Definition:
        own, metrics, splits = self.arms.of(cell).postprocess, self.study.metrics, self._scored_splits(cell)
        psds = metrics.psds1 if own.boxes else None
        config = PostprocessJobConfig(postprocess=own, splits=splits, collar=metrics.event, psds=psds)
        inputs = {"model": Reference(self.train(cell), files.MODEL), "raw": Reference(self.predict(cell), files.SCORES)}
        if own.searches:
            inputs["labels"] = Reference(self.split(cell.dataset), files.labels_file("validation"))
        return Definition(config, cell.label, (self.row(cell),), inputs)

    def _evaluate(self, cell: Cell) -> Definition:
        corpus = Reference(self.split(cell.dataset), files.CORPUS)
        inputs = {"corpus": corpus, "postprocess": Reference(self.postprocess(cell), files.SCORES, files.EVENTS)}
        config = EvaluateConfig(metrics=self.study.metrics, reference=self.study.reference)
        return Definition(config, cell.label, (self.row(cell),), inputs)

    def _facts(self, dataset: str) -> CorpusFacts:
        return CorpusFacts(**self.output(self.split(dataset)).outcome.facts["corpus"])

    def _scored_splits(self, cell: Cell) -> tuple[str, ...]:
        if isinstance(cell, Trial):
            return ("validation",)
        return tuple(split for split in SCORED_SPLITS if split in self.facts(cell.dataset).sizes)

    def _data_digest(self, dataset: str) -> str:
        return self.output(self.split(dataset)).files[files.CORPUS]

    def _row(self, cell: Cell) -> Run:
        return self.runs.row(cell, self.arms.of(cell), self.facts(cell.dataset), self._data_digest(cell.dataset))

    def audio(self, dataset: str) -> AudioPlace:
        stored = self.store.locate(self.output(self.ingest(dataset)))
        return AudioPlace(self.study.datasets[dataset].path or f"{stored}/{files.GENERATED}", stored)

    def notes(self, dataset: str) -> list[str]:
        """What a reader must know of the data, and of how each arm was fitted to it."""
        corpus = Corpus.load(self.store.fetch(self.output(self.split(dataset)), [files.CORPUS]) / files.CORPUS)
        fitted = {arm: self.arms.guessed(dataset, arm) for arm in self.study.grid[dataset]}
        scarcity = scarcity_notes(corpus) if self.arms.with_auto(dataset) else ()
        return [f"{dataset}: {note}" for note in (*self.facts(dataset).notes, *scarcity, *arm_notes(fitted, corpus))]

    def position(self, node: Node) -> int:
        """Of a cell's node in the study's order, which is seed by seed."""
        return self._positions.get(node.of, -1)

    def has(self, node: Node) -> bool:
        """As `is_done`. An arm that does not fit its corpus has nothing done."""
        try:
            return self.is_done(node)
        except UnfitError:
            return False

    def missing(self) -> list[Cell]:
        return [cell for cell in self.study.cells if not self.has(self.evaluate(cell))]

    def committed(self) -> list[Node]:
        """Every node before the report whose output the store holds."""
        goals = [node for dataset in self.study.datasets for node in self.readings(dataset)]
        for dataset in self.study.datasets:
            with suppress(NotReadyError, UnfitError):
                goals += self.arms.trials(dataset)
        for cell in self.study.cells:
            with suppress(NotReadyError, UnfitError):
                self.arms.of(cell)
                goals.append(self.evaluate(cell))
        return list(filter(self.is_done, self.walk(goals)))
