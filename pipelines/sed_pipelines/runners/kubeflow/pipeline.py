"""The pipeline, and kfp's client. This is the only module that imports kfp.

Its stages only say what kind of pod a job gets. Which jobs a pod runs, and in which order, follows from the graph.

A component's body travels as text, so each imports what it calls. KFP reads the annotations at run time:
they must be `List`, and neither `Literal` nor postponed.
"""

import contextlib
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, List  # noqa: UP035

import kfp
import kfp_server_api
import urllib3
from kfp import dsl, kubernetes
from kfp.dsl import HTML, Artifact, Markdown, Metrics, Output

from sed_components.redaction import without_credentials
from sed_core.base.errors import InputError, JobError
from sed_pipelines.runners.kubeflow.deployment import (
    OPTIONAL_SECRET_KEYS,
    REQUIRED_SECRET_KEYS,
    VOLUME_PATH,
    Deployment,
)


def plan(
    store: str, run_id: str, study: str, data: str, seeds: int, only: str, overrides: str, gpu_count: str,
    summary: Output[Markdown],
) -> None:  # fmt: skip
    from pathlib import Path

    from sed_pipelines.runners.kubeflow import pods

    Path(summary.path).write_text(pods.plan(store, run_id, study, data, seeds, only, overrides, gpu_count))


def list_pending(store: str, run_id: str, stage: str) -> List[str]:  # noqa: UP006
    from sed_pipelines.runners.kubeflow import pods

    return pods.pending(store, run_id, stage)


def download(store: str, run_id: str, item: str) -> None:
    from sed_pipelines.runners.kubeflow import pods

    pods.make(store, run_id, "download", item)


def extract(store: str, run_id: str, item: str) -> None:
    from sed_pipelines.runners.kubeflow import pods

    pods.make(store, run_id, "extract", item)


def train(store: str, run_id: str, item: str, gpu_count: str, memory: str) -> None:
    # Inside a loop, a parameter reaches the pod's resources only if it is an argument too.
    from sed_pipelines.runners.kubeflow import pods

    pods.make(store, run_id, "train", item, gpu_count)


def score(store: str, run_id: str, item: str) -> None:
    from sed_pipelines.runners.kubeflow import pods

    pods.make(store, run_id, "score", item)


def report(
    store: str, run_id: str,
    tables: Output[Markdown], page: Output[HTML], files: Output[Artifact], scores: Output[Metrics],
) -> None:  # fmt: skip
    from sed_pipelines.runners.kubeflow import pods

    for name, value in pods.report(store, run_id, tables.path, page.path, files.path).items():
        scores.log_metric(name, value)


@dataclass(frozen=True)
class _Tasks:
    """Makes tasks with what they all need."""

    deployment: Deployment
    image: str
    store: str

    def add(self, function: Callable[..., Any], *after: dsl.PipelineTask, **arguments: Any) -> dsl.PipelineTask:
        component = dsl.component(function, base_image=self.deployment.image, install_kfp_package=False)
        task = component(store=self.store, run_id=dsl.PIPELINE_JOB_ID_PLACEHOLDER, **arguments)
        # KFP's cache sees neither the data nor the image's content. The store is the cache.
        task.set_container_image(self.image).set_caching_options(False)
        # A namespace with a quota refuses pods without these, and the steps size their threads by the limit.
        task.set_cpu_request("1").set_cpu_limit("4")
        if function is not train:
            task.set_memory_request("1Gi").set_memory_limit("8Gi")
        if after:
            task.after(*after)
        if function not in (plan, report):
            task.set_retry(2, backoff_duration="30s")
        for keys, optional in ((REQUIRED_SECRET_KEYS, False), (OPTIONAL_SECRET_KEYS, True)):
            kubernetes.use_secret_as_env(task, self.deployment.secret, {key: key for key in keys}, optional)
        if self.deployment.volume:
            kubernetes.mount_pvc(task, self.deployment.volume, VOLUME_PATH)
        return task

    def each(self, listing: dsl.PipelineTask) -> dsl.ParallelFor:
        return dsl.ParallelFor(listing.output, parallelism=self.deployment.parallelism)


