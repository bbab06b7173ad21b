"""`auto`: the fingerprint, the rules and the trials."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

import sedlab as api
from sed_core.audio.survey import take_fingerprint
from sed_core.base.errors import InputError
from sed_core.corpus.facts import CorpusFacts
from sed_core.frontends.mel_scale import empty_bands
from sed_pipelines.auto.rules import derive, trial_arms
from sed_pipelines.study.fitting import fit_arm
from sed_pipelines.study.planner import Request, plan_study
from support.folders import load
from support.shared import ROOT
from support.tones import EXTREMES, Tones


def measured(root):
    return take_fingerprint(load(root), lambda clip: (root / clip.path).read_bytes(), "auto")


def given(*overrides, study="auto", arm="auto"):
    return plan_study(Request(study, overrides=overrides)).arms[arm]


def derived(corpus, *overrides, collar=0.2, scores=None, **which):
    return derive(given(*overrides, **which), corpus, collar, "here", scores)[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return Tones().write(tmp_path_factory.mktemp("tones"))


@pytest.fixture(scope="module")
def tones(folder):
    return measured(folder)


def test_the_fingerprint_has_the_corpus_as_it_was_made(tones):
    assert tones.seconds == pytest.approx({"strong": 16 * 3.6, "validation": 8 * 3.6})
    assert (tones.sound.rates, tones.overlap, tones.long_clip) == ((16_000,), 0, 3.6)
    assert tones.density == pytest.approx(0.8 / 3, rel=0.15)
    assert 500 < tones.sound.band_hz[0] < 1000 < 2000 < tones.sound.band_hz[1] < 4000
    assert -26 < tones.sound.level_dbfs[0] < tones.sound.level_dbfs[1] < -18
    for each in tones.classes:
        assert 0.24 <= each.short_event < each.typical_event < each.long_event <= 0.36
        assert each.short_gap > 0.9


def test_nothing_of_the_held_out_split_is_in_the_fingerprint(tones, folder):
    corpus = load(folder)
    altered = {"duration": 10**9, "tags": ("other",), "events": (("other", 0, 5),), "path": "missing.wav"}
    clips = tuple(replace(clip, **altered) if clip.split == "test" else clip for clip in corpus.clips)
    corpus = replace(corpus, clips=clips, classes=(*corpus.classes, "other"))
    assert take_fingerprint(corpus, lambda clip: (folder / clip.path).read_bytes(), "auto") == tones


@pytest.mark.parametrize("name", EXTREMES)
def test_the_front_end_holds_the_events_at_any_scale(name, tmp_path):
    made, collar = EXTREMES[name]
    arm = derived(measured(made.write(tmp_path)), collar=collar)
    features = fit_arm(arm, CorpusFacts.of(load(tmp_path)), "")[0].features
    assert features.min_hz < made.band[0] <= made.band[1] < features.top_hz <= made.rate / 2
    assert made.event / 150 < arm.output_grid.frame_seconds <= min(made.event / 1.9, collar / 2.9)
    assert features.clip_seconds >= made.event
    assert features.frames <= 641
    assert bool(arm.train.batch.by_class) == (name in ("200 classes", "mostly empty"))


def test_any_fingerprint_gives_a_valid_arm_within_its_budget(tones):
    rng, start = np.random.default_rng(0), given()

    def spread(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    for _ in range(150):
        rate, event, budget = int(spread(100, 768_000)), spread(1e-4, 3000), spread(0.01, 1000)
        timed = {"short_event": event / 2, "typical_event": event, "long_event": event * 3, "short_gap": event / 9}
        timed = timed if rng.random() < 0.8 else dict.fromkeys(timed)
        low = spread(1, rate / 2.1)
        band = (low, spread(low * 1.01, rate / 2)) if rng.random() < 0.8 else None
        kinds = [("strong",), ("weak",), ("strong", "weak")][rng.integers(3)]
        corpus = replace(
            tones,
            seconds={kind: spread(1, 1e6) for kind in kinds},
            long_clip=event * spread(1, 1000),
            classes=(replace(tones.classes[0], training_events=int(spread(1, 1e4)), **timed),),
            sound=replace(tones.sound, usual_rate=rate, band_hz=band),
        )
        arm = derive(replace(start, auto=replace(start.auto, budget=budget)), corpus, spread(1e-3, 10), "")[0]
        frames = arm.train.steps * sum(arm.train.batch.sizes.values()) * arm.features.frames
        assert 0 < frames <= budget * 1.1e7
        assert set(arm.train.batch.sizes) == set(kinds)
        assert empty_bands(arm.features) == 0


def test_a_larger_budget_buys_a_wider_network_more_steps_and_an_ensemble(tones):
    corpus = replace(tones, seconds={"strong": 20_000})
    small, usual, large = (derived(corpus, f"auto.budget={budget}") for budget in (0.1, 1, 100))
    assert small.train.steps < usual.train.steps < large.train.steps
    assert usual.model.channels < large.model.channels
    assert (usual.model.members, usual.train.threads) == (1, 1)
    assert large.model.members > 1
    assert large.train.threads is None
    assert small.features == usual.features == large.features


def test_no_rule_changes_what_the_user_sets(tones):
    # 16 kHz is also what the rules start from.
    own = "features.sample_rate=16000", "features.mels=24", "train.epochs=3", "train.augment.mixup.alpha=2"
    arm, decisions = derive(given(*own), tones, 0.2, "")
    assert derived(tones).features.sample_rate < 16_000
    assert (arm.features.sample_rate, arm.features.hop, arm.features.mels) == (16_000, 1067, 24)
    assert (arm.train.epochs, arm.train.steps, arm.train.augment.mixup.alpha) == (3, None, 2)
    assert "features.sample_rate as you set it" in str(decisions[0])
    assert list(trial_arms(given(*own), tones, 0.2, "")) == ["guesses", "without pitch shifts"]
    study = "arms: {mine: {extends: auto/auto, train: {augment: {shift: null}}, sweep: {features.hop: [100]}}}"
    arm = derived(tones, study=study, arm="mine[hop=100]")
    assert (arm.features.hop, arm.train.augment.shift) == (100, None)


def test_any_arm_takes_the_derived_front_end_and_keeps_its_method(tones):
    for study, name in itertools.product(("quick", "published"), ("crnn+fpsl", "conformer", "esa-net")):
        before, arm = given(study=study, arm=name), derived(tones, "auto=front-end", collar=0.03, study=study, arm=name)
        assert replace(arm, features=before.features, auto=None) == before
        assert empty_bands(arm.features) == 0
        assert arm.output_grid.frame_seconds == pytest.approx(0.01, rel=0.05)
        assert (arm.features.mels, arm.features.clip_seconds) == (before.features.mels, pytest.approx(1.28, rel=0.05))


def test_a_users_network_gets_the_rest_of_the_recipe(tones, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    study = "{code: [mine.py], arms: {tcn: {extends: auto/auto, model: {kind: 'mine:Tcn'}}}}"
    arm = derived(tones, study=study, arm="tcn")
    assert (arm.model.kind, arm.train.targets) == ("mine:Tcn", "nearest")
    assert arm.output_grid.frame_seconds == pytest.approx(0.2 / 3, rel=0.01)


def test_only_a_clear_gain_in_a_trial_overturns_a_guess(tones):
    trials = trial_arms(given(), tones, 0.2, "")
    assert {name: bool(arm.train.augment.mixup) for name, arm in trials.items()} == {
        "guesses": False,
        "with mixup": True,
        "without pitch shifts": False,
    }
    assert not derived(tones, scores={"guesses": 0.5, "with mixup": 0.54}).train.augment.mixup
    assert derived(tones, scores={"guesses": 0.5, "with mixup": 0.56}).train.augment.mixup.union

    tagged = replace(tones, seconds={"weak": 100, "validation": 10})
    scores = {"guesses": 0.5, "without mixup": 0.4, "without pitch shifts": 0.5, "without labels from loudness": 0.7}
    assert trial_arms(given(), tagged, 0.2, "").keys() == scores.keys()
    train = derived(tagged, scores=scores).train
    assert (bool(train.augment.mixup), train.augment.pitch, train.loss.foreground) == (True, 0.1, None)
    assert trial_arms(given("auto.budget=0.2"), tagged, 0.2, "") == {}


def test_with_too_little_data_it_says_so(tmp_path, folder):
    notes = api.check(EXTREMES["five events a class"][0].write(tmp_path), study="auto").notes
    assert any(note.startswith("too little data to score: 3 of 3 classes have fewer than 10") for note in notes)
    assert not any("too little" in note for note in api.check(folder, study="auto").notes)


def test_check_names_mel_bands_that_hold_no_bin(folder):
    notes = api.check(folder, only=["crnn"], overrides={"features.n_fft": 128, "features.hop": 64}).notes
    assert any("7 of its 64 mel bands lie between the FFT's bins" in note for note in notes)


def test_a_setting_that_cannot_hold_is_refused(folder):
    with pytest.raises(InputError, match=r"with the settings that auto derives: .*min_hz must be below"):
        api.check(folder, study="auto", overrides={"features.min_hz": 9000})  # the recordings end at 8 kHz
    with pytest.raises(InputError, match=r"auto\.derive"):
        given("auto=everything")


@pytest.mark.parametrize(
    ("study", "overrides"),
    [
        ("arms: {a: {extends: quick/crnn}}", ["features.min_hz=100", "auto=front-end"]),
        ("{defaults: {features: {min_hz: 100}}, arms: {a: {extends: quick/crnn, auto: front-end}}}", []),
        ("arms: {a: {extends: auto/auto, auto: {keep: [train.steps]}, features: {min_hz: 100}}}", []),
    ],
)
def test_a_setting_is_kept_wherever_it_stands(tones, study, overrides):
    assert derived(tones, *overrides, study=study, arm="a").features.min_hz == 100


def test_the_rules_build_on_the_users_settings(tones):
    filters = derived(tones, "postprocess.median=9").postprocess
    assert (filters.median, filters.boxes) == (9, None)
    assert derived(tones, "features.min_hz=5000").features.top_hz == 8000
    ultrasonic = replace(tones, sound=replace(tones.sound, usual_rate=250_000))
    assert derived(ultrasonic, "features.min_hz=30000").features.sample_rate == 250_000
    assert derived(tones, "features.clip_seconds=null").features == derived(tones).features
    assert derived(tones, "model.subframes=null").output_grid == derived(tones).output_grid
    assert list(derived(tones, "train.batch.strong=0").train.batch.sizes) == ["weak"]
    assert derived(tones, "train.batch.strong=4").model.members == 1


def test_a_derived_front_end_leaves_events_that_the_arms_median_filter_keeps(tmp_path):
    folder = Tones(event=0.05, slots=20).write(tmp_path)
    for study in ("quick", "published"):
        assert any("too short" in note for note in api.check(folder, study=study).notes)
        assert not any(
            "too short" in note for note in api.check(folder, study=study, overrides=["auto=front-end"]).notes
        )
    assert any("too short" in note for note in api.check(folder, study="auto", overrides=["features.hop=2000"]).notes)


def test_a_stray_label_does_not_decide_the_frames(tmp_path):
    folder = Tones(event=2, slots=2).write(tmp_path)
    before = derived(measured(folder))
    with (folder / "labels.tsv").open("a") as labels:
        labels.write("train/0.wav\t0.010\t0.012\todd\n")
    assert derived(measured(folder)).output_grid.frame_seconds == pytest.approx(before.output_grid.frame_seconds, 0.01)
    assert any("too short" in note and "'odd'" in note for note in api.check(folder, study="auto").notes)


def test_a_class_that_only_fast_recorders_hear_is_heard(tmp_path):
    Tones().write(tmp_path / "birds")
    labels = Tones(rate=96_000, band=(30_000, 30_000), classes=1).write(tmp_path / "bats") / "labels.tsv"
    labels.write_text(labels.read_text().replace("c0", "bat"))
    assert derived(measured(tmp_path)).features.top_hz > 30_000
    assert any("some recordings end at 8 kHz" in note for note in api.check(tmp_path, study="auto").notes)


def test_every_member_of_an_ensemble_gets_some_of_a_few_tags(tones, folder):
    seconds = {"strong": 360, "weak": 4, "validation": 30}
    facts = replace(CorpusFacts.of(load(folder)), sizes=dict.fromkeys(seconds, 1), seconds=seconds)
    arm = fit_arm(derived(replace(tones, seconds=seconds)), facts, "")[0]
    assert arm.train.batch.weak == arm.model.members == 3
