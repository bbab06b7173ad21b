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
from sed_components.steps.trial import SCORE, TRIAL, TrialConfig
from sed_components.stores.base import Store
from sed_core.base.parsing import parse
from sed_core.base.plugins import plugins_in
from sed_core.corpus.clips import SCORED_SPLITS, Corpus
from sed_core.corpus.config import DataConfig
from sed_core.corpus.facts import CorpusFacts
from sed_core.corpus.fingerprint import CorpusFingerprint
from sed_core.frontends.config import Channel, FeatureConfig
from sed_pipelines.auto.derivation import Decision
from sed_pipelines.auto.explanation import by_arms, explained, scarcity_notes
from sed_pipelines.auto.rules import derive, trial_arms
from sed_pipelines.graph.graph import Definition, Graph, Node, NotReadyError, Reference
from sed_pipelines.graph.tracked_runs import TrackedRuns
from sed_pipelines.study.fitting import UnfitError, arm_notes, fit_arm, window_stride
from sed_pipelines.study.settings import Arm, Cell, Study, Trial

STEPS = (DOWNLOAD, INGEST, SPLIT, FINGERPRINT, EXTRACT, TRAIN, PREDICT, TRIAL, POSTPROCESS, EVALUATE, REPORT)


@dataclass(frozen=True)
class Shard:
    dataset: str
    features: FeatureConfig
    stride: int | None
    listing: str


@dataclass(frozen=True)
class Survey:
    dataset: str
    channel: Channel