def build_pipeline(deployment: Deployment) -> Any:
    @dsl.pipeline(name="sedlab-ablation", description="Train and score every arm and seed of a sedlab study.")  # type: ignore[untyped-decorator]
    def ablation(
        study: str = "demo",
        data: str = "",
        seeds: int = 0,
        only: str = "",
        overrides: str = "",
        store: str = deployment.store,
        image: str = deployment.image,
        # A string, since as a number it silently gives a pod no GPU.
        gpu_count: str = "0",
        memory: str = "8Gi",
        node_selector: dict[str, str] = {},  # noqa: B006
        tolerations: list[dict[str, str]] = [],  # noqa: B006
    ) -> None:
        tasks = _Tasks(deployment, image, store)
        # Tasks wait for the success of those before them, so the report is an exit task.
        with dsl.ExitHandler(tasks.add(report), name="study"):
            form = {"study": study, "data": data, "seeds": seeds, "only": only, "overrides": overrides}
            previous = tasks.add(plan, gpu_count=gpu_count, **form)
            for step in (download, extract):
                with tasks.each(tasks.add(list_pending, previous, stage=step.__name__)) as item:
                    previous = tasks.add(step, item=item)
            # Both lists are made before any training can fail, which would stop the tasks not yet begun.
            trained = tasks.add(list_pending, previous, stage="score")
            untrained = tasks.add(list_pending, trained, stage="train")
            with tasks.each(trained) as item:
                tasks.add(score, item=item)
            with tasks.each(untrained) as item:
                training = tasks.add(train, item=item, gpu_count=gpu_count, memory=memory)
                training.set_accelerator_type("nvidia.com/gpu").set_accelerator_limit(gpu_count)
                training.set_memory_request(memory).set_memory_limit(memory)
                kubernetes.add_node_selector_json(training, node_selector)
                kubernetes.add_toleration_json(training, tolerations)
                kubernetes.empty_dir_mount(training, "shared-memory", "/dev/shm", medium="Memory")
                tasks.add(score, training, item=item)

    return ablation


def compile_pipeline(deployment: Deployment, path: Path) -> None:
    kfp.compiler.Compiler().compile(build_pipeline(deployment), str(path))


def is_compiled(path: Path) -> bool:
    """Whether `compile_pipeline` wrote the file."""
    return path.is_file() and path.read_bytes().startswith(b"# PIPELINE DEFINITION\n# Name: sedlab-ablation\n")


def start_run(
    path: Path, arguments: dict[str, Any], name: str, host: str, namespace: str | None, token: str | None
) -> str:
    """Returns the run's id."""
    host = host.rstrip("/")
    if not host.startswith(("http://", "https://")) or without_credentials(host) != host:
        raise InputError("--host must start with http:// or https://, and hold no password.")
    try:
        # The client's own check retries a refusal for half a minute, with a traceback each time.
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        health = urllib3.request("GET", f"{host}/apis/v2beta1/healthz", headers=headers, timeout=10, retries=False)
        if health.status != 200:
            raise kfp_server_api.ApiException(health.status, health.reason)
        # The client prints links and warns of old servers; the caller says what matters.
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            client = kfp.Client(host, existing_token=token, **({"namespace": namespace} if namespace else {}))
            options = {"experiment_name": "sedlab", "namespace": namespace, "enable_caching": False}
            return str(client.create_run_from_pipeline_package(str(path), arguments, run_name=name, **options).run_id)
    except kfp_server_api.ApiException as error:
        if error.status in (302, 401, 403):
            raise InputError(f"{host} refused the run ({error.status}). Check the token and --namespace.") from None
        answer = " ".join(str(error.body or error.reason).split())[:300]
        raise JobError(f"{host} answered {error.status}: {answer}") from None
    except (urllib3.exceptions.HTTPError, TimeoutError):
        raise InputError(f"there is no Kubeflow Pipelines API at {host}. Check --host.") from None
