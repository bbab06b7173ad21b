"""A study's jobs. Each is built from the outputs that the store holds of the jobs before it.

The local runner and the Kubeflow pods both ask this class, so they run the same jobs under the same keys.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import product

from sed_components.job import Input, Job, Run
from sed_components.sources import AudioPlace
from sed_components.steps.download import CORPUS, DOWNLOAD, GENERATED, LISTINGS
from sed_components.steps.evaluate import EVALUATE, EvaluateConfig
from sed_components.steps.extract import EXTRACT, SHARD, ExtractConfig
from sed_components.steps.postprocess import EVENTS, POSTPROCESS, PostprocessJobConfig
from sed_components.steps.report import REPORT
from sed_components.steps.train import MODEL, SCORES, TRAIN, TrainJobConfig
from sed_components.stores.base import Output, Store
from sed_core.data.corpus import Corpus
from sed_core.errors import InputError, JobError
from sed_core.features.config import FeatureConfig
from sed_core.report.config import PageConfig
from sed_core.settings import fingerprint, flatten, plain
from sed_core.training.config import WHERE_IT_RUNS
from sed_pipelines.fitting import UnfitError, arm_notes, fit_arm, window_stride
from sed_pipelines.study import Arm, Cell, Study

STEPS = (DOWNLOAD, EXTRACT, TRAIN, POSTPROCESS, EVALUATE, REPORT)


class NotReadyError(JobError):
    """A job's input is not in the store."""


def require_runnable(study: Study) -> None:
    if study.reference:
        from sed_core.metrics.toolkits import require_toolkits

        require_toolkits()
    require_data(study)


def require_data(study: Study) -> None:
    for name, source in study.datasets.items():
        if not source.is_given:
            option = "PATH" if len(study.datasets) == 1 else f"{name}=PATH"
            raise InputError(f"the study {study.name} needs a corpus. Give it with --data {option}.")


def pin_data(study: Study, store: Store) -> Study:
    """The study with the digest of each data folder's present content."""
    pinned = {
        name: replace(source, digest=files.digest() if (files := source.source(store.scratch)) else None)
        for name, source in study.datasets.items()
    }
    return replace(study, datasets=pinned)


