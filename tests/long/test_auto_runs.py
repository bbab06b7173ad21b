"""`auto` learns corpora of any scale, with no setting but the collar."""

import json
from collections import Counter

import pytest
import yaml

import sedlab as api
from support.studies import records, sedlab, trained_in
from support.tones import EXTREMES, Tones

pytestmark = pytest.mark.long


def held_out(made, tmp_path, *overrides):
    options = [word for override in overrides for word in ("--set", override)]
    run = sedlab("run", "auto", "--data", made.write(tmp_path / "tones"), *options, cwd=tmp_path)
    rows = records(tmp_path / "sedlab-out/auto/results.csv")
    return {row["metric"]: float(row["value"]) for row in rows if (row["split"], row["class"]) == ("test", "")}, run


@pytest.mark.parametrize("name", EXTREMES)
def test_events_are_found(name, tmp_path):
    made, collar = EXTREMES[name]
    # A budget this small has no trials, which would find that these chords differ by their pitch alone.
    own = ["train.augment.pitch=null", "auto.budget=0.15"] if made.voices > 1 else ["auto.budget=0.05"]
    values, run = held_out(made, tmp_path, f"metrics.event.collar={collar}", *own)
    assert values["event_f1_macro"] > 0.8
    rows = [line.split("\t") for line in (tmp_path / "tones/labels.tsv").read_text().splitlines()]
    counts = Counter(label for file, *_, label in rows if label and file.startswith("test/"))
    assert ("too little data to score" in run.stdout) == (min(counts.values()) < 10)


def test_tags_alone_are_learnt(tmp_path):
    made = Tones(classes=3, chance=0.3, clips={"train": 60, "validation": 30, "test": 30}, is_timed=False)
    assert held_out(made, tmp_path, "auto.budget=0.06")[0]["clip_map"] > 0.9


def test_a_run_explains_itself_and_leaves_a_study_that_repeats_it(tmp_path):
    folder = Tones().write(tmp_path / "tones")
    options = "--data", folder, "--set", "train.steps=40", "--set", "metrics.event.collar=0.15", "--seeds", 2
    run = sedlab("run", "auto", *options, cwd=tmp_path)
    labels = [label.rpartition(", ")[0] for label in trained_in(run)]
    trials = [f"auto, trial {variant}" for variant in ("guesses", "with mixup", "without pitch shifts")]
    assert labels == ["auto, seed 0", "auto, seed 1", *trials]
    out = tmp_path / "sedlab-out/auto"
    for text in (run.stdout, (out / "report.md").read_text(), (out / "report.html").read_text()):
        assert "the collar of 150 ms needs three frames" in text
        assert "in short trials, frame mAP was" in text
    # Trials never meet the held-out split.
    predicted = [
        sorted(path.stem for path in each.iterdir()) for each in tmp_path.glob("sedlab-store/predict/*/scores")
    ]
    assert sorted(predicted) == [["test", "validation"]] * 2 + [["validation"]] * 3

    study, record = yaml.safe_load((out / "derived.yaml").read_text()), json.loads((out / "study.json").read_text())
    assert study["metrics"] == {"event": {"collar": 0.15}}
    assert study["arms"]["auto"]["features"]["hop"] == record["study"]["grid"][folder.name]["auto"]["features"]["hop"]
    assert trained_in(sedlab("run", out / "derived.yaml", cwd=tmp_path)) == []
    assert records(tmp_path / "sedlab-out/derived/results.csv") == records(out / "results.csv")
    assert api.plan("auto", folder, overrides=options[3:6:2], store=tmp_path / "sedlab-store").to_train == 0

    detector = api.load(records(out / "runs.csv")[0]["model"])
    assert len(detector.network.members) == 3
    assert detector.scores(folder / "test/0.wav")[0].shape == (72, 2)
