"""The pipeline. Its stages only say what kind of pod a job gets; which jobs a pod runs follows from the graph.

A component's body travels as text, so each imports what it calls. KFP reads the annotations at run time:
they must be `List`, and neither `Literal` nor postponed.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, List  # noqa: UP035

import kfp
from kfp import dsl, kubernetes
from kfp.dsl import HTML, Artifact, Markdown, Metrics, Output
from kfp.dsl.pipeline_context import Pipeline

from sed_pipelines.runners.kubeflow.batches import BATCHED_STAGES, STAGES, TRAINING_STAGES
from sed_pipelines.runners.kubeflow.deployment import SECRET_VARIABLES, VOLUME_PATH, Deployment

# Argo counts this from the first attempt's start, and kills a retried pod when it is over. KFP's default is an hour.
_RETRY_PERIOD = "8760h"


def plan(
    store: str, run_id: str, study: str, data: str, seeds: int, only: str, overrides: str, gpu_count: str,
    summary: Output[Markdown],
) -> None:  # fmt: skip
    from pathlib import Path

    from sed_pipelines.runners.kubeflow import pods

    Path(summary.path).write_text(pods.plan(store, run_id, study, data, seeds, only, overrides, gpu_count))


def choose_gpus(store: str, run_id: str, asked: str) -> str:
    from sed_pipelines.runners.kubeflow import pods

    return pods.gpus_of(store, run_id, asked)


def list_data(store: str, run_id: str) -> List[str]:  # noqa: UP006
    from sed_pipelines.runners.kubeflow import pods

    return pods.groups(store, run_id)


def is_pending(store: str, run_id: str, stage: str, group: str) -> str:
    from sed_pipelines.runners.kubeflow import pods

    return pods.is_pending(store, run_id, stage, group)


def list_pending(store: str, run_id: str, stage: str, group: str) -> List[str]:  # noqa: UP006
    from sed_pipelines.runners.kubeflow import pods

    return pods.pending(store, run_id, stage, group)


def work(store: str, run_id: str, stage: str, group: str, item: str) -> None:
    from sed_pipelines.runners.kubeflow import pods

    pods.make(store, run_id, stage, group, item)


def train(store: str, run_id: str, stage: str, group: str, item: str, gpu_count: str, memory: str) -> None:
    # Inside a loop, a parameter reaches the pod's resources only if it is an argument too.
    from sed_pipelines.runners.kubeflow import pods

    pods.make(store, run_id, stage, group, item, gpu_count)


def tables_so_far(
    store: str, run_id: str, tables: Output[Markdown], page: Output[HTML], files: Output[Artifact]
) -> None:
    from sed_pipelines.runners.kubeflow import pods

    pods.tables_so_far(store, run_id, tables.path, page.path, files.path)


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
    stage: str = ""

    def add(self, function: Callable[..., Any], *after: dsl.PipelineTask, **arguments: Any) -> dsl.PipelineTask:
        component = dsl.component(function, base_image=self.deployment.image, install_kfp_package=False)
        if self.stage:
            component.component_spec.name = (
                self.stage if function in (work, train, tables_so_far) else f"{component.name}-{self.stage}"
            )
        task = component(store=self.store, run_id=dsl.PIPELINE_JOB_ID_PLACEHOLDER, **arguments)
        # KFP's cache sees neither the data nor the image's content. The store is the cache.
        task.set_container_image(self.image).set_caching_options(False)
        # A namespace with a quota refuses pods without these, and the steps size their threads by the limit.
        task.set_cpu_request("1").set_cpu_limit("4")
        if function is not train:
            task.set_memory_request("1Gi").set_memory_limit("8Gi")
        if after:
            task.after(*after)
        # Stock KFP repeats only a pod that has vanished.
        task.set_retry(10, backoff_duration="30s", backoff_factor=1.0, backoff_max_duration=_RETRY_PERIOD)
        kubernetes.use_secret_as_env(task, self.deployment.secret, SECRET_VARIABLES, optional=True)
        if self.deployment.volume:
            kubernetes.mount_pvc(task, self.deployment.volume, VOLUME_PATH)
        return task

    def each(self, listing: dsl.PipelineTask) -> dsl.ParallelFor:
        return dsl.ParallelFor(listing.output, parallelism=self.deployment.parallelism)


def _from_stage_on(deployment: Deployment, stage: str, *later: str) -> Any:
    """A task waits for the success of those before it, unless it is an exit task. So each stage is the last one's."""
    rest = _from_stage_on(deployment, *later) if later else None

    @dsl.pipeline(name=f"from-{stage}")  # type: ignore[untyped-decorator]
    def stages(
        store: str, image: str, group: str, gpu_count: str, memory: str,
        node_selector: dict[str, str], tolerations: list[dict[str, str]],
    ) -> None:  # fmt: skip
        # The SDK mixes up the parts of nested pipelines that have the same name, so each stage numbers its own apart.
        for _ in range(10 * (1 + STAGES.index(stage))):
            Pipeline.get_default_pipeline().get_next_group_id()
        tasks, pod = _Tasks(deployment, image, store, stage), {"gpu_count": gpu_count, "memory": memory}
        placing = {"node_selector": node_selector, "tolerations": tolerations}
        following = rest and rest(store=store, image=image, group=group, **pod, **placing).set_caching_options(False)
        with dsl.ExitHandler(following, name=stage) if following else nullcontext():
            own = {"stage": stage, "group": group}
            if stage == "tables":
                tasks.add(tables_so_far)
            elif stage not in BATCHED_STAGES:
                tasks.add(work, item="", **own)
            elif stage not in TRAINING_STAGES:
                with tasks.each(tasks.add(list_pending, **own)) as item:
                    tasks.add(work, item=item, **own)
            else:
                # A GPU is asked for only where there is work for it.
                is_needed = tasks.add(is_pending, **own).output == "yes"
                with dsl.If(is_needed, name="pending"), tasks.each(tasks.add(list_pending, **own)) as item:
                    training = tasks.add(train, item=item, **own, **pod)
                    training.set_accelerator_type("nvidia.com/gpu").set_accelerator_limit(gpu_count)
                    training.set_memory_request(memory).set_memory_limit(memory)
                    kubernetes.add_node_selector_json(training, node_selector)
                    kubernetes.add_toleration_json(training, tolerations)
                    kubernetes.empty_dir_mount(training, "shared-memory", "/dev/shm", medium="Memory")

    return stages


