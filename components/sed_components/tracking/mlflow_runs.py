"""Writing jobs to MLflow runs. Every call may be repeated: what a run already has is not logged again."""

import json
import logging
import math
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from mlflow import MlflowClient
from mlflow.artifacts import download_artifacts
from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException

from sed_components.job import Job, Run
from sed_components.provenance import software
from sed_components.redaction import without_credentials
from sed_components.steps.evaluate import EVALUATE
from sed_components.steps.report import MARKDOWN, REPORT
from sed_components.steps.train import CURVES, TRAIN
from sed_components.stores.base import Output, Store
from sed_components.tracking import mlflow_view
from sed_components.tracking.tracker import Tracker
from sed_core.errors import InputError

IDENTITY, STUDY = "sedlab.identity", "sedlab.study"
_LONGEST_TAG = 5000

logging.getLogger("mlflow").setLevel(logging.WARNING)


@dataclass
class _Known:
    """What MLflow holds of a run."""

    run_id: str
    status: str
    tags: dict[str, str] = field(default_factory=dict)
    last_step: int | None = 0


class MlflowRuns(Tracker):
    def __init__(self, uri: str, artifact_root: str | None, store: Store | None = None) -> None:
        self._client, self._artifact_root, self._store = MlflowClient(uri), artifact_root, store
        self._uri = uri
        self._experiments: dict[str, str] = {}
        self._studies: dict[str, dict[str, _Known]] = {}

    def started(self, job: Job) -> None:
        for run in job.runs:
            known = self._run_for(run, job, None)
            self._set_status(known, "RUNNING")
            self._set_status(self.ensure(run.parent or run), "RUNNING")

    def progress(self, job: Job, done: int, total: int, values: dict[str, float]) -> None:
        for run in job.runs if values else ():
            self._log(known := self.ensure(run), metrics=self._new_points(known, {done: values}))

    def finished(self, job: Job, output: Output, cached: bool) -> None:
        for run in job.runs:
            known = self._run_for(run, job, output.digest)
            if known.tags.get(_digest_tag(job)) != output.digest:
                self._fill(run, known, job, output, cached)
            if job.step.ends_run:
                self._set_status(known, "FINISHED" if output.outcome.facts.get("complete", True) else "FAILED")

    def failed(self, job: Job, reason: str) -> None:
        for run in job.runs:
            self._log(known := self.ensure(run), tags={"sedlab.failure": f"{job.step.name}: {reason}"})
            self._set_status(known, "FAILED")

    def begin(self, study: Run, tags: dict[str, str]) -> None:
        self._log(known := self.ensure(study), tags=tags)
        self._set_status(known, "RUNNING")

    def end_unfinished(self, study: Run, status: str) -> None:
        for known in self._known(study).values():
            if known.status == "RUNNING":
                self._set_status(known, status)

    def run_id(self, run: Run) -> str:
        known = self._known(run).get(run.identity)
        return known.run_id if known else ""

    def view_path(self, study: Run) -> str:
        return mlflow_view.path(self._experiment(study.experiment), study.identity)

    def latest_view_path(self) -> str:
        """The view of the study that was last started."""
        experiments = [experiment.experiment_id for experiment in self._client.search_experiments()]
        runs = self._client.search_runs(experiments, "tags.`sedlab.kind` = 'study'", max_results=1)
        return mlflow_view.path(runs[0].info.experiment_id, runs[0].data.tags[IDENTITY]) if runs else ""

    def download(self, model_uri: str, folder: Path) -> Path:
        try:
            return Path(
                download_artifacts(model_uri, dst_path=str(folder), tracking_uri=self._uri, registry_uri=self._uri)
            )
        except (MlflowException, OSError) as error:
            reason = without_credentials(str(error).partition("\n")[0][:300])
            raise InputError(f"MLflow has no model {model_uri}: {reason}") from None

    def ensure(self, run: Run) -> _Known:
        """The run with this identity, which is made if there is none."""
        runs = self._known(run)
        if run.identity not in runs:
            experiment, tags = self._experiment(run.experiment), {**run.tags, IDENTITY: run.identity}
            tags |= {STUDY: (run.parent or run).identity, "mlflow.source.name": "sedlab"}
            if run.parent:
                tags["mlflow.parentRunId"] = self.ensure(run.parent).run_id
            run_id = self._client.create_run(experiment, tags=tags, run_name=run.name).info.run_id
            # The compare view plots a run's first metric. This holds that place for the score, not for the loss.
            first = [Metric(mlflow_view.HEADLINE, math.nan, _now(), -1)] if run.tags["sedlab.kind"] == "arm" else []
            self._client.log_batch(run_id, first, [Param(key, _text(value)) for key, value in run.params.items()])
            runs[run.identity] = _Known(run_id, "RUNNING", tags)
            if not run.parent:
                self._client.set_experiment_tag(experiment, *mlflow_view.tag(run, run_id))
        return runs[run.identity]

    def _experiment(self, name: str) -> str:
        for number in count(1):
            if name in self._experiments:
                break
            # A deleted experiment keeps its name.
            title = name if number == 1 else f"{name} ({number})"
            if (found := self._client.get_experiment_by_name(title)) is None:
                try:
                    self._client.create_experiment(title, self._artifact_root, mlflow_view.EXPERIMENT_TAGS)
                except MlflowException as error:
                    if error.error_code != "RESOURCE_ALREADY_EXISTS":
                        raise
                found = self._client.get_experiment_by_name(title)
            if found and found.lifecycle_stage == "active":
                self._experiments[name] = found.experiment_id
        return self._experiments[name]

    def _known(self, run: Run) -> dict[str, _Known]:
        """The runs of `run`'s study, by identity. Of two with one identity, the older counts."""
        study = (run.parent or run).identity
        if study not in self._studies:
            found, token = {}, None
            while True:
                query = [self._experiment(run.experiment)], f"tags.`{STUDY}` = '{study}'"
                page = self._client.search_runs(*query, page_token=token)
                for each in page:
                    step = None if "loss" in each.data.metrics else 0
                    found[each.data.tags[IDENTITY]] = _Known(each.info.run_id, each.info.status, each.data.tags, step)
                if not (token := page.token):
                    break
            self._studies[study] = found
        return self._studies[study]

    def _run_for(self, run: Run, job: Job, digest: str | None) -> _Known:
        """A row never mixes two models: one that describes other weights is set aside for a new one."""
        known = self.ensure(run)
        if job.step.name == TRAIN.name and known.tags.get(_digest_tag(job), digest) != digest:
            self._log(known, tags={STUDY: "", "mlflow.runName": f"{run.name} (replaced)"})
            del self._known(run)[run.identity]
        return self.ensure(run)

    def _fill(self, run: Run, known: _Known, job: Job, output: Output, cached: bool) -> None:
        assert self._store is not None
        names, outcome = output.named(*job.step.artifacts), output.outcome
        folder = self._store.fetch(output, (*names, *output.named(CURVES)))
        for name in names:
            within = PurePosixPath(name).parent
            self._client.log_artifact(known.run_id, str(folder / name), str(within) if within.parts else None)
        self._client.log_text(known.run_id, output.encode(), f"manifests/{_prefix(job)}.json")
        metrics = [Metric(name, value, _now(), 0) for name, value in outcome.metrics.items()]
        facts = outcome.provenance | {"key": output.key, "output": self._store.locate(output), "cached": cached}
        tags = {f"sedlab.{job.step.name}.{name}": str(value) for name, value in facts.items()}
        if job.part:  # the manifests have each shard's details
            tags = {name: value for name, value in tags.items() if name.endswith(("commit", "packages", "device"))}
        metrics.append(Metric(f"seconds/{job.step.name}", outcome.provenance["seconds"], _now(), _parts(known, job)))
        if job.step.name == TRAIN.name:
            curves = json.loads((folder / CURVES).read_text())
            metrics += self._new_points(known, {int(step): values for step, values in curves.items()})
        if job.step.name == EVALUATE.name:
            tags["mlflow.runName"] = mlflow_view.scored_name(run.name, outcome.metrics)
        if job.step.name == REPORT.name:
            report = (folder / MARKDOWN).read_text(encoding="utf-8")
            fits = len(report) <= _LONGEST_TAG
            tags["mlflow.note.content"] = report if fits else "The tables are in the artifact report.html."
        if "mlflow.source.git.commit" not in known.tags or job.step.name == TRAIN.name:
            tags["mlflow.source.git.commit"] = outcome.provenance.get("commit", software()["commit"])
        if known.tags.pop("sedlab.failure", None):
            self._client.delete_tag(known.run_id, "sedlab.failure")
        self._log(known, metrics, tags)
        # Last, since it says that everything above is there.
        self._log(known, tags={_digest_tag(job): output.digest})

    def _new_points(self, known: _Known, curves: dict[int, dict[str, float]]) -> list[Metric]:
        """MLflow keeps both points of a step that is logged twice."""
        if known.last_step is None:
            known.last_step = max(point.step for point in self._client.get_metric_history(known.run_id, "loss"))
        new = {step: values for step, values in curves.items() if step > known.last_step}
        known.last_step = max(new, default=known.last_step)
        return [Metric(name, value, _now(), step) for step, values in new.items() for name, value in values.items()]

    def _log(self, known: _Known, metrics: list[Metric] | None = None, tags: dict[str, str] | None = None) -> None:
        known.tags |= tags or {}
        entries = [RunTag(name, value[:_LONGEST_TAG]) for name, value in (tags or {}).items()]
        if metrics or entries:
            self._client.log_batch(known.run_id, metrics or [], tags=entries)

    def _set_status(self, known: _Known, status: str) -> None:
        if known.status == status:
            return
        known.status = status
        if status == "RUNNING":
            self._client.update_run(known.run_id, status)
        else:
            self._client.set_terminated(known.run_id, status)


def _prefix(job: Job) -> str:
    return f"{job.step.name}.{job.part}" if job.part else job.step.name


def _digest_tag(job: Job) -> str:
    return f"sedlab.{_prefix(job)}.digest"


def _parts(known: _Known, job: Job) -> int:
    """How many parts of this step the run has already."""
    return sum(name.startswith(f"sedlab.{job.step.name}.") and name.endswith(".digest") for name in known.tags)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _now() -> int:
    return round(time.time() * 1000)
