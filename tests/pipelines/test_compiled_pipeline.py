"""The compiled file, against each way in which a KFP pipeline is known to go wrong without a word."""

import json
import re

import pytest
import yaml

from support.shared import ROOT
from support.studies import sedlab

COMPILED = ROOT / "pipelines/ablation.yaml"
SPEC, PLATFORM = yaml.safe_load_all(COMPILED.read_text())
DAGS = {"root": SPEC["root"]} | {
    name: component for name, component in SPEC["components"].items() if "dag" in component
}
FORM = SPEC["root"]["inputDefinitions"]["parameters"]
TASKS = {name: task for dag in DAGS.values() for name, task in dag["dag"]["tasks"].items()}
LOOPS = {name: task for name, task in TASKS.items() if "parameterIterator" in task}
CONTAINERS = {
    name.removeprefix("exec-"): each["container"] for name, each in SPEC["deploymentSpec"]["executors"].items()
}
PODS = {
    name.removeprefix("exec-"): pod
    for name, pod in PLATFORM["platforms"]["kubernetes"]["deploymentSpec"]["executors"].items()
}


def steps_in(loop):
    return DAGS[loop["componentRef"]["name"]]["dag"]["tasks"]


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


def test_each_step_is_a_container_and_the_grid_expands_at_run_time():
    assert {"download", "extract", "train", "score", "report"} <= CONTAINERS.keys()
    assert sorted(sorted(re.sub(r"-\d", "", name) for name in steps_in(loop)) for loop in LOOPS.values()) == [
        ["download"],
        ["extract"],
        ["score"],
        ["score", "train"],
    ]
    for container in CONTAINERS.values():
        assert container["image"] == "{{$.inputs.parameters['pipelinechannel--image']}}"
        assert "pip install" not in " ".join(container["command"])


def test_the_gpu_count_is_a_string_and_only_training_asks_for_one():
    assert FORM["gpu_count"]["parameterType"] == "STRING"
    asking = {
        name: each["resources"]["accelerator"]
        for name, each in CONTAINERS.items()
        if "accelerator" in each.get("resources", {})
    }
    count = "{{$.inputs.parameters['pipelinechannel--gpu_count']}}"
    assert list(asking) == ["train"]
    assert (asking["train"]["resourceCount"], asking["train"]["resourceType"]) == (count, "nvidia.com/gpu")
    assert [name for name, pod in PODS.items() if "nodeSelector" in pod or "tolerations" in pod] == ["train"]


def test_no_reference_to_a_parameter_dangles():
    for dag in DAGS.values():
        declared = dag["inputDefinitions"]["parameters"].keys()
        for name, task in dag["dag"]["tasks"].items():
            assert set(re.findall(r'"componentInputParameter": "([^"]+)"', json.dumps(task))) <= declared, name
            given = task["inputs"]["parameters"].keys()
            container = {key: value for key, value in CONTAINERS.get(name, {}).items() if key != "command"}
            assert set(re.findall(r"inputs\.parameters\['([^']+)'\]", json.dumps([container, task]))) <= given, name
            for parameter in re.findall(r'"componentInputParameter": "([^"]+)"', json.dumps(PODS.get(name, {}))):
                assert {parameter, f"pipelinechannel--{parameter}"} & declared, (name, parameter)


def test_loops_run_over_a_producers_only_output_of_strings_and_use_their_item():
    assert "parameterExpressionSelector" not in COMPILED.read_text()
    for loop in LOOPS.values():
        items = loop["inputs"]["parameters"][loop["parameterIterator"]["items"]["inputParameter"]][
            "taskOutputParameter"
        ]
        outputs = SPEC["components"][f"comp-{items['producerTask']}"]["outputDefinitions"]
        assert outputs == {"parameters": {"Output": {"parameterType": "LIST"}}}
        assert "-> List[str]" in CONTAINERS[items["producerTask"]]["command"][-1]
        for task in steps_in(loop).values():
            assert task["inputs"]["parameters"]["item"] == {
                "componentInputParameter": loop["parameterIterator"]["itemInput"]
            }
    assert not any("outputs" in dag["dag"] for dag in DAGS.values()), "nothing is Collected"


def test_parallelism_is_fixed_and_components_have_plain_annotations():
    assert [loop["iteratorPolicy"]["parallelismLimit"] for loop in LOOPS.values()] == [8] * 4
    assert not re.search(r"Literal|__future__", COMPILED.read_text())


def test_kfps_cache_is_off():
    assert [name for name in CONTAINERS if TASKS[name]["cachingOptions"].get("enableCache")] == []


def test_tasks_in_loops_are_retried():
    assert {task["retryPolicy"]["maxRetryCount"] for loop in LOOPS.values() for task in steps_in(loop).values()} == {2}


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
    assert (FORM["study"]["defaultValue"], FORM["gpu_count"]["defaultValue"]) == ("demo", "0")


def test_no_code_lets_mlflow_choose_the_run():
    """Kubeflow's MLflow plug-in sets MLFLOW_RUN_ID, which only the fluent API would pick up."""
    sources = [COMPILED, *(ROOT / "components").rglob("*.py")]
    assert [path for path in sources if re.search(r"^import mlflow|start_run\(", path.read_text(), re.MULTILINE)] == []


def test_the_user_is_numeric_and_training_has_shared_memory():
    assert re.findall(r"^USER (.+)", (ROOT / "docker/Dockerfile").read_text(), re.MULTILINE) == ["10001:10001"]
    assert [(mount["mountPath"], mount["medium"]) for mount in PODS["train"]["emptyDirMounts"]] == [
        ("/dev/shm", "Memory")
    ]


@pytest.mark.parametrize("name", CONTAINERS)
def test_credentials_come_only_from_the_secret(name):
    assert "env" not in CONTAINERS[name]
    required = [
        pair["envVar"]
        for secret in PODS[name]["secretAsEnv"]
        if not secret.get("optional")
        for pair in secret["keyToEnv"]
    ]
    assert required == ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]


@pytest.mark.parametrize("name", CONTAINERS)
def test_every_pod_fits_under_a_quota(name):
    wanted = {f"resource{kind}{bound}" for kind in ("Cpu", "Memory") for bound in ("Request", "Limit")}
    assert wanted <= CONTAINERS[name]["resources"].keys()
