"""The command line, in real processes, with a real MLflow database."""

import json
import math
import os
import shutil
import signal
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from mlflow import MlflowClient

from sed_core.inference.trained_model import TrainedModel
from sed_core.metrics.config import METRICS
from support.studies import TINY_STUDY, records, sedlab, trained_in

RUN = ("run", "tiny.yaml", "--data", "sounds", "--out", "out")
BOTH = ["crnn, seed 0, sounds", "esa-net, seed 0, sounds"]


@pytest.fixture(scope="module")
def first(pristine_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first run %20")
    shutil.copytree(pristine_corpus, folder / "sounds")
    (folder / "tiny.yaml").write_text(TINY_STUDY)
    return folder, sedlab(*RUN, cwd=folder)


@pytest.fixture
def work(first, tmp_path):
    """The first run's folder, moved, and without its MLflow."""
    return shutil.copytree(first[0], tmp_path / "work", ignore=shutil.ignore_patterns("mlflow"))


def mlflow_runs(folder):
    client = MlflowClient(f"sqlite:///{str(folder).replace('%', '%25')}/sedlab-store/mlflow/mlflow.db")
    return client, client.search_runs([client.get_experiment_by_name("tiny").experiment_id])


def check_rows(folder, seeds=1):
    """Each cell is one finished run under the study's, with its settings, curves and the figures of results.csv."""
    client, runs = mlflow_runs(folder)
    assert {run.info.status for run in runs} == {"FINISHED"}
    kinds = sorted(run.data.tags["sedlab.kind"] for run in runs)
    assert kinds == ["arm"] * 3 * seeds + ["download", "extract", "extract", "study"]
    (study,) = (run for run in runs if run.data.tags["sedlab.kind"] == "study")
    assert {"report.html", "results.csv", "summary.tex"} <= {
        file.path for file in client.list_artifacts(study.info.run_id)
    }
    assert all(run.data.tags["mlflow.parentRunId"] == study.info.run_id for run in runs if run is not study)
    results = [row for row in records(folder / "out/results.csv") if not row["class"]]
    for row in records(folder / "out/runs.csv"):
        data = client.get_run(row["mlflow_run_id"]).data
        assert (data.params["arm"], data.params["seed"], data.params["train.steps"]) == (row["arm"], row["seed"], "6")
        assert data.tags["mlflow.runName"] == f"{row['arm']}, seed {row['seed']}: PSDS1 {data.metrics['psds1']:.3f}"
        for result in (each for each in results if (each["arm"], each["seed"]) == (row["arm"], row["seed"])):
            name = result["metric"] if result["split"] == "test" else f"validation/{result['metric']}"
            assert data.metrics[name] == float(result["value"])
        assert [point.step for point in client.get_metric_history(row["mlflow_run_id"], "loss")] == [1, 2, 3, 4, 5, 6]
        assert "torch 2." in data.tags["sedlab.train.packages"]
        assert all(
            data.tags[f"sedlab.{name}"] for name in ("data_digest", "train.commit", "train.device", "train.seconds")
        )


def test_a_run_writes_what_the_contract_names(first):
    folder, result = first
    assert trained_in(result) == BOTH
    assert "Intersection F1" in result.stdout
    assert str(folder / "out/report.html") in result.stdout
    assert "sedlab ui" in result.stdout
    assert "ETA" in result.stderr
    results = records(folder / "out/results.csv")
    assert list(results[0]) == ["dataset", "arm", "seed", "split", "metric", "class", "value"]
    overall = [(row["arm"], row["split"], row["metric"]) for row in results if not row["class"]]
    assert overall == [
        (a, s, m) for a in ("crnn", "wide-filter", "esa-net") for s in ("validation", "test") for m in METRICS
    ]
    assert all(0 <= float(row["value"]) <= 1 for row in results)
    runs = records(folder / "out/runs.csv")
    assert list(runs[0]) == ["dataset", "arm", "seed", "model", "mlflow_run_id"]
    weights = [Path(run["model"], "model.safetensors").read_bytes() for run in runs]
    assert weights[0] == weights[1] != weights[2]
    assert TrainedModel.load(Path(runs[2]["model"])).classes == ("Beep", "Buzz", "Chirp", "Hiss", "Siren")
    assert all((folder / f"out/summary.{suffix}").exists() for suffix in ("md", "tex", "csv"))
    check_rows(folder)


def test_the_same_command_again_does_and_logs_nothing(first):
    folder, result = first
    before = {path: path.read_bytes() for path in (folder / "out").iterdir()}
    again = sedlab(*RUN, cwd=folder)
    assert "done in" not in again.stderr
    assert again.stdout == result.stdout
    assert before == {path: path.read_bytes() for path in (folder / "out").iterdir()}
    check_rows(folder)


def test_one_more_seed_trains_only_that_seed_and_cached_rows_are_filled(work):
    plan = json.loads(sedlab("plan", *RUN[1:], "--seeds", 2, "--json", cwd=work).stdout)
    assert (plan["trainings"], plan["cached"]) == (4, 2)
    assert trained_in(sedlab(*RUN, "--seeds", 2, cwd=work)) == [label.replace("0", "1") for label in BOTH]
    check_rows(work, seeds=2)


def test_another_median_or_a_stray_file_trains_nothing(work):
    (work / "sounds/phone.m4a").touch()
    result = sedlab(*RUN, "--set", "postprocess.median=5", cwd=work)
    assert trained_in(result) == []
    assert "phone.m4a" in result.stdout
    assert "postprocess esa-net, seed 0, sounds: done" in result.stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "extracted"),
    [("audio/train/weak/weak_00001.wav", b"\x01", b"\x02", 1), ("metadata/train/weak.tsv", b"Beep", b"Hiss", 0)],
)
def test_changed_audio_or_a_changed_label_retrains(work, name, old, new, extracted):
    content = (work / "sounds" / name).read_bytes()
    (work / "sounds" / name).write_bytes(content[:44] + content[44:].replace(old, new, 1))
    result = sedlab(*RUN, "--only", "crnn", cwd=work)
    assert trained_in(result) == BOTH[:1]
    assert result.stderr.count("extract ") == extracted


