"""From a folder of long and short recordings to detections, through the commands."""

import csv
import io
import os
import shutil
from dataclasses import replace
from pathlib import Path

import mlflow
import numpy as np
import pytest
import soundfile
import soxr

from sed_core.base.errors import InputError
from sed_core.corpus.events import Events
from sed_core.corpus.scores import Scores
from sed_core.detection import Detector
from sed_core.labels.reading import read_labels
from support.shared import shared
from support.studies import records, sedlab

RATE, FRAME, HERTZ = 16_000, 0.032, {"Café, door": 700, "=NA": 2500}
STUDY = """
seeds: 1
page: {examples: 1}
defaults:
  features: {n_fft: 512, hop: 512, mels: 16, clip_seconds: 2}
  model: {channels: [8, 8], pools: [[1, 2], [1, 2]], gru_width: 16}
  train: {steps: 250, batch: {weak: 16}, optimiser: {learning_rate: 0.01}, teacher: {decay: 0.9}}
arms:
  crnn: {extends: demo/crnn}
"""
STRONG = "--set", "train.batch={strong: 16, weak: 0}", "--set", "postprocess.threshold=search"


def recording(seconds, events, seed=0):
    time = np.arange(round(seconds * RATE)) / RATE
    noise = soxr.resample(np.random.default_rng(seed).normal(0, 0.02, len(time)), 12_000, RATE)[: len(time)]
    return noise + sum(
        0.3 * np.sin(2 * np.pi * HERTZ[name] * time) * ((on <= time) & (time < off)) for on, off, name in events
    )


def write_folder(root, lengths, labelled, most_events=None):
    root.mkdir()
    rng, truth = np.random.default_rng(0), {}
    for number, seconds in enumerate(lengths):
        slots = rng.permutation(np.arange(0, seconds - 0.6, 1.3))[:most_events]
        names = rng.choice(list(HERTZ), len(slots))
        truth[f"r{number}"] = events = [
            (on, on + rng.uniform(0.3, 0.6), str(n)) for on, n in zip(slots, names, strict=True)
        ]
        soundfile.write(root / f"r{number}.flac", recording(seconds, events, number), RATE)
        if labelled:
            (root / f"r{number}.txt").write_text("".join(f"{on}\t{off}\t{name}\n" for on, off, name in events))
    return truth


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    write_folder(folder / "mine", [0.3, 0.9, 2, 2.01, 45, *np.linspace(1, 12, 20)], labelled=True)
    (folder / "study.yaml").write_text(STUDY)
    assert (
        "overlapping windows of 2 s"
        in sedlab("run", "study.yaml", "--data", "mine", *STRONG, "--out", "out", cwd=folder).stderr
    )
    return folder


@pytest.fixture(scope="module")
def model(home):
    return Path(records(home / "out/runs.csv")[0]["model"])


@pytest.fixture(scope="module")
def detector(model):
    return Detector.load(model, "cpu")


def figures(out):
    return {
        row["metric"]: float(row["value"])
        for row in records(out / "results.csv")
        if row["split"] == "test" and not row["class"]
    }


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def test_a_folder_trains_as_it_lies(home):
    assert figures(home / "out")["event_f1_macro"] > 0.95


@pytest.mark.parametrize("split", ["validation", "test"])
def test_detect_gives_the_scores_and_events_of_the_evaluation(home, model, detector, split):
    raw = Scores.load(next(home.glob(f"sedlab-store/predict/*/scores/{split}.safetensors")))
    stored = read_labels(model.parent / f"events/{split}.tsv").events
    for number, clip in enumerate(raw.clips):
        values, edges = detector.scores(home / "mine" / clip)
        start, stop = raw.starts[number : number + 2]
        np.testing.assert_allclose(values.T, raw.values[:, start:stop], atol=1e-5)
        assert np.array_equal(np.round(edges * 1e6), raw.edges[start + number : stop + number + 1])
        assert edges[-1] == pytest.approx(soundfile.info(home / "mine" / clip).duration, abs=1e-6)
        found = [
            (each.label, round(each.onset * 1e6), round(each.offset * 1e6))
            for each in detector.detect(home / "mine" / clip)
        ]
        assert sorted(found) == sorted(stored.get(Path(clip).stem, []))


def test_a_window_scores_the_same_alone_and_in_a_batch(detector):
    samples = recording(30, [(0.2, 0.7, "=NA")])
    alone, among = (detector.scores(each, RATE)[0][:50] for each in (samples[: 2 * RATE], samples))
    np.testing.assert_allclose(alone, among, atol=1e-5)
    quicker = replace(detector, bfloat16=True).scores(samples[: 2 * RATE], RATE)[0][:50]
    assert 0 < abs(quicker - alone).max() < 0.03


