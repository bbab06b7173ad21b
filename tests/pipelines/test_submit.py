"""kfp's real client against a stand-in for the API, since Kubeflow's backend cannot be built here."""

import json
import shlex
import socket

import pytest

from sed_pipelines.study.planner import Request, plan_study
from support.kfp_api import kfp_api
from support.studies import TINY_STUDY, sedlab

TOKEN = {"SEDLAB_KFP_TOKEN": "hunter2"}


@pytest.fixture
def api():
    with kfp_api() as started:
        yield started


def test_the_cluster_gets_the_same_study(api, tmp_path):
    (host, posted), study = api, tmp_path / "tiny.yaml"
    study.write_text(TINY_STUDY)
    data, override = "s3://b/my sounds", "model.channels=[2, 2]"
    options = [
        "--data",
        data,
        "--seeds",
        2,
        "--set",
        override,
        "--only",
        "crnn",
        "--image",
        "mine/sedlab:1",
        "--gpus",
        1,
    ]
    options += ["--namespace", "team", "--node-selector", "{gpu: a100}"]
    result = sedlab("submit", study, "--host", host, *options, cwd=tmp_path, env=TOKEN)
    assert result.stdout == f"{host}/#/runs/details/r1\n"
    run = posted["/apis/v2beta1/runs"]
    assert (posted["/apis/v2beta1/experiments"]["namespace"], run["experiment_id"]) == ("team", "e1")
    form = run["runtime_config"]["parameters"]
    words = {name: shlex.split(form[name]) for name in ("data", "only", "overrides")}
    assert plan_study(Request(form["study"], seeds=form["seeds"], **words)) == plan_study(
        Request(str(study), [data], 2, ["crnn"], [override])
    )
    assert (form["gpu_count"], form["node_selector"]) == ("1", {"gpu": "a100"})
    assert "mine/sedlab:1" in json.dumps(run["pipeline_spec"]["pipeline_spec"])
    assert "hunter2" not in json.dumps(posted) + result.stderr


def test_a_refused_token_and_a_wrong_host_are_named(api, tmp_path):
    assert "refused the run (401)" in sedlab("submit", "demo", "--host", api[0], cwd=tmp_path, code=2).stderr
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert (
            "no Kubeflow Pipelines API"
            in sedlab("submit", "demo", "--host", host, cwd=tmp_path, code=2, env=TOKEN).stderr
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["quick", "--data", "sounds"], "pods cannot see the data set sounds"),
        (["code: [broken.py]\n" + TINY_STUDY, "--data", "s3://b/c"], "broken.py, line 1"),
        (["demo", "--store", "here"], "pods cannot see --store"),
        (["demo", "--store", "s3://key:hunter2@bucket"], "takes only a bucket and a prefix"),
        (["demo", "--set", "train.step=1"], "Did you mean 'train.steps'"),
        ([f"description: {'x' * 10_000}\n{TINY_STUDY}", "--data", "s3://b/c"], "limited to 10,000 bytes"),
    ],
    ids=range(6),
)
def test_what_would_fail_in_a_pod_is_refused_here(api, tmp_path, options, message):
    (tmp_path / "broken.py").write_text("def f(:")
    result = sedlab("submit", *options, "--host", api[0], cwd=tmp_path, code=2, env=TOKEN)
    assert message in result.stderr
    assert "hunter2" not in result.stderr
    assert not api[1]
