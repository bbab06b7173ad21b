"""Kills, restarts and outages, with a real S3 server and MLflow on PostgreSQL."""

import os
import signal
import threading
import uuid
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import boto3
import pytest

from sed_components import s3 as s3_module
from sed_components.job import Run
from sed_components.s3 import S3Folder
from sed_components.stores import open_store
from sed_components.stores.checkpoints import Checkpoints
from sed_components.stores.garbage import find_garbage
from sed_components.tracking.mlflow_tracker import MlflowTracker
from support import faults
from support.faults import arguments, check_mlflow, check_store, embedded, results, running, until, wait_for
from support.proxy import Proxy
from support.servers import free_ports, s3_server
from support.store_contract import put
from support.studies import records, sedlab

pytestmark = pytest.mark.stack


def longer(steps):
    """Each test takes another length, so that the shared MLflow has a study of its own for it."""
    return "--set", f"train.steps={steps}"


def test_kill_at_random_moments(pristine_corpus, prefix, tmp_path, pytestconfig):
    moments = pytestconfig.getoption("kills")
    faults.kill_at_random_moments(pristine_corpus, tmp_path, moments, lambda name: f"{prefix}/{name}", seed=1)


def test_two_other_hosts_at_once_take_over_an_interrupted_training(pristine_corpus, prefix, mlflow_uri, tmp_path):
    options, env = (
        arguments(pristine_corpus, *longer(600), "--set", "train.checkpoint_seconds=300", "--store", prefix),
        {"SEDLAB_CACHE": "cache"},
    )
    env["MLFLOW_TRACKING_URI"] = mlflow_uri
    with running(options, tmp_path / "first", env) as process:
        until(process, "ETA")
        process.terminate()
        until(process, "saved after step")
        process.wait()
    with running(options, tmp_path / "a", env) as a, running(options, tmp_path / "b", env) as b:
        logs = faults.side_by_side([a, b])
        assert (a.wait(), b.wait(), logs.count("resuming after step")) == (0, 0, 2), logs
    sedlab(*arguments(pristine_corpus, *longer(600)), cwd=tmp_path)
    assert results(tmp_path / "a") == results(tmp_path / "b") == results(tmp_path)
    assert (
        S3Folder.at(records(tmp_path / "a/out/runs.csv")[0]["model"]).read("model.safetensors")
        == next(tmp_path.glob("sedlab-store/train/*/model/model.safetensors")).read_bytes()
    )
    assert check_store(prefix) == check_store(tmp_path / "sedlab-store")
    check_mlflow(mlflow_uri, tmp_path / "a")


def test_mlflow_that_is_away_for_a_while_gets_everything_once_it_is_back(pristine_corpus, mlflow_uri, tmp_path):
    options = arguments(pristine_corpus, *longer(800))
    with Proxy(mlflow_uri) as proxy, running(options, tmp_path, {"MLFLOW_TRACKING_URI": proxy.url}) as process:
        # It may warn before this too, on a busy machine, and it warns only once.
        log = until(process, "ETA")
        proxy.mode = "closed"
        if "Warning: MLflow" not in log:
            until(process, "Warning: MLflow")
        # Frozen until the next try is due, however quick the machine is.
        os.killpg(process.pid, signal.SIGSTOP)
        threading.Event().wait(11)
        proxy.mode = "open"
        os.killpg(process.pid, signal.SIGCONT)
        assert "Warning" not in process.stderr.read()
        assert process.wait() == 0
    check_mlflow(mlflow_uri, tmp_path)


def test_mlflow_that_is_back_just_before_the_end_gets_what_waited(mlflow_uri, tmp_path, monkeypatch):
    study, warnings = Run("back", uuid.uuid4().hex, "late", tags={"sedlab.kind": "study"}), []
    with Proxy(mlflow_uri) as proxy:
        proxy.mode = "closed"
        monkeypatch.setattr(os, "environ", os.environ | {"MLFLOW_TRACKING_URI": proxy.url})
        tracker = MlflowTracker(open_store(str(tmp_path)), warnings.append)
        assert tracker.ask(lambda runs: runs.ensure(study)) is None
        proxy.mode = "open"
        assert tracker.ask(lambda runs: runs.ensure(study)).status == "RUNNING"
    assert len(warnings) == 1


