"""Real runs of a small study, to interrupt, kill and run side by side."""

import bisect
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from urllib.parse import quote

from mlflow import MlflowClient

from sed_components.stores import open_store
from sed_components.stores.base import MANIFEST
from support.studies import records, sedlab

STUDY = """
seeds: 1
page: {examples: 0}
defaults:
  features: {mels: 16}
  model: {channels: [4, 4], pools: [[2, 4], [1, 4]], dropout: 0.2, gru_width: 4}
  train: {steps: 150, batch: {weak: 4}, selection: {every: 50, patience: null}, checkpoint_seconds: 0.4}
arms:
  crnn: {extends: demo/crnn}
  tuned: {extends: crnn, postprocess: {threshold: search}}
"""


def arguments(corpus, *more):
    return "run", STUDY, "--data", corpus, "--out", "out", *more


@contextmanager
def running(options, cwd, env=None):
    """In a process group of its own, as in a terminal. Whatever is left of it is killed at the end."""
    cwd.mkdir(exist_ok=True)
    process = subprocess.Popen(
        [sys.executable, "-m", "sed_pipelines", *map(str, options)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # Tests started in the background would pass on an ignored SIGINT.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def until(process, text):
    lines = []
    for line in process.stderr:
        lines.append(line)
        if text in line:
            return "".join(lines)
    raise AssertionError(f"{text!r} never came:\n{''.join(lines)}")


def side_by_side(processes):
    """Their logs. Each one's training is frozen until all have begun, so that they overlap under any load."""

    def freeze(process):
        log = until(process, "ETA")
        os.killpg(process.pid, signal.SIGSTOP)
        os.kill(process.pid, signal.SIGCONT)  # it may hold the lock of the embedded MLflow
        return log

    with ThreadPoolExecutor(len(processes)) as pool:
        logs = list(pool.map(freeze, processes))
    for process in processes:
        os.killpg(process.pid, signal.SIGCONT)
    return "".join(logs) + "".join(process.stderr.read() for process in processes)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def results(folder):
    return (folder / "out/results.csv").read_bytes()


def embedded(folder):
    return f"sqlite:///{quote(str(folder))}/mlflow/mlflow.db"


def check_mlflow(uri, folder):
    """One finished run for each job, and for each row the curve of the whole training with one value a step."""
    client, rows = MlflowClient(uri), records(folder / "out/runs.csv")
    first = client.get_run(rows[0]["mlflow_run_id"])
    runs = client.search_runs([first.info.experiment_id], f"tags.`sedlab.study` = '{first.data.tags['sedlab.study']}'")
    kinds = sorted((run.data.tags["sedlab.kind"], run.info.status) for run in runs)
    assert kinds == [(kind, "FINISHED") for kind in ("arm", "arm", "download", "extract", "study")]
    for row in rows:
        data = client.get_run(row["mlflow_run_id"]).data
        steps = int(data.params["train.steps"])
        expected = sorted({*range(0, steps + 1, steps // 100), *range(0, steps + 1, 50)} - {0})
        assert sorted(point.step for point in client.get_metric_history(row["mlflow_run_id"], "loss")) == expected
        assert data.metrics["psds1"] >= 0


def check_store(uri):
    """Each output is whole, and there is one for each job."""
    store = open_store(str(uri))
    names = [file.name.split("/") for file in store.listing("") if file.name.endswith(f"/{MANIFEST}")]
    outputs = [store.find(*name[:2]) for name in names if len(name) == 3]
    for output in outputs:
        store.fetch(output, output.files)
    return sorted(output.step for output in outputs)


def kill_at_random_moments(corpus, folder, moments, store_of, seed):
    """Each trial has a new store. It is killed once, and run again to its end.

    A moment is counted from the end of the job before it, so that all of a run is covered whatever the machine's load.
    """
    rng, began = random.Random(seed), time.monotonic()
    with running(
        arguments(corpus, "--store", store_of("whole")), folder / "whole", {"SEDLAB_CACHE": "cache"}
    ) as process:
        ends = [0, *(time.monotonic() - began for line in process.stderr if "done in" in line)]
        assert process.wait() == 0
    seconds, expected, jobs = time.monotonic() - began, results(folder / "whole"), check_store(store_of("whole"))
    killed, trial, haste = 0, 0, 1
    while killed < moments:
        home, store = folder / str(trial), store_of(str(trial := trial + 1))
        moment = (killed + rng.random()) / moments * seconds
        done = bisect.bisect(ends, moment) - 1
        with running(arguments(corpus, "--store", store), home, {"SEDLAB_CACHE": "cache"}) as process:
            for _ in range(done):
                until(process, "done in")
            time.sleep((moment - ends[done]) / haste)
            if process.poll() is not None:  # this run was quicker than the first
                haste *= 1.5
                continue
        killed += 1
        before = check_store(store)
        assert not (home / "out/results.csv").exists() or results(home) == expected
        again = sedlab(*arguments(corpus, "--store", store), cwd=home, env={"SEDLAB_CACHE": "cache"})
        print(f"at {moment:.1f} s with {len(before)} of {len(jobs)} jobs; resumed: {'resuming' in again.stderr}")
        assert results(home) == expected
        assert check_store(store) == jobs
        check_mlflow(embedded(next(home.glob("cache/*")) if str(store).startswith("s3:") else store), home)
