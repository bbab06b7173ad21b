"""What earlier releases stored still opens, and each step still gives what the newest of them holds."""

import csv
import json
import shutil

import numpy as np
import pytest
import torch
from safetensors import safe_open

from sed_components.execute import execute
from sed_components.steps.download import CORPUS
from sed_components.stores import open_store
from sed_components.stores.base import Output
from sed_components.tracking.tracker import Relay
from sed_core import formats
from sed_core.data.corpus import Corpus
from sed_core.data.scores import Scores
from sed_core.detection import Detector
from sed_core.errors import InputError
from sed_core.training.feeding import ClipFrames
from sed_pipelines.report_job import report_job
from sed_pipelines.workflow import STEPS
from support.stored import STORED, workflow_of, write_sounds
from support.studies import records, sedlab

RELEASES = sorted(STORED.iterdir())
STALE = "its result has changed. Raise the step's version, then run: python tests/support/stored.py NAME"


def copy_of(release, tmp_path):
    home = shutil.copytree(release, tmp_path / "home")
    write_sounds(home / "sounds")
    return home


def header_of(path):
    if path.suffix == ".json":
        return json.loads(path.read_text())
    with safe_open(path, "numpy") as file:
        return json.loads(file.metadata()["sedlab"])


def versioned_files(release):
    return [
        path
        for path in release.rglob("*")
        if path.is_file() and (path.suffix in (".json", ".safetensors") or "checkpoints" in path.parts)
    ]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_store_opens_whole(release, tmp_path):
    home = copy_of(release, tmp_path)
    store = open_store(str(home / "store"))
    for manifest in home.glob("store/*/*/manifest.json"):
        output = store.find(*manifest.parts[-3:-1])
        store.fetch(output, output.files)
    corpus = Corpus.load(next(home.glob(f"store/download/*/{CORPUS}")))
    assert corpus.sizes == {"strong": 3, "weak": 3, "unlabelled": 2, "validation": 3, "test": 10}
    for shard in home.glob("store/extract/*/shard.safetensors"):
        clips = list(dict.fromkeys(formats.read_header(shard, "shard")["clips"]))
        assert len(ClipFrames.open([shard], clips, torch.device("cpu"))) == 2 * len(clips)

    results = {
        (row["arm"], row["metric"]): float(row["value"])
        for row in records(next(home.glob("store/report/*/results.csv")))
        if row["split"] == "test" and not row["class"]
    }
    found = json.loads(sedlab("compare", "fdy-crnn", "esa-net", "--out", "out", "--json", cwd=home).stdout)
    for metric in ("psds2", "segment_f1_micro"):
        assert [found[metric][side] for side in "ab"] == pytest.approx(
            [results[arm, metric] for arm in ("fdy-crnn", "esa-net")]
        )

    raw = {
        (path.parents[1] / "model/model.safetensors").read_bytes(): Scores.load(path)
        for path in home.glob("store/train/*/scores/test.safetensors")
    }
    for run in records(home / "out/runs.csv"):
        detector, scores = (
            Detector.load(home / run["model"], "cpu"),
            raw[(home / run["model"] / "model.safetensors").read_bytes()],
        )
        ours = np.concatenate([detector.scores(home / "sounds" / clip)[0] for clip in scores.clips])
        np.testing.assert_allclose(ours.T, scores.values, atol=1e-3)


def test_every_format_is_stored_with_its_version_and_a_newer_one_is_refused(monkeypatch):
    kinds = {path: header_of(path)["format"].removeprefix("sedlab-") for path in versioned_files(RELEASES[-1])}
    versions = {kind: header_of(path)["format_version"] for path, kind in kinds.items()}
    versions["written"] = json.loads((RELEASES[-1] / "out/.sedlab-written").read_text().splitlines()[-1])[
        "format_version"
    ]
    assert versions == formats.VERSIONS, "add a store"
    for path, kind in kinds.items():
        monkeypatch.setitem(formats.VERSIONS, kind, header_of(path)["format_version"] - 1)
        with pytest.raises(InputError, match=rf"{path.name} has {kind} format \d, newer than \d\. Upgrade sedlab"):
            (formats.read_json if path.suffix == ".json" else formats.read_header)(path, kind)


def cells_of(path):
    """A file's content as a list of arrays, numbers and texts."""

    def leaves(tree):
        if isinstance(tree, dict | list):
            return [
                leaf for part in (map(list, tree.items()) if isinstance(tree, dict) else tree) for leaf in leaves(part)
            ]
        return [tree]

    def number(text):
        try:
            return float(text)
        except ValueError:
            return text

    if path.suffix == ".safetensors":
        with safe_open(path, "numpy") as file:
            return [each for name in sorted(file.keys()) for each in (name, file.get_tensor(name))]
    if path.suffix == ".json":
        content = json.loads(path.read_text())
        # A later release's new settings are in the model's description, and so in its digest.
        return leaves({key: value for key, value in content.items() if key not in ("postprocess", "digest")})
    rows = csv.reader(path.read_text().splitlines(), delimiter="\t" if path.suffix == ".tsv" else ",")
    return [number(cell) for row in rows for cell in row]


def assert_same(ours, golden, tolerance):
    names = [name for name in golden[0].files if name.endswith((".json", ".safetensors", ".csv", ".tsv"))]
    assert names
    for name in names:
        for a, b in zip(cells_of(ours[1] / name), cells_of(golden[1] / name), strict=True):
            if isinstance(b, float | np.ndarray):
                np.testing.assert_allclose(a, b, atol=tolerance, rtol=0, err_msg=f"{name}: {STALE}")
            else:
                assert a == b, f"{name}: {STALE}"


# Shards are float16, whose step is 1/16 dB at most. Training is float32, whose rounding differs between CPUs.
TOLERANCES = {"download": 0, "extract": 1 / 16, "train": 2e-4, "postprocess": 1e-6, "evaluate": 1e-9, "report": 1e-9}


@pytest.mark.parametrize("step", [*(step.name for step in STEPS), "resumed"])
def test_a_step_on_the_stored_inputs_gives_the_stored_output(step, tmp_path):
    home, notes = copy_of(RELEASES[-1], tmp_path), []
    workflow = workflow_of(home)
    if step != "resumed":
        shutil.rmtree(home / "store/checkpoints")
    step = step.replace("resumed", "train")
    jobs = [job for job in (*(job for job, _ in workflow.committed()), report_job(workflow)) if job.step.name == step]
    assert {job.key for job in jobs} == {path.name for path in home.glob(f"store/{step}/*")}, f"{step}: {STALE}"
    resumes = (home / "store/checkpoints").exists()
    golden = (home / "store" / step).rename(home / "golden")
    for job in jobs:
        stored = Output.decode((golden / job.key / "manifest.json").read_bytes(), job.key)
        output = execute(job, workflow.store, Relay(lambda method, given: notes.append(method)))
        assert output.files.keys() == stored.files.keys(), STALE
        assert output.outcome.facts == stored.outcome.facts, STALE
        assert_same((output, home / "store" / step / job.key), (stored, golden / job.key), TOLERANCES[step])
    assert ("note" in notes) == resumes
