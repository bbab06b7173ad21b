"""A study's MLflow runs: one for the study, and below it one for each data set, front end and cell."""

from collections.abc import Iterable
from dataclasses import replace

from sed_components.job import Run, Step
from sed_core.base.settings import fingerprint, flatten, key_form, plain
from sed_core.corpus.facts import CorpusFacts
from sed_core.frontends.config import FeatureConfig
from sed_core.report.config import PageConfig
from sed_pipelines.study.settings import Arm, Cell, Study, Trial


class TrackedRuns:
    def __init__(self, study: Study, steps: Iterable[Step]) -> None:
        """More seeds join the same runs; any other change, also of the steps' code, starts new ones."""
        self._study = study
        identity = fingerprint([replace(study, seeds=1, page=PageConfig()), [step.identity for step in steps]])
        params = {"study": study.name, "datasets": ", ".join(study.datasets), "arms": ", ".join(study.arms)}
        name = f"{study.name} on {', '.join(study.datasets)}"
        self.parent = Run(study.name, identity, name, params, {"sedlab.kind": "study"})

    def _child(self, kind: str, name: str, params: dict[str, object], **tags: str) -> Run:
        identity = fingerprint([self.parent.identity, kind, name, params])
        tagged = {f"sedlab.{key}": value for key, value in {"kind": kind, **tags}.items()}
        return Run(self.parent.experiment, identity, name, params, tagged, self.parent)

    def data(self, dataset: str) -> Run:
        params = {"dataset": dataset, **flatten(key_form(self._study.datasets[dataset]))}
        return self._child("download", f"download {dataset}", params)

    def extraction(self, dataset: str, features: FeatureConfig, stride: int | None, data_digest: str) -> Run:
        kind = f"{features.mels} {features.mel_scale} mels" if features.is_log_mel else features.kind
        params = {
            "dataset": dataset,
            **flatten({"features": plain(features)}),
            **({"stride": stride} if stride else {}),
        }
        return self._child(
            "extract", f"extract {dataset} ({kind}, hop {features.hop})", params, data_digest=data_digest
        )

    def row(self, cell: Cell, arm: Arm, facts: CorpusFacts, data_digest: str) -> Run:
        """The one run of all of a cell's jobs."""
        settings = flatten(plain(arm, results_only=True) | {"metrics": plain(self._study.metrics)})
        params = {"arm": cell.arm, "seed": cell.seed, "dataset": cell.dataset, **settings}
        name = cell.label if len(self._study.datasets) > 1 else f"{cell.arm}, seed {cell.seed}"
        coverage = ", ".join(f"{subset} {have}/{full}" for subset, (have, full) in facts.coverage.items())
        if isinstance(cell, Trial):
            return self._child("trial", cell.label, params, data_digest=data_digest)
        return self._child("arm", name, params, data_digest=data_digest, coverage=coverage)