def test_mlflow_that_never_answers_stops_nothing_and_later_runs_fill_any_mlflow(pristine_corpus, mlflow_uri, tmp_path):
    options = arguments(pristine_corpus, *longer(200))
    with Proxy(mlflow_uri) as proxy:
        proxy.mode = "silent"
        # With this time-out, a run that waited for the server would never end.
        env = {"MLFLOW_TRACKING_URI": proxy.url, "MLFLOW_HTTP_REQUEST_TIMEOUT": "99999"}
        assert sedlab(*options, cwd=tmp_path, env=env).stderr.count("it does not answer") == 1
    for uri, env in ((mlflow_uri, {"MLFLOW_TRACKING_URI": mlflow_uri}), (embedded(tmp_path / "sedlab-store"), {})):
        assert "done in" not in sedlab(*options, cwd=tmp_path, env=env).stderr
        check_mlflow(uri, tmp_path)


@pytest.mark.parametrize("status", [401, 403])
def test_mlflow_that_refuses_the_credentials_ends_the_run_before_any_work(pristine_corpus, tmp_path, status):
    class Gate(BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_error(status)

    with ThreadingHTTPServer(("127.0.0.1", 0), Gate) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {"MLFLOW_TRACKING_URI": f"http://me:hunter2@127.0.0.1:{server.server_port}"}
        result = sedlab(*arguments(pristine_corpus), cwd=tmp_path, code=2, env=env)
        server.shutdown()
    assert (result.stderr.count("\n"), "hunter2" in result.stderr) == (1, False)
    assert "refused the credentials" in result.stderr
    assert check_store(tmp_path / "sedlab-store") == []


def test_s3_killed_in_the_middle_of_an_upload_and_of_a_download(tmp_path, monkeypatch):
    ports, content, passed, restarts = free_ports(4), os.urandom(80 * 2**20), [0], []
    with ExitStack() as server, ExitStack() as outer:
        variables = server.enter_context(s3_server(tmp_path, ports, crash=True))
        proxy, lock = outer.enter_context(Proxy(variables["AWS_ENDPOINT_URL"])), threading.Lock()
        for name, value in (variables | {"AWS_ENDPOINT_URL": proxy.url, "AWS_CONFIG_FILE": os.devnull}).items():
            monkeypatch.setenv(name, value)
        s3_module._client.cache_clear()
        outer.callback(s3_module._client.cache_clear)
        boto3.session.Session().client("s3").create_bucket(Bucket="restart")

        def restart_halfway(count):
            with lock:
                passed[0] += count
                if not passed[0] - count < len(content) // 2 <= passed[0]:
                    return
                server.close()
            restarts.append(server.enter_context(s3_server(tmp_path, ports, crash=True)))

        proxy.on_bytes = restart_halfway
        for host in ("writer", "reader"):
            monkeypatch.setenv("SEDLAB_CACHE", str(tmp_path / host))
            store, passed[0] = open_store("s3://restart/store"), 0
            output = (
                put(store, "key", {"large": content, "small": b"1"}) if host == "writer" else store.find("step", "key")
            )
            assert (store.fetch(output, output.files) / "large").read_bytes() == content
            wait_for(lambda host=host: len(restarts) == 1 + (host == "reader"))


def test_gc_on_s3_takes_old_uploads_without_a_manifest_and_finished_checkpoints(prefix, s3, tmp_path):
    store, (done, open_) = open_store(prefix), (uuid.uuid4().hex for _ in range(2))
    output = put(store, done, {"a": b"1"})
    for key in (done, open_):
        with Checkpoints(store, "step", key).adding(1) as path:
            path.write_bytes(b"state")
    kept = {file.name for file in store.listing("")} - {
        file.name for file in store.listing(f"checkpoints/step/{done}/")
    }
    S3Folder.at(prefix).upload(
        {f"step/{key}/{uuid.uuid4().hex}/a": store.fetch(output, "a") / "a" for key in (done, open_)}
    )
    s3.create_multipart_upload(Bucket="tests", Key=f"{prefix.split('/')[-1]}/step/{open_}/{uuid.uuid4().hex}/large")
    assert [each.kind for each in find_garbage(store)] == ["checkpoints of a finished training"], "they may be running"
    found = find_garbage(store, silent_hours=0)
    assert len(found) == 4
    for each in found:
        each.remove()
    assert {file.name for file in store.listing("", unfinished=True)} == kept
