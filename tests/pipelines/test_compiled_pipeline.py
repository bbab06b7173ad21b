"""The compiled file, against each way in which a KFP pipeline is known to go wrong without a word."""

import json
import re
import subprocess
import sys

import pytest
import yaml

from sed_pipelines.runners.kubeflow.batches import STAGES, TRAINING_STAGES, Batching, shared_out
from sed_pipelines.study.planner import Request, plan_study
from support.shared import ROOT
from support.studies import sedlab

COMPILED = ROOT / "pipelines/ablation.yaml"
SPEC, PLATFORM = yaml.safe_load_all(COMPILED.read_text())
DAGS = {"root": SPEC["root"]} | {
    name: component for name, component in SPEC["components"].items() if "dag" in component
}
FORM = SPEC["root"]["inputDefinitions"]["parameters"]
# By component, since the stages' tasks share names.
TASKS = {task["componentRef"]["name"]: task for dag in DAGS.values() for task in dag["dag"]["tasks"].values()}
LOOPS = {name: task for name, task in TASKS.items() if "parameterIterator" in task}
EXECUTORS = {name: each["executorLabel"] for name, each in SPEC["components"].items() if "executorLabel" in each}
CONTAINERS = {name: SPEC["deploymentSpec"]["executors"][label]["container"] for name, label in EXECUTORS.items()}
PODS = {
    name: PLATFORM["platforms"]["kubernetes"]["deploymentSpec"]["executors"][label] for name, label in EXECUTORS.items()
}
TRAININGS = [name for name, container in CONTAINERS.items() if container["args"][-1] == "train"]


def tasks_in(name):
    return DAGS[name]["dag"]["tasks"]


def stage_of(name):
    return TASKS[name]["inputs"]["parameters"].get("stage", {}).get("runtimeValue", {}).get("constant")


def pods_of(name, items):
    """As KFP's backend makes them: a driver for each DAG and each loop's item, and a driver and an executor a task."""
    if name in CONTAINERS:
        return 2
    inner = [task["componentRef"]["name"] for task in tasks_in(name).values()]
    if name not in LOOPS:
        return 1 + sum(pods_of(each, items) for each in inner)
    if len(inner) == 1:
        return 1 + items(stage_of(inner[0])) * (1 + pods_of(inner[0], items))
    return 1 + sum(1 + sum(pods_of(each, of_group) for each in inner) for of_group in items)


def test_the_file_is_not_stale(tmp_path):
    sedlab("compile", cwd=tmp_path)
    fresh, kept = (re.sub(r"sdkVersion: .*", "", path.read_text()) for path in (tmp_path / "ablation.yaml", COMPILED))
    assert fresh == kept, "run: sedlab compile --out pipelines/ablation.yaml"


def test_compile_takes_the_clusters_own_names(tmp_path):
    sedlab(
        "compile", "--image", "mine/sedlab:1", "--secret", "keys", "--volume", "audio", "--parallelism", 3, cwd=tmp_path
    )
    spec, platform = yaml.safe_load_all((tmp_path / "ablation.yaml").read_text())
    assert spec["root"]["inputDefinitions"]["parameters"]["image"]["defaultValue"] == "mine/sedlab:1"
    assert set(re.findall(r'"parallelismLimit": (\d+)', json.dumps(spec))) == {"3"}
    for pod in platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"].values():
        assert {secret["secretName"] for secret in pod["secretAsEnv"]} == {"keys"}
        assert [(mount["constant"], mount["mountPath"]) for mount in pod["pvcMount"]] == [("audio", "/data")]


def test_each_task_has_a_container_of_its_own_that_runs_its_function():
    """The SDK renames the parts of nested pipelines."""
    named = [(name, task) for dag in DAGS.values() for name, task in dag["dag"]["tasks"].items()]
    assert len(named) == len(TASKS)
    assert len(set(EXECUTORS.values())) == len(EXECUTORS)
    for name, task in named:
        if container := CONTAINERS.get(task["componentRef"]["name"]):
            assert (task["componentRef"]["name"], stage_of(f"comp-{name}") or name) == (
                f"comp-{name}",
                name.split("pending-")[-1],
            )
            assert name in STAGES or name.startswith(container["args"][-1].replace("_", "-"))
            assert container["image"] == "{{$.inputs.parameters['pipelinechannel--image']}}"
            assert "pip install" not in " ".join(container["command"])


