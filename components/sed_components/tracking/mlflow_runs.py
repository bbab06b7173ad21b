"""Writing jobs to MLflow runs. Every call may be repeated, also by another process: nothing is logged twice."""

import json
import logging
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from mlflow import MlflowClient, entities
from mlflow.artifacts import download_artifacts
from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException

from sed_components.job import Job, Run
from sed_components.provenance import software
from sed_components.redaction import without_credentials
from sed_components.steps.files import CURVES, MARKDOWN
from sed_components.steps.train import TRAIN
from sed_components.stores.base import Output, Store
from sed_components.tracking import mlflow_view
from sed_components.tracking.mlflow_content import LONGEST_TAG, digest_tag, output_tags, part_name
from sed_components.tracking.tracker import INTERRUPTED, Tracker
from sed_core.base import formats
from sed_core.base.errors import InputError, JobError

IDENTITY, STUDY, JOB = "sedlab.identity", "sedlab.study", "sedlab.last_started"

logging.getLogger("mlflow").setLevel(logging.WARNING)


@dataclass
class _Known:
    """What MLflow holds of a run. `steps` are those of its curves, or None until they are asked for."""

    run_id: str
    status: str
    started: int
    tags: dict[str, str]
    has_params: bool
    steps: set[int] | None

    @classmethod
    def of(cls, run: entities.Run) -> "_Known":
        info, steps = run.info, None if "loss" in run.data.metrics else set[int]()
        return cls(info.run_id, info.status, info.start_time, run.data.tags, bool(run.data.params), steps)

    def metrics(self, values: Mapping[str, float], step: int) -> list[Metric]:
        """MLflow drops a repeated point only if its time is the same too, so that follows from the step."""
        return [Metric(name, value, self.started + max(0, step), step) for name, value in values.items()]


