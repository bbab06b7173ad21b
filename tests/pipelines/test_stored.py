"""What earlier releases stored still opens, and each step still gives what the newest of them holds."""

import csv
import hashlib
import json
import re
import shutil

import numpy as np
import pytest
import torch
from safetensors import safe_open

from sed_components.execute import execute
from sed_components.steps.files import CORPUS
from sed_components.stores import open_store
from sed_components.stores.base import Output
from sed_components.tracking.tracker import Relay
from sed_core.base import formats
from sed_core.base.errors import InputError
from sed_core.corpus.clips import Corpus
from sed_core.corpus.scores import Scores
from sed_core.detection import Detector
from sed_core.inference.frames import ClipFrames
from sed_pipelines.graph.jobs import STEPS
from support.stored import STORED, graph_of, write_inputs
from support.studies import records, sedlab

RELEASES = sorted(STORED.iterdir())
STALE = "its result has changed. Raise the step's version, then run: python tests/support/stored.py NAME"


def copy_of(release, tmp_path):
    home = shutil.copytree(release, tmp_path / "home")
    write_inputs(home)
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
    sizes = [Corpus.load(path).sizes for path in home.glob(f"store/*/*/{CORPUS}")]
    assert {"strong": 3, "weak": 3, "unlabelled": 2, "validation": 3, "test": 10} in sizes
    for shard in home.glob("store/extract/*/shard.safetensors"):
        clips = list(dict.fromkeys(formats.read_header(shard, "shard")["clips"]))
        assert len(ClipFrames.open([shard], clips, torch.device("cpu"))) == 2 * len(clips)

    results = {
        (row["arm"], row["metric"]): float(row["value"])
        for row in records(next(home.glob("store/report/*/results.csv")))
        if row["split"] == "test" and not row["class"]
    }
    found = json.loads(
        sedlab("compare", "fdy-crnn", "esa-net", "--out", "out", "--dataset", "sounds", "--json", cwd=home).stdout
    )
    for metric in ("psds2", "segment_f1_micro"):
        assert [found[metric][side] for side in "ab"] == pytest.approx(
            [results[arm, metric] for arm in ("fdy-crnn", "esa-net")]
        )

    raw = [Scores.load(path) for step in ("train", "predict") for path in home.glob(f"store/{step}/*/scores/test.*")]
    runs = records(home / "out/runs.csv")
    assert len(raw) == len(runs)
    for run in runs:
        detector, corpus = Detector.load(home / run["model"], "cpu", trust_code=True), home / run["dataset"]
        ours = [
            detector.scores(corpus / clip)[0]
            for clip in next(own for own in raw if (corpus / own.clips[0]).exists()).clips
        ]
        values = np.concatenate(ours).T
        assert sum(own.values.shape == values.shape and np.allclose(own.values, values, atol=1e-3) for own in raw) == 1
    assert "nothing to remove" not in sedlab("gc", "--store", "store", "--yes", cwd=home).stdout
    assert not list(home.glob("store/checkpoints/*/*"))


def test_the_first_releases_files_are_as_they_were_released():
    files = sorted(path for path in (STORED / "1").rglob("*") if path.is_file())
    listing = "".join(f"{formats.sha256_of(path)} {path.relative_to(STORED).as_posix()}\n" for path in files)
    assert (
        hashlib.sha256(listing.encode()).hexdigest()
        == "b6d320103939f0364997b5bed6cfa3520708ef01f4c744fdfa26ba37b478b363"
    )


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
TOLERANCES = {"extract": 1 / 16, "train": 2e-4, "predict": 2e-4}


@pytest.fixture(scope="module")
def rerun(tmp_path_factory):
    """The newest store after its study has been run on it again, with the steps that this took."""
    home = copy_of(RELEASES[-1], tmp_path_factory.mktemp("rerun"))
    stored = records(next(home.glob("store/report/*/results.csv")))
    log = sedlab("run", "stored.yaml", "--store", "store", "--out", "again", cwd=home).stderr
    return home, stored, set(re.findall(r"(?m)^(\w+) .*: done in", log))


def test_todays_code_gives_the_stored_results_without_redoing_a_dear_step(rerun):
    home, stored, done = rerun
    assert {step.name for step in STEPS if step.version} == {"download", *TOLERANCES}
    assert not done & TOLERANCES.keys(), STALE
    for ours, theirs in zip(records(home / "again/results.csv"), stored, strict=True):
        assert float(ours.pop("value") or "nan") == pytest.approx(float(theirs.pop("value") or "nan"), nan_ok=True)
        assert ours == theirs


@pytest.mark.parametrize("step", [*TOLERANCES, "resumed"])
def test_a_dear_step_on_the_stored_inputs_gives_the_stored_output(step, rerun, tmp_path):
    home, notes = shutil.copytree(rerun[0], tmp_path / "home"), []
    graph = graph_of(home)
    if step != "resumed":
        shutil.rmtree(home / "store/checkpoints")
    step = step.replace("resumed", "train")
    jobs = {job.key: job for job in map(graph.job, graph.committed()) if job.step.name == step}
    assert jobs.keys() == {path.name for path in RELEASES[-1].glob(f"store/{step}/*")}, f"{step}: {STALE}"
    resumes = (home / "store/checkpoints").exists()
    golden = (home / "store" / step).rename(home / "golden")
    for job in jobs.values():
        stored = Output.decode((golden / job.key / "manifest.json").read_bytes(), job.key)
        output = execute(job, graph.store, Relay(lambda method, given: notes.append(method)))
        assert output.files.keys() == stored.files.keys(), STALE
        assert output.outcome.facts == stored.outcome.facts, STALE
        assert_same((output, home / "store" / step / job.key), (stored, golden / job.key), TOLERANCES[step])
    assert ("note" in notes) == resumes