def test_each_stage_is_the_exit_task_of_the_one_before():
    name = "comp-from-download"
    for stage in STAGES[1:]:
        following = tasks_in(name)[f"from-{stage}"]
        assert following["triggerPolicy"] == {"strategy": "ALL_UPSTREAM_TASKS_COMPLETED"}
        # The backend hangs an exit task on the task before it, but not on a loop.
        (before,) = following["dependentTasks"]
        assert tasks_in(name)[before]["componentRef"]["name"] not in LOOPS
        name = following["componentRef"]["name"]


def many_cells(datasets):
    arm = {"extends": "demo/crnn", "sweep": {"train.steps": list(range(1, 11))}}
    sources = {f"d{number}": {"path": "s3://b/c"} for number in range(datasets)}
    return json.dumps({"seeds": 1000 // datasets, "datasets": sources, "arms": {"a": arm}})


@pytest.mark.parametrize("study", ["demo", "fpsl", "esa-net", *map(many_cells, (1, 2, 50))], ids=range(6))
def test_no_study_outgrows_argos_limit(study):
    batching = Batching(planned := plan_study(Request(study)))

    def batches(group):
        trainings = [cells for cells in planned.trainings() if cells[0].dataset in group]
        return lambda stage: len(
            shared_out(range(10**4) if stage == "extract" else trainings, batching.most_batches(stage))
        )

    pods = pods_of("root", list(map(batches, batching.groups)))
    assert pods == batching.most_pods <= 400
    assert min(map(batching.most_batches, STAGES)) > 0
    # A pod adds about 1 kB of state. The compiled pipeline is in the workflow too.
    assert 1000 * pods + len(json.dumps([SPEC, PLATFORM], separators=",:")) < 500_000


def test_the_gpu_count_is_a_string_and_only_training_asks_for_one():
    assert FORM["gpu_count"]["parameterType"] == "STRING"
    asking = {
        name: each["resources"]["accelerator"]
        for name, each in CONTAINERS.items()
        if "accelerator" in each["resources"]
    }
    assert sorted(map(stage_of, asking)) == sorted(map(stage_of, TRAININGS)) == list(TRAINING_STAGES)
    count = "{{$.inputs.parameters['pipelinechannel--gpu_count']}}"
    assert {(each["resourceCount"], each["resourceType"]) for each in asking.values()} == {(count, "nvidia.com/gpu")}
    assert [name for name, pod in PODS.items() if "nodeSelector" in pod or "tolerations" in pod] == TRAININGS


def test_no_reference_to_a_parameter_dangles():
    for dag in DAGS.values():
        declared = dag["inputDefinitions"]["parameters"].keys()
        for task in dag["dag"]["tasks"].values():
            name = task["componentRef"]["name"]
            assert set(re.findall(r'"componentInputParameter": "([^"]+)"', json.dumps(task))) <= declared, name
            given = task["inputs"]["parameters"].keys()
            container = {key: value for key, value in CONTAINERS.get(name, {}).items() if key != "command"}
            assert set(re.findall(r"inputs\.parameters\['([^']+)'\]", json.dumps([container, task]))) <= given, name
            for parameter in re.findall(r'"componentInputParameter": "([^"]+)"', json.dumps(PODS.get(name, {}))):
                assert {parameter, f"pipelinechannel--{parameter}"} & declared, (name, parameter)


def test_loops_run_over_a_producers_only_output_of_strings_and_use_their_item():
    assert "parameterExpressionSelector" not in COMPILED.read_text()
    for dag in DAGS.values():
        for loop in (task for task in dag["dag"]["tasks"].values() if "parameterIterator" in task):
            items = loop["inputs"]["parameters"][loop["parameterIterator"]["items"]["inputParameter"]]
            producer = dag["dag"]["tasks"][items["taskOutputParameter"]["producerTask"]]["componentRef"]["name"]
            assert SPEC["components"][producer]["outputDefinitions"] == {
                "parameters": {"Output": {"parameterType": "LIST"}}
            }
            assert "-> List[str]" in CONTAINERS[producer]["command"][-1]
            assert loop["parameterIterator"]["itemInput"] in json.dumps(tasks_in(loop["componentRef"]["name"]))
    assert not any("outputs" in dag["dag"] for dag in DAGS.values()), "nothing is Collected"


def test_parallelism_is_fixed_and_components_have_plain_annotations():
    assert {loop["iteratorPolicy"]["parallelismLimit"] for loop in LOOPS.values()} == {8}
    assert not re.search(r"Literal|__future__", COMPILED.read_text())


def test_kfps_cache_is_off():
    assert [name for name, task in TASKS.items() if task.get("cachingOptions", {}).get("enableCache")] == []


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_vanished_pod_is_retried_however_long_it_ran(name):
    policy = TASKS[name]["retryPolicy"]
    assert (policy["maxRetryCount"], policy["backoffMaxDuration"]) == (10, f"{365 * 24 * 3600}s")


def test_the_report_is_an_exit_task_that_needs_only_the_store():
    report = SPEC["root"]["dag"]["tasks"]["report"]
    assert report["triggerPolicy"] == {"strategy": "ALL_UPSTREAM_TASKS_COMPLETED"}
    assert "taskOutput" not in json.dumps(report)
    artifacts = SPEC["components"]["comp-report"]["outputDefinitions"]["artifacts"].values()
    assert {"system.HTML", "system.Markdown", "system.Metrics"} <= {
        each["artifactType"]["schemaTitle"] for each in artifacts
    }


def test_the_plan_stays_in_the_store_under_the_runs_id():
    assert "parameters" not in SPEC["components"]["comp-plan"]["outputDefinitions"]
    for name in CONTAINERS:
        assert TASKS[name]["inputs"]["parameters"]["run_id"] == {
            "runtimeValue": {"constant": "{{$.pipeline_job_uuid}}"}
        }


def test_the_form_is_short_and_its_defaults_run_the_demo_anywhere():
    names = "data gpu_count image memory node_selector only overrides seeds store study tolerations"
    assert sorted(FORM) == names.split()
    assert all("defaultValue" in parameter for parameter in FORM.values())
    assert (FORM["study"]["defaultValue"], FORM["gpu_count"]["defaultValue"]) == ("demo", "auto")


def test_no_code_lets_mlflow_choose_the_run():
    """Kubeflow's MLflow plug-in sets MLFLOW_RUN_ID, which only the fluent API would pick up."""
    sources = [COMPILED, *(ROOT / "components").rglob("*.py")]
    assert [path for path in sources if re.search(r"^import mlflow|start_run\(", path.read_text(), re.MULTILINE)] == []


def test_the_user_is_numeric_and_training_has_shared_memory():
    assert re.findall(r"^USER (.+)", (ROOT / "docker/Dockerfile").read_text(), re.MULTILINE) == ["10001:10001"]
    for name in TRAININGS:
        assert [(mount["mountPath"], mount["medium"]) for mount in PODS[name]["emptyDirMounts"]] == [
            ("/dev/shm", "Memory")
        ]


@pytest.mark.parametrize("name", CONTAINERS)
def test_credentials_come_only_from_the_secret(name):
    assert "env" not in CONTAINERS[name]
    (secret,) = PODS[name]["secretAsEnv"]
    variables = {pair["secretKey"]: pair["envVar"] for pair in secret["keyToEnv"]}
    assert secret["optional"], "workload identity has no keys"
    assert {"AWS_ACCESS_KEY_ID", "SEDLAB_CACHE"} <= variables.keys()
    assert [each for each in variables.values() if each.startswith("AWS_")] == [], "KFP's launcher would use them"


@pytest.mark.parametrize("name", CONTAINERS)
def test_every_pod_fits_under_a_quota(name):
    wanted = {f"resource{kind}{bound}" for kind in ("Cpu", "Memory") for bound in ("Request", "Limit")}
    assert wanted <= CONTAINERS[name]["resources"].keys()


@pytest.mark.long
def test_kfp_2_17_knows_every_field(tmp_path):
    packages = "kfp-pipeline-spec==2.17.0", "kfp-kubernetes==2.17.0"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path, *packages], check=True
    )
    script = """
import json, runpy, sys, types
from google.protobuf.json_format import ParseDict
spec, platform = json.load(sys.stdin)
messages = runpy.run_path("kfp/pipeline_spec/pipeline_spec_pb2.py")
for name in ("pipeline_spec_pb2", "kfp", "kfp.pipeline_spec"):  # so that the installed release is not imported
    sys.modules[name] = types.SimpleNamespace(pipeline_spec_pb2=None)
pod = runpy.run_path("kfp/kubernetes/kubernetes_executor_config_pb2.py")["KubernetesExecutorConfig"]
ParseDict(spec, messages["PipelineSpec"]())
ParseDict(spec["deploymentSpec"], messages["PipelineDeploymentConfig"]())
ParseDict(platform, messages["PlatformSpec"]())
for each in platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"].values():
    ParseDict(each, pod())
"""

    def parsed(text):
        return subprocess.run([sys.executable, "-c", script], input=text, cwd=tmp_path, capture_output=True, text=True)

    given = json.dumps([SPEC, PLATFORM])
    assert parsed(given).stderr == ""
    assert 'no field named "policy"' in parsed(given.replace('"maxRetryCount"', '"policy": 1, "maxRetryCount"')).stderr