def test_the_same_seed_gives_the_same_weights_whatever_else_runs(first, work):
    sedlab(*RUN, "--store", "other", "--only", "esa-net", "--jobs", 1, cwd=work)
    models = [Path(records(folder / "out/runs.csv")[-1]["model"], "model.safetensors") for folder in (first[0], work)]
    assert models[0] != models[1]
    assert models[0].read_bytes() == models[1].read_bytes()


def test_a_failed_training_costs_only_its_cell(work):
    result = sedlab(*RUN, "--set", "esa-net:train.optimiser.learning_rate=1e30", cwd=work, code=1)
    assert "esa-net, seed 0, sounds failed: the loss was nan" in result.stderr
    assert "Missing results: esa-net (seed 0, sounds)" in (work / "out/report.html").read_text()
    assert [row["arm"] for row in records(work / "out/runs.csv")] == ["crnn", "wide-filter"]
    runs = mlflow_runs(work)[1]
    assert sorted(run.info.run_name for run in runs if run.info.status != "FINISHED") == [
        "esa-net, seed 0",
        "tiny on sounds",
    ]
    assert all(math.isnan(run.data.metrics["psds1"]) for run in runs if run.info.run_name == "esa-net, seed 0")


def test_ctrl_c_ends_the_trainings_and_their_runs_whichever_thread_gets_it(work):
    command = [sys.executable, "-m", "sed_pipelines", *RUN, "--set", "train.steps=2000"]
    # Tests started in the background would pass on an ignored SIGINT.
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=work, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal) as process:
        assert any("ETA" in line for line in process.stderr)
        # The kernel may hand a process's signal to any of its threads. Linux prefers the one that is named.
        threads = sorted(int(task.name) for task in Path(f"/proc/{process.pid}/task").glob("*"))
        os.kill(threads[1] if threads else process.pid, signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert "RUNNING" not in {run.info.status for run in mlflow_runs(work)[1]}
    assert len(list((work / "sedlab-store/train").iterdir())) == 2
    assert not list((work / "sedlab-store/scratch/staging").iterdir())


def test_without_mlflow_the_results_still_come_and_no_password_is_shown(work):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        uri = f"http://user:hunter2@127.0.0.1:{deaf.getsockname()[1]}"
        result = sedlab(*RUN, cwd=work, env={"MLFLOW_TRACKING_URI": uri})
    assert "Warning: MLflow at http://127.0.0.1" in result.stderr
    assert "hunter2" not in result.stdout + result.stderr
    assert [row["mlflow_run_id"] for row in records(work / "out/runs.csv")] == [""] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run quick", "needs a corpus. Give it with --data"),
        ("run quik", "Did you mean 'quick'"),
        ("run quick --data nowhere", "nowhere does not exist"),
        ("run demo --out file/x", "Choose another --out"),
        ("run demo --store file", "is a file"),
        ("ui", "has no runs"),
    ],
)
def test_bad_input_exits_2_with_one_message(tmp_path, arguments, message):
    (tmp_path / "file").touch()
    result = sedlab(*arguments.split(), cwd=tmp_path, code=2)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert message in result.stderr


