"""The compiled pipeline itself, through kfp.local, against real S3 and MLflow on PostgreSQL."""

import os
import random
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from mlflow import MlflowClient

from sed_components.s3 import S3Folder
from sed_pipelines.commands.submit import Cluster, form_of
from sed_pipelines.runners.kubeflow.deployment import Deployment
from sed_pipelines.study.planner import Request
from support.pipeline_runs import run_pipeline
from support.servers import ACCESS_KEY, SECRET_KEY
from support.shared import ROOT, shared
from support.studies import TINY_STUDY, records, sedlab

pytestmark = pytest.mark.stack


def done(log, step):
    return sorted(set(re.findall(rf"{step} (.+): done in", log)))


def runs_of(uri, experiment):
    client = MlflowClient(uri)
    return client, client.search_runs([client.get_experiment_by_name(experiment).experiment_id])


def test_quick_on_household_gives_the_numbers_of_a_local_run(prefix, mlflow_uri, tmp_path):
    data = tmp_path / "household"
    subprocess.run([sys.executable, shared("tools/mix_household.py"), data, "--scale", "0.1"], check=True)
    S3Folder.at(prefix).upload({str(path.relative_to(tmp_path)): path for path in data.rglob("*") if path.is_file()})
    form = {
        "study": "quick",
        "data": f"{prefix}/household",
        "seeds": 1,
        "overrides": "train.steps=60",
        "store": f"{prefix}/store",
    }
    with_password = mlflow_uri.replace("://", "://someone:hunter2@")
    # Kubeflow's own MLflow plug-in sets MLFLOW_RUN_ID.
    env = {
        "MLFLOW_TRACKING_URI": with_password,
        "SEDLAB_KFP_URL": "https://kubeflow.example/pipeline",
        "MLFLOW_RUN_ID": "0" * 32,
    }
    log, report = run_pipeline(tmp_path / "kfp", form, env=env)
    assert [len(done(log, step)) for step in ("ingest", "train", "evaluate")] == [1, 4, 4]

    sedlab("run", "quick", "--data", data, "--seeds", 1, "--set", "train.steps=60", "--out", "out", cwd=tmp_path)
    results = records(report / "files/results.csv")
    assert results == records(tmp_path / "out/results.csv")
    assert max(float(row["value"]) for row in results if row["metric"] == "event_f1_macro" and not row["class"]) > 0.05
    assert (report / "page").read_text() == (tmp_path / "out/report.html").read_text()

    client, runs = runs_of(mlflow_uri, "quick")
    assert sorted(run.data.tags["sedlab.kind"] for run in runs) == ["arm"] * 4 + [
        "download",
        "extract",
        "extract",
        "study",
    ]
    assert {run.info.status for run in runs} == {"FINISHED"}
    for row in records(report / "files/runs.csv"):
        assert [point.step for point in client.get_metric_history(row["mlflow_run_id"], "loss")] == list(range(1, 61))
        assert client.get_run(row["mlflow_run_id"]).data.metrics["psds1"] >= 0
    (study,) = (run.data.tags for run in runs if run.data.tags["sedlab.kind"] == "study")
    assert study["sedlab.kfp_run"] == f"https://kubeflow.example/pipeline/#/runs/details/{study['sedlab.kfp_run_id']}"
    assert (report / "tables").read_text().startswith(f"[This study in MLflow]({mlflow_uri}/#/experiments/")

    store = S3Folder.at(f"{prefix}/store")
    stored = [store.read(name).decode() for name in store.etags() if name.endswith(".json")]
    artifacts = [path.read_text() for path in (tmp_path / "kfp").rglob("*") if path.is_file()]
    everything = "".join([*stored, *artifacts, *(str(run.data.to_dictionary()) for run in runs)])
    assert '"provenance"' in everything
    assert [secret for secret in (ACCESS_KEY, SECRET_KEY, "hunter2") if secret in everything] == []