class StudyGraph(Graph):
    def __init__(self, study: Study, store: Store) -> None:
        """`study` has its data's digests: see `Study.pinned`."""
        super().__init__(store)
        self.study, self.runs = study, TrackedRuns(study, STEPS)
        self._sharing = {cell: cells for cells in study.trainings() for cell in cells}
        self._positions: dict[object, int] = {cell: number for number, cell in enumerate(study.cells)}
        self.facts, self.fitted, self.row = cache(self._facts), cache(self._fitted), cache(self._row)
        self.derived, self.guessed = cache(self._derived), cache(self._guessed)
        self._trial_arms = cache(self._fitted_trials)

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

    def derivable(self, dataset: str) -> list[str]:
        """The arms with `auto`."""
        return [name for name, arm in self.study.grid[dataset].items() if arm.auto]

    def fingerprint(self, dataset: str, arm: str) -> Node:
        return Node(FINGERPRINT, Survey(dataset, self.study.grid[dataset][arm].features.channel))

    def readings(self, dataset: str) -> list[Node]:
        """What it takes to know a data set's shards and trials."""
        fingerprints = (self.fingerprint(dataset, arm) for arm in self.derivable(dataset))
        return [self.split(dataset), *dict.fromkeys(fingerprints)]

    def trials(self, dataset: str, *arms: str) -> list[Node]:
        """Of these arms, or of all."""
        return [
            Node(TRIAL, Trial(dataset, arm, 0, variant))
            for arm in arms or self.derivable(dataset)
            for variant in self._trial_arms(dataset, arm)
        ]

    def shards(self, cell: Cell) -> list[Node]:
        """All that it reads. No trial changes them, so they are known before any has run."""
        arm = self.guessed(cell.dataset, cell.arm)[0]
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
        subsets = self._subsets_read(arm := self.arm(cell), cell.dataset)
        labels = Reference(self.split(cell.dataset), *map(files.labels_file, subsets))
        config = TrainJobConfig(recipe=arm.recipe, seed=cell.seed, subsets=tuple(subsets))
        rows = tuple(map(self.row, self._sharers(cell)))
        return Definition(config, cell.label, rows, {"labels": labels, **self._shards(arm, cell.dataset, subsets)})

    def _predict(self, cell: Cell) -> Definition:
        arm, splits = self.arm(cell), self._scored_splits(cell)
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
        own, metrics, splits = self.arm(cell).postprocess, self.study.metrics, self._scored_splits(cell)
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

    def _for_rules(self, dataset: str, arm: str) -> tuple[Arm, CorpusFingerprint, float, str]:
        found = self.output(self.fingerprint(dataset, arm)).outcome.facts["fingerprint"]
        corpus, collar = parse(CorpusFingerprint, found, "the fingerprint"), self.study.metrics.event.collar
        return self.study.grid[dataset][arm], corpus, collar, _where(dataset, arm)

    def _fit(self, settings: Arm, dataset: str, arm: str) -> tuple[Arm, list[str]]:
        return fit_arm(settings, self.facts(dataset), _where(dataset, arm))

    def _fitted_trials(self, dataset: str, arm: str) -> dict[str, Arm]:
        by_variant = trial_arms(*self._for_rules(dataset, arm))
        return {variant: self._fit(each, dataset, arm)[0] for variant, each in by_variant.items()}

    def _derived(self, dataset: str, arm: str) -> tuple[Arm, list[Decision]]:
        """After its trials, and before it is fitted."""
        if not (given := self.study.grid[dataset][arm]).auto:
            return given, []
        scores = (output.outcome.metrics[SCORE] for output in self.outputs(self.trials(dataset, arm)))
        return derive(*self._for_rules(dataset, arm), dict(zip(self._trial_arms(dataset, arm), scores, strict=True)))

    def _guessed(self, dataset: str, arm: str) -> tuple[Arm, list[str]]:
        """As `fitted`, with guesses in place of trials."""
        given = self.study.grid[dataset][arm]
        return self._fit(derive(*self._for_rules(dataset, arm))[0] if given.auto else given, dataset, arm)

    def _fitted(self, dataset: str, arm: str) -> tuple[Arm, list[str]]:
        if not self.study.grid[dataset][arm].auto:
            return self.guessed(dataset, arm)
        return self._fit(self.derived(dataset, arm)[0], dataset, arm)

    def arm(self, cell: Cell) -> Arm:
        """As it runs on the cell's data set."""
        if isinstance(cell, Trial):
            return self._trial_arms(cell.dataset, cell.arm)[cell.variant]
        return self.fitted(cell.dataset, cell.arm)[0]

    def decided(self, dataset: str) -> list[str]:
        """The arms with `auto` whose trials have all run."""
        arms = []
        for arm in self.derivable(dataset):
            with suppress(NotReadyError, UnfitError):
                self.derived(dataset, arm)
                arms.append(arm)
        return arms

    def explanations(self, dataset: str) -> dict[str, list[str]]:
        """By heading, what `auto` chose and why."""
        arms = self.decided(dataset)
        lines = {arm: explained(self._for_rules(dataset, arm)[1], self.derived(dataset, arm)[1]) for arm in arms}
        return by_arms(lines, dataset)

    def _scored_splits(self, cell: Cell) -> tuple[str, ...]:
        if isinstance(cell, Trial):
            return ("validation",)
        return tuple(split for split in SCORED_SPLITS if split in self.facts(cell.dataset).sizes)

    def _data_digest(self, dataset: str) -> str:
        return self.output(self.split(dataset)).files[files.CORPUS]

    def _row(self, cell: Cell) -> Run:
        return self.runs.row(cell, self.arm(cell), self.facts(cell.dataset), self._data_digest(cell.dataset))

    def audio(self, dataset: str) -> AudioPlace:
        stored = self.store.locate(self.output(self.ingest(dataset)))
        return AudioPlace(self.study.datasets[dataset].path or f"{stored}/{files.GENERATED}", stored)

    def notes(self, dataset: str) -> list[str]:
        """What a reader must know of the data, and of how each arm was fitted to it."""
        corpus = Corpus.load(self.store.fetch(self.output(self.split(dataset)), [files.CORPUS]) / files.CORPUS)
        fitted = {arm: self.guessed(dataset, arm) for arm in self.study.grid[dataset]}
        scarcity = scarcity_notes(corpus) if self.derivable(dataset) else ()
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
                goals += self.trials(dataset)
        for cell in self.study.cells:
            with suppress(NotReadyError, UnfitError):
                self.arm(cell)
                goals.append(self.evaluate(cell))
        return list(filter(self.is_done, self.walk(goals)))


def _where(dataset: str, arm: str) -> str:
    return f"the arm {arm} on {dataset}"