def test_plan_needs_no_data_writes_nothing_and_imports_nothing_heavy(tmp_path):
    result = sedlab("plan", "quick", "--json", cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert json.loads(result.stdout)["trainings"] == 12
    assert not list(tmp_path.iterdir())
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert imported & {"yaml", "torch", "mlflow", "numba", "scipy", "boto3", "kfp"} == {"yaml"}


def test_compare_gives_the_figures_of_the_studys_own_table(first):
    folder = first[0]
    found = json.loads(sedlab("compare", "crnn", "out:esa-net", "--out", "out", "--json", cwd=folder).stdout)
    rows = [row for row in records(folder / "out/summary-differences.csv") if row["arm"] == "esa-net"]
    assert any(float(row["high"]) - float(row["low"]) > 0.01 for row in rows)
    for row in rows:
        ours = found["by_class"][row["metric"]][row["class"]] if row["class"] else found[row["metric"]]
        assert [str(ours[name]) for name in ("low", "high", "verdict")] == [row["low"], row["high"], row["verdict"]]
    assert "Did you mean 'esa-net'" in sedlab("compare", "crnn", "esanet", "--out", "out", cwd=folder, code=2).stderr


def test_stored_scores_give_the_studys_figures_in_score_and_compare(first):
    folder = first[0]
    raw = Path(records(folder / "out/runs.csv")[2]["model"]).with_name("scores") / "test.safetensors"
    scored = json.loads(
        sedlab("score", "--truth", "sounds/metadata/eval/public.tsv", "--scores", raw, "--json", cwd=folder).stdout
    )
    found = json.loads(sedlab("compare", "crnn", raw, "--out", "out", "--json", cwd=folder).stdout)
    assert found["segment_f1_micro"]["b"] == scored["segment_f1_micro"] > 0
    results = {
        (row["arm"], row["split"], row["metric"], row["class"]): row["value"]
        for row in records(folder / "out/results.csv")
    }
    assert found["segment_f1_micro"]["a"] == float(results["crnn", "test", "segment_f1_micro", ""])


def test_the_search_and_the_cross_check_are_open_to_any_arm_and_train_nothing(work):
    options = "--only", "crnn", "--set", "postprocess.threshold=search", "--set", "postprocess.median=search"
    assert trained_in(sedlab(*RUN, *options, "--set", "reference=true", cwd=work)) == []
    rows = {row["Metric"]: row for row in records(work / "out/cross-check.csv")}
    assert rows["Segment F1 (micro)"]["sedlab"] == rows["Segment F1 (micro)"]["Toolkit's value"] != "0.00000"
    assert not (work / "out/summary-differences.csv").exists(), "the earlier run's table is gone"


def test_a_file_that_cannot_be_logged_holds_up_nothing_else(work):
    path = next(work.glob("sedlab-store/postprocess/*/model/model.safetensors"))
    path.write_bytes(b"rotten")
    assert f"{path} is missing or altered" in sedlab(*RUN, cwd=work).stderr
    assert {run.info.status for run in mlflow_runs(work)[1]} == {"FINISHED"}
    assert all(row["mlflow_run_id"] for row in records(work / "out/runs.csv"))
