"""A change redoes what it bears on, and nothing else."""

import json
import re
import shutil

import pytest

from support.shared import ROOT
from support.studies import TINY_STUDY, records, sedlab


@pytest.fixture(scope="module")
def finished(pristine_corpus, tmp_path_factory):
    home = tmp_path_factory.mktemp("keys")
    shutil.copytree(pristine_corpus, home / "sounds")
    (home / "tiny.yaml").write_text(TINY_STUDY + "page: {examples: 0}\n")
    steps_run(home)
    return home


@pytest.fixture
def home(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "home", ignore=shutil.ignore_patterns("mlflow"))


def steps_run(home, *options, data="sounds", env=None):
    result = sedlab("run", "tiny.yaml", "--data", data, "--only", "crnn", "--out", "out", *options, cwd=home, env=env)
    return set(re.findall(r"(?m)^(\w+) .*: done in", result.stderr))


def test_correcting_a_test_label_only_scores_again(home):
    before, table = records(home / "out/results.csv"), home / "sounds/metadata/eval/public.tsv"
    header, first, *rest = table.read_text().splitlines(keepends=True)
    name, _, _, label = first.split("\t")
    table.write_text("".join([header, f"{name}\t0\t3\t{label}", *rest]))
    assert steps_run(home) == {"ingest", "split", "evaluate", "report"}
    assert records(home / "out/results.csv") != before


def test_another_split_extracts_nothing(home):
    shutil.copytree(home / "sounds/audio/eval/public", home / "own")
    shutil.copytree(home / "sounds/audio/validation", home / "own", dirs_exist_ok=True)
    shutil.copy(home / "sounds/metadata/eval/public.tsv", home / "own/a.tsv")
    shutil.copy(home / "sounds/metadata/validation/validation.tsv", home / "own/b.tsv")
    assert "extract" in steps_run(home, data="own")
    assert steps_run(home, "--set", "data.seed=1", data="own") == {
        "split",
        "train",
        "predict",
        "postprocess",
        "evaluate",
        "report",
    }


@pytest.mark.parametrize(
    ("module", "redone", "at_most"),
    [
        ("labels/reading.py", "ingest", {"split", "postprocess", "evaluate", "report"}),
        ("report/writer.py", "report", set()),
    ],
)
def test_editing_a_cheap_steps_code_redoes_that_step_and_no_dear_one(home, tmp_path, module, redone, at_most):
    code = shutil.copytree(ROOT / "sed_core", tmp_path / "code/sed_core", ignore=shutil.ignore_patterns("*.pyc"))
    with (code / module).open("a") as file:
        file.write("\nEDITED = True\n")
    assert steps_run(home, env={"PYTHONPATH": str(code.parent)}) - at_most == {redone}


def test_which_kernels_ran_is_recorded(finished):
    for step in ("train", "predict"):
        (manifest,) = finished.glob(f"sedlab-store/{step}/*/manifest.json")
        assert json.loads(manifest.read_text())["outcome"]["provenance"]["kernels"] in ("numba", "triton")
