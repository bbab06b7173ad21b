"""compose.yaml and the image on a real Docker engine."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from sed_pipelines.runners.kubeflow.deployment import Deployment
from support.engine import BASE, SERVICES, docker_engine, make_stand_in_images
from support.pipeline_runs import run_pipeline
from support.servers import program
from support.shared import ROOT
from support.studies import TINY_STUDY, records

pytestmark = pytest.mark.stack
IMAGES = {"SEDLAB_BASE_IMAGE": BASE, "SEDLAB_S3_IMAGE": SERVICES, "SEDLAB_POSTGRES_IMAGE": SERVICES}
OWNER = 1234
LIST_RUNS = """
import json, mlflow
runs = mlflow.search_runs(experiment_names=["demo"], output_format="list")
pages = [run for run in runs if "report.html" in str(mlflow.MlflowClient().list_artifacts(run.info.run_id))]
print(json.dumps([{run.info.run_id: run.info.status for run in runs}, len(pages)]))
"""


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    # A socket's path must be short.
    with docker_engine(Path(tempfile.mkdtemp(prefix="docker"))) as started:
        make_stand_in_images(started, tmp_path_factory.mktemp("images"))
        yield started


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy that belongs to an ordinary user."""
    folder = tmp_path_factory.mktemp("compose") / "checkout"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".[!d]*", "sedlab-*", "__pycache__"))
    (folder / "tiny.yaml").write_text(TINY_STUDY)
    os.chown(folder, OWNER, OWNER)
    return folder


@pytest.fixture(scope="module")
def compose(engine, checkout):
    def run(*arguments, **variables):
        files = "-f", "compose.yaml", "-f", "compose.cpu.yaml"
        return engine.run("docker", "compose", *files, *arguments, cwd=checkout, env=IMAGES | variables).stdout

    yield run
    run("down", "--volumes")


@pytest.fixture(scope="module")
def first_up(compose):
    return compose("up", "--exit-code-from", "runner", SEDLAB_COMMIT="abc123")


def test_up_builds_and_runs_the_demo_and_nothing_is_lost_by_down(engine, compose, checkout, first_up):
    out = checkout / "sedlab-report"
    assert "ESA-Net" in (out / "report.html").read_text()
    assert {path.stat().st_uid for path in (out, *out.iterdir())} == {OWNER}
    results, rows = records(out / "results.csv"), records(out / "runs.csv")
    assert min(float(row["value"]) for row in results if row["metric"] == "psds1" and not row["class"]) > 0.2
    assert "MLflow: http://127.0.0.1:5000/#/experiments/" in first_up
    assert "sedlab-local" not in first_up, "a password is in the log"

    compose("down")
    shutil.rmtree(out)
    compose("up", "--detach")
    assert engine.run("docker", "wait", "sedlab-runner-1").stdout.strip() == "0"
    log = compose("logs", "runner")
    assert (log.count(": cached"), log.count("done in")) == (4, 0)
    assert (records(out / "results.csv"), records(out / "runs.csv")) == (results, rows)
    # From the engine's host, through the published port.
    query = engine.run(
        *engine.enter, sys.executable, "-c", LIST_RUNS, env={"MLFLOW_TRACKING_URI": "http://127.0.0.1:5000"}
    )
    statuses, pages = json.loads(query.stdout)
    assert (list(statuses.values()), pages) == (["FINISHED"] * 8, 1)
    assert {row["mlflow_run_id"] for row in rows} <= statuses.keys()


def test_study_data_and_output_come_from_variables(compose, first_up, corpus, tmp_path):
    os.chown(corpus, OWNER, OWNER)
    variables = {"SEDLAB_STUDY": "tiny.yaml", "SEDLAB_DATA": str(corpus), "SEDLAB_OUT": str(tmp_path / "my out")}
    compose("up", "--exit-code-from", "runner", **variables, SEDLAB_OPTIONS="--only crnn")
    assert [(row["dataset"], row["arm"]) for row in records(tmp_path / "my out/runs.csv")] == [("data", "crnn")]


def test_a_users_code_needs_no_new_image(compose, checkout, first_up, corpus, tmp_path):
    os.chown(corpus, OWNER, OWNER)
    variables = {"SEDLAB_STUDY": "examples/tcn.yaml", "SEDLAB_DATA": str(corpus), "SEDLAB_OUT": str(tmp_path / "out")}
    options = "--only tcn+focal+tilt --seeds 1 --set train.steps=5"
    compose("up", "--no-build", "--exit-code-from", "runner", **variables, SEDLAB_OPTIONS=options)
    assert [row["arm"] for row in records(tmp_path / "out/runs.csv")] == ["tcn+focal+tilt"]


def test_the_image_is_not_root_knows_its_commit_and_has_the_toolkits(engine, first_up):
    code = "import os, sed_eval, psds_eval, sed_scores_eval, sed_components.provenance as p\n"
    code += "print(os.getuid(), p.software()['commit'])"
    assert engine.run("docker", "run", "--rm", Deployment.image, "python", "-c", code).stdout.split() == [
        "10001",
        "abc123",
    ]


def test_the_pipeline_runs_in_the_real_image(engine, compose, first_up, tmp_path):
    compose("up", "--detach", "--wait", "s3", "mlflow")
    runner = json.loads(compose("config", "--format", "json"))["services"]["runner"]["environment"]
    secret = {name: value for name, value in runner.items() if name.startswith(("AWS_", "MLFLOW_"))}
    study = "name: contained\ndatasets: {g: {generate: {strong: 8, weak: 16, unlabelled: 4, validation: 9, test: 9}}}"
    form = {"study": study + TINY_STUDY, "only": "crnn", "store": "s3://sedlab/kfp"}
    # A cluster fills in the form's image. kfp.local does not.
    compiled, placeholder = (
        (ROOT / "pipelines/ablation.yaml").read_text(),
        "{{$.inputs.parameters[''pipelinechannel--image'']}}",
    )
    (pipeline := tmp_path / "ablation.yaml").write_text(compiled.replace(placeholder, Deployment.image))
    docker = {"network": "sedlab_default", "environment": secret}
    umask = os.umask(0)  # the image's user writes to the folders that kfp.local makes
    try:
        _, report = run_pipeline(tmp_path / "kfp", form, env=engine.environment, docker=docker, pipeline=pipeline)
    finally:
        os.umask(umask)
    (row,) = records(report / "files/runs.csv")
    assert row["mlflow_run_id"]
    assert (report / "page").stat().st_uid == 10001


@pytest.mark.parametrize(("files", "gpus"), [(["compose.yaml"], 1), (["compose.yaml", "compose.cpu.yaml"], 0)])
def test_one_gpu_unless_overridden_and_ports_only_on_the_loopback(files, gpus):
    command = [program("docker-compose"), *(f"--file={name}" for name in files), "config", "--format", "json"]
    services = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)["services"]
    devices = services["runner"].get("deploy", {}).get("resources", {}).get("reservations", {}).get("devices", [])
    assert (sum(device["count"] for device in devices), services["runner"]["environment"]["SEDLAB_GPUS"]) == (
        gpus,
        str(gpus),
    )
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"] * 2
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["runner"]
