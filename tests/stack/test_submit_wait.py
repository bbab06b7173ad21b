"""`sedlab submit --wait`, with a stand-in for the API whose run is the pods' own code on real S3."""

import subprocess
import sys

import pytest

from support.kfp_api import kfp_api
from support.studies import records, sedlab

pytestmark = pytest.mark.stack
STUDY = """
datasets:
  quick: {generate: {strong: 4, weak: 8, unlabelled: 2, validation: 4, test: 4, seconds: 2}}
  slow: {generate: {strong: 4, weak: 8, unlabelled: 2, validation: 4, test: 4, seconds: 2, seed: 1}}
seeds: 1
page: {examples: 0}
arms: {crnn: {extends: demo/crnn, train: {steps: 2}}}
"""
STAGES = """
from sed_pipelines.runners.kubeflow.pods import *
make(*run, "prepare", group, "")
for stage in ("train-1", "score"):
    for item in pending(*run, stage, group):
        make(*run, stage, group, item)
"""


def test_it_fetches_the_tables_and_names_a_data_set_that_did_not_finish(prefix, tmp_path):
    states = ["RUNNING", "FAILED"]

    def state_of(posted):
        if states[0] == "RUNNING":
            study = posted["/apis/v2beta1/runs"]["runtime_config"]["parameters"]["study"]
            script = f"from sed_pipelines.runners.kubeflow.pods import *\nrun, group = ({prefix!r}, 'r1'), '0'\n"
            script += (
                f"plan(*run, {study!r}, '', 0, '', '', 'auto'){STAGES}tables_so_far(*run, 'so-far.md', 'page', 'files')"
            )
            subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
        return states.pop(0)

    with kfp_api(state_of) as (host, _):
        options = "--host", host, "--store", prefix, "--wait", "--out", "out"
        result = sedlab("submit", STUDY, *options, cwd=tmp_path, code=1, env={"SEDLAB_KFP_TOKEN": "hunter2"})
    assert "the run ended without crnn, seed 0, slow" in result.stderr
    assert [row["dataset"] for row in records(tmp_path / "out/runs.csv")] == ["quick"]
    assert records(tmp_path / "files/results.csv") == records(tmp_path / "out/results.csv") != []
