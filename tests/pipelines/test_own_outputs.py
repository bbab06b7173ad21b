"""What sedlab writes never becomes the truth, and what it did not write is never replaced unasked."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sed_components.sources import open_source
from sed_core.base.errors import InputError
from sed_core.scoring import score
from support.folders import audio, load, noted, table, write_files
from support.stored import STORED
from support.studies import records, sedlab, trained_in

STUDY = """
seeds: 1
page: {examples: 1}
defaults:
  features: {mels: 16}
  model: {channels: [4, 4], pools: [[2, 4], [1, 4]], gru_width: 4}
  train: {steps: 2}
arms:
  crnn: {extends: demo/crnn}
"""
FIELD = ["a", "b", "c"]
MODEL = min(STORED.glob("1/store/postprocess/*/model"))


def tagged():
    return {f"{name}/{number}.wav": None for name in ("Dog", "Cat") for number in range(8)}


def timed():
    return audio("{}.wav") | {"labels.tsv": table()}


def run(home, *more, code=0):
    return sedlab("run", STUDY, "--data", "data", *more, cwd=home, code=code)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    write_files((home := tmp_path_factory.mktemp("finished")) / "data", timed())
    run(home, "--store", "store", "--out", "out")
    return home


@pytest.fixture
def home(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "home")


@pytest.mark.parametrize(("store", "out"), [("data", "data"), ("data/Dog/cache", "data/Cat/tables")])
def test_a_second_run_equals_the_first_with_store_and_report_in_the_corpus(tmp_path, store, out):
    write_files(tmp_path / "data", tagged())
    first, results = run(tmp_path, "--store", store, "--out", out), (tmp_path / out / "results.csv").read_bytes()
    second = run(tmp_path, "--store", store, "--out", out)
    assert (second.stdout, (tmp_path / out / "results.csv").read_bytes()) == (first.stdout, results)
    assert (len(trained_in(first)), trained_in(second)) == (1, [])
    assert b"clip_f1_macro" in results


@pytest.mark.parametrize("seed", range(12))
def test_no_copy_of_a_store_or_a_report_changes_a_corpus_wherever_it_lies(finished, folder, tmp_path, seed):
    rng, root = np.random.default_rng(seed), folder(tagged() if seed % 2 else timed())
    before = load(root), open_source(str(root), tmp_path).digest()
    parts = [finished / "store", finished / "out", STORED / "1/store", next(finished.glob("store/postprocess/*"))]
    parts += finished.glob("store/mlflow/artifacts/*/artifacts")
    for number, part in enumerate(parts):
        place = root.joinpath(*rng.choice(["Dog", "test", "train", "labels", "x"], rng.integers(3)), f"copy{number}")
        # As `cp *` does, some copies lose their hidden files.
        shutil.copytree(part, place, ignore=shutil.ignore_patterns(".*") if rng.random() < 0.5 else None)
    assert (load(root), open_source(str(root), tmp_path).digest()) == before


@pytest.mark.parametrize("format_", ["audacity", "raven", "tsv"])
def test_detections_are_no_labels_until_they_are_edited_or_moved(folder, tmp_path, format_):
    before = load(root := folder(timed() | audio("field/{}.wav", FIELD)))
    sedlab("detect", MODEL, "data/field", "--format", format_, "--out", "data/field/", "--threshold", 0, cwd=tmp_path)
    assert load(root).clips == before.clips
    assert noted(load(root), "unedited detections")
    with pytest.raises(InputError, match="unedited output, which is no truth"):
        score(root / "field", detections=root / "field")

    def labelled(corpus):
        return {clip.path: clip.split for clip in corpus.clips if "field" in clip.path and clip.events}

    assert list(labelled(pseudo := load(root, pseudo_labels=True)).values()) == ["train"] * 3
    assert pseudo.subset("validation", "test") == before.subset("validation", "test")
    first = min(path for path in (root / "field").iterdir() if path.suffix in (".txt", ".tsv"))
    first.write_text("".join(first.read_text().splitlines(True)[:-1]))
    # A low confidence removes none of the events that the user kept.
    assert len(labelled(edited := load(root))) == (3 if format_ == "tsv" else 1)
    assert len(next(clip for clip in edited.clips if clip.path == "field/a.wav").events) >= 4
    if format_ != "tsv":
        (root / "labels").mkdir()
        shutil.move(next(root.glob("field/b*.txt")), root / "labels")
        assert sorted(labelled(load(root))) == ["field/a.wav", "field/b.wav"]


def test_pseudo_labels_are_not_scored_against_in_a_given_test_split(folder, tmp_path):
    root = folder(timed() | audio("test/{}.wav", FIELD) | {"test/a.txt": "0\t1\tDog"})
    sedlab("detect", MODEL, "data/test", "--out", "data/found.csv", "--threshold", 0, cwd=tmp_path)
    assert [(clip.path, clip.tags) for clip in load(root, pseudo_labels=True).subset("test")] == [
        ("test/a.wav", ("Dog",))
    ]
    rows = list(csv.DictReader((root / "found.csv").read_text().splitlines()))
    assert (rows[0]["filename"], rows[0]["onset"]) == ("data/test/a.wav", "0.000000")


def test_detections_that_the_shell_redirects_are_no_labels_either(folder, tmp_path):
    before = load(root := folder(timed() | audio("field/{}.wav", FIELD)))
    with (root / "events.tsv").open("w") as file:
        command = [sys.executable, "-m", "sed_pipelines", "detect", MODEL, root / "field", "--threshold", "0"]
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
    assert (load(root).clips, noted(load(root), "unedited detections")) == (before.clips, True)


@pytest.mark.parametrize("name", ["results.csv", "report.md", "classes.csv", "study.json", "summary.tex"])
def test_a_run_replaces_no_file_of_the_users(tmp_path, name):
    write_files(tmp_path, {f"out/{name}": "mine"} | {f"data/{file}": text for file, text in timed().items()})
    result = run(tmp_path, "--out", "out", code=2)
    assert f"would replace out/{name}" in result.stderr
    assert ((tmp_path / "out" / name).read_text(), trained_in(result)) == ("mine", [])


def test_a_copied_lock_makes_no_file_beside_it_ours(home):
    write_files(home / "paper", {"results.csv": "my,results\n", "report.md": "Mine"})
    shutil.copy(next(home.rglob("data-lock.json")), home / "paper")
    assert "paper/report.md, paper/results.csv" in run(home, "--out", "paper", code=2).stderr


def test_an_edited_table_is_the_users_until_they_say_otherwise(home):
    (home / "out/summary.md").write_text("my notes")
    assert "--overwrite" in run(home, "--store", "store", "--out", "out", code=2).stderr
    sedlab("run", STUDY + "tables: {other: {}}", "--data", "data", "--store", "store", "--out", "out", cwd=home)
    assert [path.name for path in home.glob("out/summary.*")] == ["summary.md"]
    run(home, "--store", "store", "--out", "out", "--overwrite")
    assert "PSDS1" in (home / "out/summary.md").read_text()


@pytest.mark.parametrize("has_list", [True, False])
def test_an_output_folder_of_the_release_counts_as_ours(home, has_list):
    (home / "out/.sedlab-written").unlink()
    if has_list:
        (home / "out/old.pdf").touch()
        names = {path.name for path in (home / "out").iterdir()} - {"runs.csv", "study.json"}
        (home / "out/.sedlab-files").write_text("\n".join(names))
    (home / "out/notes.csv").write_text("mine")
    run(home, "--store", "store", "--out", "out", "--set", "metrics.event.collar=0.1")
    assert '"collar": 0.1' in (home / "out/study.json").read_text()
    assert ((home / "out/notes.csv").read_text(), (home / "out/old.pdf").exists()) == ("mine", False)


@pytest.mark.parametrize("command", ["detect", "score", "compile"])
def test_no_other_command_replaces_a_file_of_the_users(folder, tmp_path, command):
    folder({"a.wav": None, "t.tsv": table(names=["a"]), "scores/a.tsv": "onset\toffset\tDog\n0\t2\t0.6\n"})
    name, options = {
        "detect": ("a.png", [MODEL, "data/a.wav", "--plot", "."]),
        "score": ("a.png", ["--truth", "data/t.tsv", "--scores", "data/scores", "--plot", "a.png"]),
        "compile": ("a.yaml", ["--out", "a.yaml"]),
    }[command]
    (file := tmp_path / name).write_text("mine")
    assert "--overwrite" in sedlab(command, *options, cwd=tmp_path, code=2).stderr
    assert file.read_text() == "mine"
    sedlab(command, *options, "--overwrite", cwd=tmp_path)
    sedlab(command, *options, cwd=tmp_path)
    assert file.stat().st_size > 1000


def test_the_page_holds_a_users_audio_only_on_request_and_says_what_is_no_plain_result(home):
    assert "data:audio" not in (page := (home / "out/report.html").read_text())
    assert "Example: " in page
    result = run(
        home, "--store", "store", "--out", "out", "--set", "page.audio=true", "--set", "postprocess.threshold=1"
    )
    assert "data:audio" in (home / "out/report.html").read_text()
    assert "(too few clips; nothing detected)" in result.stdout


@pytest.mark.parametrize("damage", ["altered", "missing", "manifest"])
def test_a_damaged_shard_is_made_again(home, damage):
    shard = min(home.glob("store/extract/*/shard.safetensors"))
    whole, weights = (
        shard.read_bytes(),
        Path(records(home / "out/runs.csv")[0]["model"], "model.safetensors").read_bytes(),
    )
    shutil.rmtree(home / "store/train")
    if damage == "missing":
        shard.unlink()
    else:
        (shard if damage == "altered" else shard.with_name("manifest.json")).write_bytes(whole[:-2] + b"ab")
    run(home, "--store", "store", "--out", "out")
    assert shard.read_bytes() == whole
    assert next(home.glob("store/train/*/model/model.safetensors")).read_bytes() == weights