def build_pipeline(deployment: Deployment) -> Any:
    stages = _from_stage_on(deployment, *STAGES)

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
        gpu_count: str = "auto",
        memory: str = "8Gi",
        node_selector: dict[str, str] = {},  # noqa: B006
        tolerations: list[dict[str, str]] = [],  # noqa: B006
    ) -> None:
        tasks = _Tasks(deployment, image, store)
        with dsl.ExitHandler(tasks.add(report), name="study"):
            form = {"study": study, "data": data, "seeds": seeds, "only": only, "overrides": overrides}
            planning = tasks.add(plan, gpu_count=gpu_count, **form)
            with tasks.each(tasks.add(list_data, planning)) as group:
                # Inside the loop, since kfp.local takes any output that enters one for its item.
                pod = {"gpu_count": tasks.add(choose_gpus, asked=gpu_count).output, "memory": memory}
                placing = {"node_selector": node_selector, "tolerations": tolerations}
                stages(store=store, image=image, group=group, **pod, **placing).set_caching_options(False)

    return ablation


def compile_pipeline(deployment: Deployment, path: Path) -> None:
    kfp.compiler.Compiler().compile(build_pipeline(deployment), str(path))


def is_compiled(path: Path) -> bool:
    """Whether `compile_pipeline` wrote the file."""
    return path.is_file() and path.read_bytes().startswith(b"# PIPELINE DEFINITION\n# Name: sedlab-ablation\n")