def test_auto_runs_its_trials_once_and_gives_the_numbers_of_a_local_run(prefix, mlflow_uri, corpus, tmp_path):
    options = ["train.steps=10", "page.examples=0", "train.augment.pitch=null", "train.loss.foreground=null"]
    form = {"study": "auto", "data": f"a={corpus}", "seeds": 2, "overrides": " ".join(options), "store": prefix}
    log, report = run_pipeline(tmp_path / "kfp", form, env={"MLFLOW_TRACKING_URI": mlflow_uri})
    assert [len(done(log, step)) for step in ("fingerprint", "train", "evaluate")] == [1, 2 + 2, 2]
    sedlab("run", "auto", "--data", f"a={corpus}", "--seeds", 2, *(f"--set={each}" for each in options), cwd=tmp_path)
    for name in ("results.csv", "derived.yaml"):
        assert (report / "files" / name).read_text() == (tmp_path / "sedlab-out/auto" / name).read_text()
    runs = runs_of(mlflow_uri, "auto")[1]
    assert {run.info.status for run in runs} == {"FINISHED"}
    trials = [run.data.metrics for run in runs if run.data.tags["sedlab.kind"] == "trial"]
    assert [0 < metrics["validation/frame_map"] <= 1 for metrics in trials] == [True] * 2


def test_a_study_whose_trainings_are_pre_empted_finishes_in_one_submission(prefix, mlflow_uri, corpus, tmp_path):
    (tickets := tmp_path / "tickets").mkdir()
    for seconds in random.Random(0).sample(range(200), 3):
        (tickets / str(seconds / 200)).touch()
    spec, platform = yaml.safe_load_all((ROOT / "pipelines/ablation.yaml").read_text())
    for container in (each["container"] for each in spec["deploymentSpec"]["executors"].values()):
        if container["args"][-1] == "train":
            container["command"][:0] = ["python3", str(ROOT / "tests/support/preempting.py"), str(tickets)]
    (pipeline := tmp_path / "ablation.yaml").write_text(yaml.safe_dump_all([spec, platform]))
    study, options = f"name: pre-empted\n{TINY_STUDY}", ["train.steps=400", "train.batch.weak=4", "page.examples=0"]
    form = {"study": study, "data": f"a={corpus}", "overrides": " ".join(options), "store": prefix}
    # The keys come as the Secret gives them.
    env = {f"SEDLAB_{name}": value for name, value in os.environ.items() if name.startswith("AWS_")}
    env |= {"AWS_SECRET_ACCESS_KEY": "the launcher's", "MLFLOW_TRACKING_URI": mlflow_uri}
    log, report = run_pipeline(tmp_path / "kfp", form, succeeds=None, env=env, pipeline=pipeline)
    assert (log.count("the node is gone"), list(tickets.iterdir())) == (3, [])
    sedlab("run", study, "--data", f"a={corpus}", *(f"--set={each}" for each in options), "--out", "out", cwd=tmp_path)
    assert records(report / "files/results.csv") == records(tmp_path / "out/results.csv")
    assert {run.info.status for run in runs_of(mlflow_uri, "pre-empted")[1]} == {"FINISHED"}


def test_a_pre_empted_pod_leaves_its_run_killed_and_a_hung_one_ends(prefix, mlflow_uri, corpus, tmp_path):
    (tmp_path / "hanging.py").write_text("import time\ndef loss(step):\n    time.sleep(3600)")
    arms = "  hangs: {extends: crnn, train: {loss: {own: {kind: 'hanging:loss'}}}}\ncode: [hanging.py]\nname: killed"

    def pod(call, *launcher, **env):
        command = [*launcher, sys.executable, "-c", f"from sed_pipelines.runners.kubeflow.pods import *\n{call}"]
        env = os.environ | {"MLFLOW_TRACKING_URI": mlflow_uri} | env
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300)

    run = f"{prefix!r}, 'run'"
    start = f"plan({run}, {TINY_STUDY + arms!r}, {str(corpus)!r}, 0, 'crnn hangs', 'train.steps=99999', 'auto')\n"
    start += f"make({run}, 'prepare', '0', '')\nprint(gpus_of({run}, 'auto'), *pending({run}, 'train-1', '0'))"
    gpus, *batches = pod(start).stdout.split()
    assert (gpus, len(batches)) == ("0", 2)
    (tickets := tmp_path / "tickets").mkdir()
    (tickets / "2").touch()
    pod(f"make({run}, 'train-1', '0', '0')", sys.executable, ROOT / "tests/support/preempting.py", tickets)
    assert {run.info.run_name: run.info.status for run in runs_of(mlflow_uri, "killed")[1]}["crnn, seed 0"] == "KILLED"
    hung = pod(f"make({run}, 'train-1', '0', '1')", SEDLAB_STALL_SECONDS="6")
    assert (hung.returncode, hung.stderr.count("Timeout (0:00:06)")) == (1, 2)