@pytest.mark.parametrize(("rate", "channels", "suffix"), [(16_000, 1, "wav"), (44_100, 2, "flac"), (48_000, 1, "aiff")])
def test_an_event_is_one_and_in_place_wherever_windows_meet_and_at_any_rate(detector, tmp_path, rate, channels, suffix):
    # Windows start 1.6 s apart, so these events fall on every part of the overlap.
    events = [(1.2 + 3.3 * n, 1.7 + 3.3 * n, "Café, door") for n in range(10)]
    samples = soxr.resample(recording(34, events), RATE, rate)
    soundfile.write(tmp_path / f"a.{suffix}", np.tile(samples[:, None], channels), rate)
    found, at_own_rate = detector.detect(tmp_path / f"a.{suffix}"), detector.detect(recording(34, events), RATE)
    np.testing.assert_allclose([each[:2] for each in found], [each[:2] for each in at_own_rate], atol=FRAME + 1e-9)
    np.testing.assert_allclose([each[:2] for each in found], [each[:2] for each in events], atol=2 * FRAME)
    assert all(each.label == "Café, door" and 0.5 < each.confidence <= 1 for each in found)


@pytest.mark.parametrize("seconds", [0.3, 2.01, 10.01])
def test_an_event_at_the_very_end_is_found(detector, seconds):
    (found,) = detector.detect(recording(seconds, [(seconds - 0.25, seconds, "=NA")]), RATE)
    assert (found.label, found.onset, found.offset) == ("=NA", pytest.approx(seconds - 0.25, abs=0.07), seconds)


def test_the_three_formats_agree_and_no_label_file_is_replaced(home, model, tmp_path):
    sedlab("detect", model, home / "mine", "--out", "all.tsv", cwd=tmp_path)
    expected = read_labels(tmp_path / "all.tsv").events
    assert len(expected) > 20
    for name in ("raven", "audacity"):
        sedlab("detect", model, home / "mine", "--format", name, "--out", name, cwd=tmp_path)
        files = [read_labels(path).events for path in (tmp_path / name).glob("*.txt")]
        assert len(files) == 25
        assert {clip: events for file in files for clip, events in file.items() if events} == expected
    assert "event_f1_macro" in sedlab("score", "--truth", home / "mine", "--detections", "raven", cwd=tmp_path).stdout
    refused = sedlab(
        "detect", model, home / "mine", "--format", "audacity", "--out", home / "mine", cwd=tmp_path, code=2
    )
    assert "would replace" in refused.stderr


def test_a_broken_file_is_named_and_costs_no_other(model, tmp_path):
    folder = shutil.copytree(shared("data/odd-audio"), tmp_path / "odd")
    result = sedlab("detect", model, folder, "--threshold", 0, "--plot", "plots", cwd=tmp_path, code=2)
    assert result.stderr == f"Error: {folder}/empty_2c.wav holds no audio. Replace or remove it.\n"
    ends = {Path(row["filename"]).name: float(row["offset"]) for row in table(result.stdout)}
    assert ends == {
        name: pytest.approx(soundfile.info(folder / name).duration, abs=1e-6)
        for name in os.listdir(folder)
        if "empty" not in name
    }
    assert len(list((tmp_path / "plots").glob("*.png"))) == 13


def test_a_recording_that_lacks_the_models_band_is_named(model, tmp_path):
    for rate in (8000, RATE):
        soundfile.write(tmp_path / f"{rate}.wav", recording(1, []), rate)
    assert "up to 8 kHz: 8000.wav. " in sedlab("detect", model, ".", cwd=tmp_path).stderr


def test_a_rate_may_be_a_float(detector):
    samples = recording(2, [(0.5, 1, "=NA")])
    assert detector.detect(samples, float(RATE)) == detector.detect(samples, RATE) != []


def test_mix_keeps_out_of_its_bank(tmp_path):
    assert "is inside" in sedlab("mix", ".", "mixed", cwd=tmp_path, code=2).stderr


