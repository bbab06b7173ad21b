"""Signals, kills, a second run and a full disk, on a local store with its own MLflow."""

import json
import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from mlflow import MlflowClient
from safetensors.numpy import load_file

from support import faults
from support.faults import arguments, check_mlflow, check_store, embedded, results, running, until, wait_for
from support.studies import records, sedlab

pytestmark = pytest.mark.long
LONGER = "--set", "train.steps=700"


def checkpoints(folder):
    return sorted(folder.glob("sedlab-store/checkpoints/train/*/*"))


def is_training_in_mlflow(folder):
    if not (database := folder / "sedlab-store/mlflow/mlflow.db").exists():
        return False
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("select 1 from runs where name like 'crnn,%' and status = 'RUNNING'").fetchone()


def weights(folder):
    return Path(records(folder / "out/runs.csv")[0]["model"], "model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def unbroken(pristine_corpus, tmp_path_factory):
    sedlab(*arguments(pristine_corpus, *LONGER), cwd=(folder := tmp_path_factory.mktemp("unbroken")))
    return folder


def test_ctrl_c_sigterm_and_kill_lose_nothing_and_change_no_bit(pristine_corpus, unbroken, tmp_path):
    on_signal_only = arguments(pristine_corpus, *LONGER, "--set", "train.checkpoint_seconds=9999")
    step = 0
    # The whole group, as a terminal and a scheduler do; then the parent alone, whose worker must notice.
    for send, number in ((os.killpg, signal.SIGINT), (os.killpg, signal.SIGTERM), (os.kill, signal.SIGKILL)):
        with running(on_signal_only, tmp_path) as process:
            assert (f"resuming after step {step}\n" in until(process, "ETA")) == (step > 0)
            send(process.pid, number)
            assert "Traceback" not in process.stderr.read()
            assert process.wait() == (-9 if number == signal.SIGKILL else 130)
        earlier, step = step, int(checkpoints(tmp_path)[-1].name[:12])
        assert step > earlier
    with running(arguments(pristine_corpus, *LONGER, "--set", "train.checkpoint_seconds=0"), tmp_path) as process:
        wait_for(lambda: len(found := checkpoints(tmp_path)) > 1 and int(found[-2].name[:12]) > step)
    *_, older, newest = checkpoints(tmp_path)
    newest.write_bytes(newest.read_bytes()[:-9])

    log = sedlab(*arguments(pristine_corpus, *LONGER), cwd=tmp_path).stderr
    assert f"{newest} is truncated or altered" in log
    assert f"resuming after step {int(older.name[:12])}\n" in log
    assert (weights(tmp_path), results(tmp_path)) == (weights(unbroken), results(unbroken))
    assert not checkpoints(tmp_path)
    check_mlflow(embedded(tmp_path / "sedlab-store"), tmp_path)


def test_other_threads_go_on_and_say_so_and_gc_takes_only_what_is_dead(pristine_corpus, tmp_path):
    staging = tmp_path / "sedlab-store/scratch/staging"
    with running(arguments(pristine_corpus, *LONGER), tmp_path) as process:
        wait_for(lambda: checkpoints(tmp_path) and is_training_in_mlflow(tmp_path))
        os.killpg(process.pid, signal.SIGSTOP)
        assert "nothing to remove" in sedlab("gc", "--yes", cwd=tmp_path).stdout
        assert list(staging.glob("train-*"))
    left = shutil.copytree(tmp_path / "sedlab-store/checkpoints", tmp_path / "left")
    shown = sedlab("gc", cwd=tmp_path, given="n\n").stdout
    assert ("abandoned attempt" in shown, "checkpoints" in shown, bool(list(staging.iterdir()))) == (True, False, True)

    # Another selection of arms is another study in MLflow, with the same training.
    log = sedlab(
        *arguments(pristine_corpus, *LONGER, "--set", "train.threads=2", "--only", "crnn"), cwd=tmp_path
    ).stderr
    assert "threads was 1 and is 2, so the weights may differ" in log
    provenance = json.loads(next(tmp_path.glob("sedlab-store/train/*/manifest.json")).read_text())["outcome"][
        "provenance"
    ]
    assert (provenance["threads"], [each["threads"] for each in provenance["resumed"]]) == (2, [1])
    statuses = [run.info.status for run in MlflowClient(embedded(tmp_path / "sedlab-store")).search_runs(["1"])]
    assert "RUNNING" not in statuses

    # As if the process had died between its commit and its tidying up.
    shutil.copytree(left, tmp_path / "sedlab-store/checkpoints", dirs_exist_ok=True)
    jobs = check_store(tmp_path / "sedlab-store")
    assert "Nothing was removed" in sedlab("gc", cwd=tmp_path).stdout
    assert "checkpoints of a finished training" in sedlab("gc", cwd=tmp_path, given="y\n").stdout
    assert (checkpoints(tmp_path), list(staging.glob("train-*")), check_store(tmp_path / "sedlab-store")) == (
        [],
        [],
        jobs,
    )


def test_kill_at_random_moments(pristine_corpus, tmp_path, pytestconfig):
    moments = pytestconfig.getoption("kills")
    faults.kill_at_random_moments(pristine_corpus, tmp_path, moments, lambda name: tmp_path / f"store-{name}", seed=0)


def test_two_runs_at_once_agree_and_leave_one_result_for_each_job(pristine_corpus, unbroken, tmp_path):
    both = arguments(pristine_corpus, *LONGER, "--store", tmp_path / "store")
    with running(both, tmp_path / "a") as a, running(both, tmp_path / "b") as b:
        logs = faults.side_by_side([a, b])
        assert (a.wait(), b.wait(), "Warning" in logs) == (0, 0, False), logs
    assert len(re.findall("train crnn, .*: done in", logs)) == 2
    assert results(tmp_path / "a") == results(tmp_path / "b") == results(unbroken)
    assert records(tmp_path / "a/out/runs.csv") == records(tmp_path / "b/out/runs.csv")
    assert check_store(tmp_path / "store") == check_store(unbroken / "sedlab-store")
    check_mlflow(embedded(tmp_path / "store"), tmp_path / "a")


@pytest.mark.parametrize("kilobytes", [28, 100, 240])
def test_a_full_disk_is_named_and_damages_nothing(pristine_corpus, unbroken, tmp_path, kilobytes):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("a small disk takes a mount namespace")
    (tmp_path / "disk").mkdir()
    command = shlex.join(map(str, [sys.executable, "-m", "sed_pipelines", *arguments(pristine_corpus, *LONGER)]))
    script = f"""
        mount -t tmpfs -o size={kilobytes}k small disk
        {command} --store disk 2> first.log
        echo $? > code
        cp -r disk copy
    """
    environment = os.environ | {"MLFLOW_TRACKING_URI": "http://127.0.0.1:0"}
    subprocess.run(["unshare", "-rm", "bash", "-c", script], cwd=tmp_path, env=environment, check=True)
    log = (tmp_path / "first.log").read_text()
    assert ((tmp_path / "code").read_text(), "Traceback" in log) == ("1\n", False), log
    assert f"the disk of {tmp_path / 'disk'} is full" in log
    assert check_store(tmp_path / "copy") != check_store(unbroken / "sedlab-store")
    if kilobytes == 240:
        sedlab(*arguments(pristine_corpus, *LONGER, "--store", "copy"), cwd=tmp_path)
        assert results(tmp_path) == results(unbroken)


def test_running_out_of_memory_names_the_setting_and_changes_no_batch(pristine_corpus, tmp_path):
    huge = "--set", "train.batch.weak=100000", "--set", "model.channels=[4096, 4]"
    result = sedlab(*arguments(pristine_corpus, *huge), cwd=tmp_path, code=1, gigabytes=8)
    assert "ran out of memory. Lower train.batch.weak (100000)" in result.stderr


def test_no_checkpoint_holds_nan(pristine_corpus, tmp_path):
    options = "train.optimiser.learning_rate=1e38", "train.steps=3000", "train.checkpoint_seconds=0"
    log = sedlab(*arguments(pristine_corpus, *(f"--set={each}" for each in options)), cwd=tmp_path, code=1).stderr
    assert "the loss was nan by step 30" in log
    for path in checkpoints(tmp_path):
        arrays = load_file(path)
        assert all(np.isfinite(arrays[name]).all() for name in arrays if name.startswith("loop/")), path


def test_a_broken_artifact_store_costs_no_numbers_and_the_next_run_fills_it(pristine_corpus, unbroken, tmp_path):
    store = shutil.copytree(unbroken / "sedlab-store", tmp_path / "sedlab-store", ignore=lambda *_: ["mlflow"])
    (store / "mlflow").mkdir()
    (store / "mlflow/artifacts").touch()
    assert sedlab(*arguments(pristine_corpus, *LONGER), cwd=tmp_path).stderr.count("not everything could be") == 1
    check_mlflow(embedded(store), tmp_path)
    (store / "mlflow/artifacts").unlink()
    assert "Warning" not in sedlab(*arguments(pristine_corpus, *LONGER), cwd=tmp_path).stderr
    assert len(list(store.glob("mlflow/artifacts/*/artifacts/manifests/train*"))) == 2
    client = MlflowClient(embedded(store))
    (extraction,) = client.search_runs(["1"], "tags.`sedlab.kind` = 'extract'")
    assert len(client.get_metric_history(extraction.info.run_id, "seconds/extract")) == len(
        os.listdir(store / "extract")
    )


def test_a_run_left_running_is_ended_by_another_study_that_finds_its_job_done(pristine_corpus, unbroken, tmp_path):
    store = shutil.copytree(unbroken / "sedlab-store", tmp_path / "sedlab-store", ignore=lambda *_: ["mlflow"])
    sedlab(*arguments(pristine_corpus, *LONGER), cwd=tmp_path)
    client, left = MlflowClient(embedded(store)), records(tmp_path / "out/runs.csv")[0]["mlflow_run_id"]
    client.update_run(left, "RUNNING")
    sedlab(*arguments(pristine_corpus, *LONGER, "--only", "crnn"), cwd=tmp_path)
    assert client.get_run(left).info.status == "RUNNING", "it may be alive, and between two jobs"
    client.set_tag(left, "sedlab.last_started", next(store.glob("train/*")).name)
    sedlab(*arguments(pristine_corpus, *LONGER, "--only", "crnn"), cwd=tmp_path)
    assert client.get_run(left).info.status == "KILLED"