def test_a_users_code_reaches_the_pods_through_the_store(prefix, corpus, tmp_path):
    study = shutil.copytree(ROOT / "examples", tmp_path / "examples") / "tcn.yaml"
    S3Folder.at(prefix).upload({str(path.relative_to(tmp_path)): path for path in corpus.rglob("*") if path.is_file()})
    request = Request(str(study), [f"{prefix}/sounds"], 1, ["tcn+focal+tilt"], ["train.steps=20"])
    form = form_of(request, Deployment(store=f"{prefix}/store"), Cluster("", None, None, 0, "1Gi", "{}", "[]"))
    sedlab(
        "run",
        study,
        "--data",
        corpus,
        "--seeds",
        1,
        "--only",
        *request.only,
        "--set",
        *request.overrides,
        "--out",
        "out",
        cwd=tmp_path,
    )
    shutil.rmtree(study.parent)
    _, report = run_pipeline(tmp_path / "kfp", form | {"store": f"{prefix}/store"})
    assert records(report / "files/results.csv") == records(tmp_path / "out/results.csv")
    model, audio = records(report / "files/runs.csv")[0]["model"], next(corpus.rglob("*.wav"))
    assert "--trust-code" in sedlab("detect", model, audio, cwd=tmp_path, code=2).stderr
    assert sedlab("detect", model, audio, "--trust-code", cwd=tmp_path).stdout.startswith("filename")


def test_a_failed_training_costs_its_cell_and_a_second_run_does_only_the_rest(prefix, mlflow_uri, corpus, tmp_path):
    def form(only="", **more):
        return {"study": f"name: tiny\n{TINY_STUDY}", "data": str(corpus), "store": prefix, "only": only, **more}

    # With the CRNN already trained, asking for a GPU that is not there fails ESA-Net's training alone.
    (tmp_path / "tiny.yaml").write_text(TINY_STUDY)
    sedlab("run", "tiny.yaml", "--data", corpus, "--store", prefix, "--only", "crnn", cwd=tmp_path)
    env = {"MLFLOW_TRACKING_URI": mlflow_uri, "CUDA_VISIBLE_DEVICES": ""}
    log, report = run_pipeline(tmp_path / "first", form(gpu_count="1"), succeeds=False, env=env)
    assert "this training was given a GPU, but torch" in log
    assert done(log, "postprocess") == ["wide-filter, seed 0, sounds"]
    assert "Missing results: esa-net (seed 0, sounds)" in (report / "tables").read_text()
    assert [row["arm"] for row in records(report / "files/runs.csv")] == ["crnn", "wide-filter"]
    failed = [run.info.run_name for run in runs_of(mlflow_uri, "tiny")[1] if run.info.status != "FINISHED"]
    assert sorted(failed) == ["esa-net, seed 0", "tiny on sounds"]

    log, report = run_pipeline(tmp_path / "second", form(), env=env)
    assert [done(log, step) for step in ("extract", "train", "postprocess")] == [[], *[["esa-net, seed 0, sounds"]] * 2]
    assert ": cached" not in log
    assert "Missing" not in (report / "tables").read_text()
    assert [run.info.status for run in runs_of(mlflow_uri, "tiny")[1]] == ["FINISHED"] * 7