def test_a_model_loads_through_mlflow(home, detector):
    uri, audio = f"runs:/{records(home / 'out/runs.csv')[0]['mlflow_run_id']}/model", home / "mine/r9.flac"
    expected = detector.detect(audio)
    mlflow.set_tracking_uri(f"sqlite:///{home}/sedlab-store/mlflow/mlflow.db")
    try:
        found = mlflow.pyfunc.load_model(uri).predict([str(audio)])
        mlflow.register_model(uri, "doors")
    finally:
        mlflow.set_tracking_uri(None)
    assert list(found.itertuples(index=False)) == [(str(audio), *each) for each in expected] != []
    for given in (uri, "models:/doors/latest"):
        assert [float(row["onset"]) for row in table(sedlab("detect", given, audio, cwd=home).stdout)] == list(
            found.onset
        )
    assert "MLflow has no model" in sedlab("detect", "runs:/0/model", audio, cwd=home, code=2).stderr


@pytest.mark.parametrize("name", ["model.safetensors", "model.json"])
def test_an_altered_model_is_refused_by_name(model, tmp_path, name):
    path = shutil.copytree(model, tmp_path / "copy") / name
    path.write_bytes(path.read_bytes().replace(b"3", b"5"))
    with pytest.raises(InputError, match=f"{name} is truncated or altered"):
        Detector.load(tmp_path / "copy")


def test_tags_of_long_recordings_train_a_model_that_finds_where_the_sound_is(tmp_path):
    truth = write_folder(tmp_path / "mine", [12] * 40, labelled=False, most_events=1)
    (tmp_path / "mine/tags.csv").write_text(
        "file;tags\n" + "".join(f"{clip};{own[0][2]}\n" for clip, own in truth.items())
    )
    (tmp_path / "study.yaml").write_text(STUDY + "  tuned: {extends: crnn, postprocess: {threshold: search}}")
    # These tones are plain to hear at any share of a mixture, so the published mixup would teach scores near 0.5.
    unmixed = [f"--set=train.{each}" for each in ("augment.mixup=null", "steps=500", "calibration_clips=256")]
    result = sedlab(
        "run",
        "study.yaml",
        "--data",
        "mine",
        *unmixed,
        "--set",
        "data.whole_names=['Café, door']",
        "--out",
        "out",
        cwd=tmp_path,
    )
    assert "Clip mAP" in result.stdout
    assert figures(tmp_path / "out") == {"clip_f1_macro": 1, "clip_f1_micro": 1, "clip_map": 1}
    detector = Detector.load(records(tmp_path / "out/runs.csv")[0]["model"])
    for label, name in enumerate(detector.classes):
        values, edges = detector.scores(recording(20, [(10, 10.5, name)], seed=99), RATE)
        distance = abs(edges[1:] - 10.25)
        assert values[distance < 0.25, label].mean() > 0.5
        assert values[distance > 2.5].mean() < 0.1


def test_mix_makes_a_seeded_corpus_whose_labels_are_where_its_sounds_are(tmp_path):
    for name in HERTZ:
        (tmp_path / "bank" / name).mkdir(parents=True)
        for number in range(4):
            sound = recording(2, [(0.5, 0.9 + number / 10, name)]) - recording(2, [])
            soundfile.write(tmp_path / "bank" / name / f"{number}.wav", soxr.resample(sound, RATE, 44_100), 44_100)
    sizes = [
        f"--set={key}" for key in ("strong=6", "weak=6", "unlabelled=1", "validation=6", "test=6", "snr_db=[20,20]")
    ]
    for out, seed in (("a", 0), ("b", 0), ("c", 1)):
        sedlab("mix", "bank", out, *sizes, f"--set=seed={seed}", cwd=tmp_path)
    a, b, c = ([path.read_bytes() for path in sorted((tmp_path / out).rglob("*.*"))] for out in "abc")
    assert a == b != c
    assert read_labels(tmp_path / "a/metadata/train/weak.tsv").classes == set(HERTZ)
    lengths = {}
    for part in ("train/synthetic", "eval/public"):
        for clip, events in read_labels(tmp_path / f"a/metadata/{part}.tsv").events.items():
            power = np.square(soundfile.read(tmp_path / f"a/audio/{part}/{clip}.wav")[0]).reshape(-1, 160).mean(axis=1)
            edges = np.flatnonzero(np.diff(power > power.max() / 20, prepend=False, append=False)).reshape(-1, 2) / 100
            labelled = Events.repaired(1, 1, [(0, 0, *span) for _, *span in events])[0].rows[:, 2:] / 1e6
            np.testing.assert_allclose(edges, labelled, atol=0.021)
            lengths.setdefault(part, set()).update((name, round((off - on) / 1e5)) for name, on, off in events)
    assert not set.intersection(*lengths.values()), "a sound of the bank is in two splits"
    assert "can be trained on" in sedlab("check", "a", cwd=tmp_path).stdout
    assert "not an empty folder" in sedlab("mix", "bank", "a", cwd=tmp_path, code=2).stderr