class Workflow:
    def __init__(self, study: Study, store: Store) -> None:
        """`study` comes from `pin_data`."""
        self.study, self.store = study, store
        self._outputs: dict[str, Output] = {}
        self._fitted: dict[tuple[str, str], tuple[Arm, list[str]]] = {}
        self._extracts: dict[tuple[str, FeatureConfig, int | None, str], Job] = {}
        # Each job is asked for many times, and building one hashes all that it reads.
        self._shards, self.train, self.row = cache(self._build_shards), cache(self._build_train), cache(self._build_row)
        self._downloads: dict[str, Job] = {}
        self._sharing = {cell: cells for cells in study.trainings() for cell in cells}

    def output(self, job: Job) -> Output:
        """Raises NotReadyError unless the job is committed."""
        if job.key not in self._outputs:
            if (found := self.store.find(job.step.name, job.key)) is None:
                raise NotReadyError(f"{job.title} has not finished")
            self._outputs[job.key] = found
        return self._outputs[job.key]

    def corpus(self, dataset: str) -> Output:
        return self.output(self.download(dataset))

    def fitted(self, dataset: str, arm: str) -> tuple[Arm, list[str]]:
        if (dataset, arm) not in self._fitted:
            facts = self.corpus(dataset).outcome.facts
            self._fitted[dataset, arm] = fit_arm(self.study.grid[dataset][arm], facts, f"the arm {arm} on {dataset}")
        return self._fitted[dataset, arm]

    def notes(self, dataset: str) -> list[str]:
        """What a reader must know of the data, and of how each arm was fitted to it."""
        corpus = Corpus.load(self.store.fetch(self.corpus(dataset), [CORPUS]) / CORPUS)
        fitted = {arm: self.fitted(dataset, arm) for arm in self.study.grid[dataset]}
        return [
            f"{dataset}: {note}" for note in (*self.corpus(dataset).outcome.facts["notes"], *arm_notes(fitted, corpus))
        ]

    @cached_property
    def study_run(self) -> Run:
        """More seeds join the same run; any other change starts a new one."""
        study = self.study
        identity = fingerprint([replace(study, seeds=1, page=PageConfig()), [step.version for step in STEPS]])
        params = {"study": study.name, "datasets": ", ".join(study.datasets), "arms": ", ".join(study.arms)}
        return Run(
            study.name, identity, f"{study.name} on {', '.join(study.datasets)}", params, {"sedlab.kind": "study"}
        )

    def _child_run(self, kind: str, name: str, params: dict[str, object], **tags: str) -> Run:
        parent = self.study_run
        identity = fingerprint([parent.identity, kind, name, params])
        tagged = {f"sedlab.{key}": value for key, value in {"kind": kind, **tags}.items()}
        return Run(parent.experiment, identity, name, params, tagged, parent)

    def _build_row(self, cell: Cell) -> Run:
        """The one run of a cell's training, post-processing and evaluation."""
        settings = flatten(plain(self.fitted(cell.dataset, cell.arm)[0]) | {"metrics": plain(self.study.metrics)})
        params = {"arm": cell.arm, "seed": cell.seed, "dataset": cell.dataset}
        params |= {key: value for key, value in settings.items() if key.removeprefix("train.") not in WHERE_IT_RUNS}
        name = cell.label if len(self.study.datasets) > 1 else f"{cell.arm}, seed {cell.seed}"
        corpus = self.corpus(cell.dataset)
        coverage = ", ".join(
            f"{subset} {have}/{full}" for subset, (have, full) in corpus.outcome.facts["coverage"].items()
        )
        return self._child_run("arm", name, params, data_digest=corpus.files[CORPUS], coverage=coverage)

    def download(self, dataset: str) -> Job:
        if dataset not in self._downloads:
            source = self.study.datasets[dataset]
            params = {"dataset": dataset, **flatten(plain(source, for_key=True))}
            run = self._child_run("download", f"download {dataset}", params)
            self._downloads[dataset] = Job(DOWNLOAD, source, {}, dataset, (run,))
        return self._downloads[dataset]

    def audio(self, dataset: str) -> AudioPlace:
        stored = self.store.locate(self.corpus(dataset))
        return AudioPlace(self.study.datasets[dataset].path or f"{stored}/{GENERATED}", stored)

    def _build_shards(self, dataset: str, arm: str) -> dict[str, Job]:
        """The extractions that an arm reads, by listing."""
        corpus, fitted = self.corpus(dataset), self.fitted(dataset, arm)[0]
        batch, features = fitted.train.batch, fitted.features
        subsets = {"validation", "test", *(subset for kind in batch.sizes for subset in batch.kinds_read(kind))}
        jobs, stride = {}, window_stride(fitted, corpus.outcome.facts)
        for file in corpus.named(*(f"{LISTINGS}{subset}-" for subset in subsets)):
            listing = file.removeprefix(LISTINGS).removesuffix(".json")
            if (dataset, features, stride, listing) not in self._extracts:
                name = f"{dataset} ({features.mels} {features.mel_scale} mels, hop {features.hop})"
                params = {"dataset": dataset, **flatten({"features": plain(features, for_key=True)})}
                params |= {"stride": stride} if stride else {}
                run = self._child_run("extract", f"extract {name}", params, data_digest=corpus.files[CORPUS])
                config = ExtractConfig(features=features, stride=stride, listing=listing, audio=self.audio(dataset))
                job = Job(EXTRACT, config, {"listing": Input(corpus, (file,))}, f"{name} {listing}", (run,), listing)
                self._extracts[dataset, features, stride, listing] = job
            jobs[listing] = self._extracts[dataset, features, stride, listing]
        return jobs

    def extracts(self) -> list[Job]:
        """One job a shard, for all data sets and arms."""
        every = (
            job for data, arms in self.study.grid.items() for arm in arms for job in self._shards(data, arm).values()
        )
        return list({id(job): job for job in every}.values())

    def _corpus_input(self, cell: Cell) -> dict[str, Input]:
        return {"corpus": Input(self.corpus(cell.dataset), (CORPUS,))}

    def _build_train(self, cell: Cell) -> Job:
        """It logs to the row of every cell that shares it."""
        shards = {
            name: Input(self.output(job), (SHARD,), job) for name, job in self._shards(cell.dataset, cell.arm).items()
        }
        config = TrainJobConfig(recipe=self.fitted(cell.dataset, cell.arm)[0].recipe, seed=cell.seed)
        cells = self._sharing[cell]
        return Job(TRAIN, config, self._corpus_input(cell) | shards, cells[0].label, tuple(map(self.row, cells)))

    def postprocess(self, cell: Cell) -> Job:
        own, metrics = self.fitted(cell.dataset, cell.arm)[0].postprocess, self.study.metrics
        config = PostprocessJobConfig(postprocess=own, collar=metrics.event, psds=metrics.psds1 if own.boxes else None)
        inputs = self._corpus_input(cell) | {"train": Input.of(self.output(self.train(cell)), SCORES, MODEL)}
        return Job(POSTPROCESS, config, inputs, cell.label, (self.row(cell),))

    def evaluate(self, cell: Cell) -> Job:
        filtered = Input.of(self.output(self.postprocess(cell)), SCORES, EVENTS)
        inputs = self._corpus_input(cell) | {"postprocess": filtered}
        config = EvaluateConfig(metrics=self.study.metrics, reference=self.study.reference)
        return Job(EVALUATE, config, inputs, cell.label, (self.row(cell),))

    def has(self, job_of: Callable[[Cell], Job], cell: Cell) -> bool:
        """Whether the store holds a cell's `train`, `postprocess` or `evaluate`."""
        try:
            return bool(self.output(job_of(cell)))
        except (NotReadyError, UnfitError):
            return False

    def committed(self) -> Iterator[tuple[Job, Output]]:
        """Every job before the report that the store holds."""
        study, extracts = self.study, []
        with suppress(NotReadyError, UnfitError):
            extracts = self.extracts()
        for job in (*map(self.download, study.datasets), *extracts):
            with suppress(NotReadyError):
                yield job, self.output(job)
        steps: list[Callable[[Cell], Job]] = [self.train, self.postprocess, self.evaluate]
        for cell, job_of in product(study.cells, steps):
            if self.has(job_of, cell):
                yield job_of(cell), self.output(job_of(cell))

    def missing(self) -> list[Cell]:
        return [cell for cell in self.study.cells if not self.has(self.evaluate, cell)]