class MlflowRuns(Tracker):
    def __init__(self, uri: str, artifact_root: str | None, store: Store | None = None) -> None:
        self._uri, self._client, self._artifact_root, self._store = uri, MlflowClient(uri), artifact_root, store
        self._experiments: dict[str, str] = {}
        self._studies: dict[str, dict[str, _Known]] = {}
        self._left_running: dict[str, set[str | None]] = {}

    def greet(self) -> None:
        """Raises PermissionError if the server refuses the credentials."""
        try:
            self._client.search_experiments(max_results=1)
        except MlflowException as error:
            if error.get_http_status_code() in (401, 403):
                raise PermissionError("it refused the credentials") from error
            raise

    @staticmethod
    def is_lasting(error: Exception) -> bool:
        """Whether the same call would fail again, as with a damaged file or an artifact that is too large."""
        status = getattr(getattr(error, "response", None), "status_code", 0)
        status = error.get_http_status_code() if isinstance(error, MlflowException) else status
        return isinstance(error, InputError | JobError) or status in (400, 403, 413)

    def started(self, job: Job) -> None:
        # This call may come late, or another process may have finished the job by now.
        done = self._store and self._store.find(job.step.name, job.key)
        for run in job.runs:
            self._log(known := self._run_for(run, job, done.digest if done else None), tags={JOB: job.key})
            self._set_status(known, "RUNNING")
            self._set_status(self.ensure(run.parent or run), "RUNNING")

    def progress(self, job: Job, done: int, total: int, values: dict[str, float]) -> None:
        for run in job.runs if values else ():
            self._log(known := self.ensure(run), metrics=self._new_points(known, {done: values}))

    def finished(self, job: Job, output: Output, cached: bool) -> None:
        unfilled = []
        for run in job.runs:
            known = self._run_for(run, job, output.digest)
            try:
                if known.tags.get(digest_tag(job)) != output.digest:
                    self._log_numbers(run, known, job, output, cached)
                unfilled += [known] * (_pending_tag(job) in known.tags)
            finally:
                if job.step.ends_run:
                    self._set_status(known, "FINISHED" if output.outcome.facts.get("complete", True) else "FAILED")
        if job.runs:
            self._end_abandoned(job, cached)
        # Last, since artifacts go to another service, which may be broken by itself.
        for known in unfilled:
            self._log_files(known, job, output)

    def failed(self, job: Job, reason: str) -> None:
        for run in job.runs:
            self._log(known := self.ensure(run), tags={"sedlab.failure": f"{job.step.name}: {reason}"})
            self._set_status(known, "KILLED" if reason == INTERRUPTED else "FAILED")

    def begin(self, study: Run, tags: dict[str, str]) -> None:
        self._log(known := self.ensure(study), tags=tags)
        self._set_status(known, "RUNNING")

    def end_unfinished(self, study: Run, status: str) -> None:
        for known in self._known(study).values():
            if known.status == "RUNNING":
                self._set_status(known, status)

    def run_ids(self, rows: list[Run]) -> list[str]:
        """As MLflow has them now, whatever another process has done meanwhile."""
        self._studies.clear()
        return [known.run_id if (known := self._known(run).get(run.identity)) else "" for run in rows]

    def view_path(self, study: Run) -> str:
        return mlflow_view.path(self._experiment(study.experiment), study.identity)

    def latest_view_path(self) -> str:
        """The view of the study that was last started."""
        experiments = [experiment.experiment_id for experiment in self._client.search_experiments()]
        runs = self._client.search_runs(experiments, "tags.`sedlab.kind` = 'study'", max_results=1)
        return mlflow_view.path(runs[0].info.experiment_id, runs[0].data.tags[IDENTITY]) if runs else ""

    def download(self, model_uri: str, folder: Path) -> Path:
        try:
            return Path(download_artifacts(self._source(model_uri), dst_path=str(folder), tracking_uri=self._uri))
        except (MlflowException, OSError) as error:
            reason = without_credentials(str(error).partition("\n")[0][:300])
            raise InputError(f"MLflow has no model {model_uri}: {reason}") from None

    def _source(self, uri: str) -> str:
        """MLflow's own download would look a registered model up in the process's default registry."""
        if not (registered := re.fullmatch(r"models:/([^/@]+)(?:@(.+?)|/(\d+|latest))/?", uri)):
            return uri
        name, alias, version = registered.groups()
        if alias:
            version = self._client.get_model_version_by_alias(name, alias).version
        elif version == "latest":
            version = max(
                (int(each.version) for each in self._client.get_registered_model(name).latest_versions), default=1
            )
        return str(self._client.get_model_version_download_uri(name, str(version)))

    def ensure(self, run: Run, job: Job | None = None) -> _Known:
        """The run with this identity, which is made if there is none. Its `job` lets others end it after a kill."""
        runs, study = self._known(run), (run.parent or run).identity
        if run.identity not in runs:
            experiment, place = self._experiment(run.experiment), {STUDY: study, IDENTITY: run.identity}
            if not (found := self._oldest(experiment, place)):
                tags = {**run.tags, **place, "mlflow.source.name": "sedlab"} | ({JOB: job.key} if job else {})
                tags |= {"mlflow.parentRunId": self.ensure(run.parent).run_id} if run.parent else {}
                made = self._client.create_run(experiment, tags=tags, run_name=run.name)
                found = self._oldest(experiment, place) or {run.identity: _Known.of(made)}
            runs |= found
        if not (known := runs[run.identity]).has_params:
            if not run.parent:
                self._client.set_experiment_tag(self._experiment(run.experiment), *mlflow_view.tag(run, known.run_id))
            # The compare view plots a run's first metric. This holds that place for the score, not for the loss.
            first = known.metrics({mlflow_view.HEADLINE: math.nan}, -1) if run.tags["sedlab.kind"] == "arm" else []
            self._client.log_batch(known.run_id, first, [Param(key, _text(value)) for key, value in run.params.items()])
            known.has_params = True
        return known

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

    def _search(self, experiment: str, tags: Mapping[str, str], running: bool = False) -> Iterator[entities.Run]:
        """The oldest first. The tags' values are hashes, so they need no quoting."""
        terms = [*(f"tags.`{name}` = '{value}'" for name, value in tags.items()), *["status = 'RUNNING'"] * running]
        token, order = None, ["attributes.start_time ASC"]
        while True:
            yield from (
                page := self._client.search_runs([experiment], " and ".join(terms), order_by=order, page_token=token)
            )
            if not (token := page.token):
                return

    def _oldest(self, experiment: str, tags: Mapping[str, str]) -> dict[str, _Known]:
        """By identity. Two processes may each have made a run, and both delete the younger."""
        found: dict[str, _Known] = {}
        for each in list(self._search(experiment, tags)):
            if found.setdefault(each.data.tags[IDENTITY], known := _Known.of(each)) is not known:
                with suppress(MlflowException):
                    self._client.delete_run(known.run_id)
        return found

    def _known(self, run: Run) -> dict[str, _Known]:
        """The runs of `run`'s study, by identity."""
        if (study := (run.parent or run).identity) not in self._studies:
            self._studies[study] = self._oldest(self._experiment(run.experiment), {STUDY: study})
        return self._studies[study]

    def _end_abandoned(self, job: Job, cached: bool) -> None:
        """The runs of other studies whose process was killed in this job."""
        experiment, own = self._experiment(job.runs[0].experiment), (job.runs[0].parent or job.runs[0]).identity
        if cached and experiment not in self._left_running:  # one search does for all of a study's cached jobs
            self._left_running[experiment] = {run.data.tags.get(JOB) for run in self._search(experiment, {}, True)}
        if cached and job.key not in self._left_running[experiment]:
            return
        for run in list(self._search(experiment, {JOB: job.key}, running=True)):
            if (study := run.data.tags[STUDY]) != own:
                self._client.set_terminated(run.info.run_id, "KILLED")
                rest = list(self._search(experiment, {STUDY: study}, running=True))
                if [each.data.tags[IDENTITY] for each in rest] == [study]:
                    self._client.set_terminated(rest[0].info.run_id, "KILLED")

    def _run_for(self, run: Run, job: Job, digest: str | None) -> _Known:
        """A row never mixes two models: one that describes other weights is set aside for a new one."""
        known = self.ensure(run, job)
        if job.step.name == TRAIN.name and known.tags.get(digest_tag(job), digest) != digest:
            self._set_status(known, "KILLED" if known.status == "RUNNING" else known.status)
            self._log(known, tags={STUDY: "", "mlflow.runName": f"{run.name} (replaced)"})
            del self._known(run)[run.identity]
        return self.ensure(run, job)

    def _log_numbers(self, run: Run, known: _Known, job: Job, output: Output, cached: bool) -> None:
        assert self._store is not None
        folder, outcome = self._store.fetch(output, output.named(CURVES, MARKDOWN)), output.outcome
        parts = sum(name.startswith(f"sedlab.{job.step.name}.") and name.endswith(".digest") for name in known.tags)
        metrics = known.metrics(outcome.metrics, 0)
        metrics += known.metrics({f"seconds/{job.step.name}": outcome.provenance["seconds"]}, parts)
        tags = output_tags(run, job, output, folder, self._store.locate(output), cached)
        if job.step.name == TRAIN.name:
            curves = formats.read_json(folder / CURVES, "curves")["points"]
            metrics += self._new_points(known, {int(step): values for step, values in curves.items()})
        if "mlflow.source.git.commit" not in known.tags or job.step.name == TRAIN.name:
            tags["mlflow.source.git.commit"] = outcome.provenance.get("commit", software()["commit"])
        self._delete_tag(known, "sedlab.failure")
        self._log(known, metrics, tags)
        # Between two jobs a run is not abandoned, although it is RUNNING.
        self._log(known, tags={digest_tag(job): output.digest, _pending_tag(job): "files", JOB: ""})

    def _log_files(self, known: _Known, job: Job, output: Output) -> None:
        assert self._store is not None
        folder = self._store.fetch(output, names := output.named(*job.step.artifacts))
        for name in names:
            within = PurePosixPath(name).parent
            self._client.log_artifact(known.run_id, str(folder / name), str(within) if within.parts else None)
        self._client.log_text(known.run_id, output.encode(), f"manifests/{part_name(job)}.json")
        self._delete_tag(known, _pending_tag(job))

    def _delete_tag(self, known: _Known, name: str) -> None:
        if known.tags.pop(name, None):
            with suppress(MlflowException):  # another process was quicker
                self._client.delete_tag(known.run_id, name)

    def _new_points(self, known: _Known, curves: dict[int, dict[str, float]]) -> list[Metric]:
        """A step keeps its first values, although a GPU that does it again may get slightly other ones."""
        if known.steps is None:
            known.steps = {point.step for point in self._client.get_metric_history(known.run_id, "loss")}
        new = {step: values for step, values in curves.items() if step not in known.steps}
        known.steps.update(new)
        return [metric for step, values in new.items() for metric in known.metrics(values, step)]

    def _log(self, known: _Known, metrics: Iterable[Metric] = (), tags: dict[str, str] | None = None) -> None:
        known.tags |= tags or {}
        entries = [RunTag(name, value[:LONGEST_TAG]) for name, value in (tags or {}).items()]
        if (metrics := list(metrics)) or entries:
            self._client.log_batch(known.run_id, metrics, tags=entries)

    def _set_status(self, known: _Known, status: str) -> None:
        if known.status == status:
            return
        known.status = status
        if status == "RUNNING":
            self._client.update_run(known.run_id, status)
        else:
            self._client.set_terminated(known.run_id, status)


def _pending_tag(job: Job) -> str:
    return f"{digest_tag(job)}.pending"


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
