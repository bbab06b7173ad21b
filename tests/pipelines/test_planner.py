from functools import partial

import pytest

from sed_core.base.errors import InputError
from sed_core.base.settings import fingerprint
from sed_core.corpus.facts import CorpusFacts
from sed_pipelines.study.fitting import fit_arm
from sed_pipelines.study.planner import Request, plan_study

SWEEPS = """
datasets: {one: , two: {path: corpora/two}}
arms:
  base: {extends: published/crnn}
  fpsl: {extends: published/crnn+fpsl}
  window: {extends: fpsl, sweep: {train.loss.fpsl.window: [1, 2, 4]}}
  filter: {extends: base, sweep: {postprocess.median: [3, 5]}}
tables:
  windows: {arms: [base, window]}
  filters: {arms: [filter]}
"""


@pytest.fixture
def plan(tmp_path):
    def planned(text=SWEEPS, **options):
        (tmp_path / "mine.yaml").write_text(text)
        return plan_study(Request(str(tmp_path / "mine.yaml"), **options))

    return planned


@pytest.mark.parametrize("name", ["demo", "quick", "published"])
def test_built_in_studies_plan_without_data_and_compare_like_with_like(name):
    arms = plan_study(Request(name)).arms
    assert list(arms["crnn"].train.batch.sizes) == ["weak"]
    assert list(arms["conformer"].train.batch.sizes) == ["strong", "weak", "unlabelled"]
    for setting in ("features", "normalise", "train", "postprocess"):
        assert getattr(arms["conformer"], setting) == getattr(arms["esa-net"], setting)
    assert plan_study(Request(name, overrides=["train.loss.fpsl=null"])).arms["crnn+fpsl"] == arms["crnn"]


def test_identical_arms_train_once(plan, tmp_path):
    study = plan()
    assert study.tables["windows"].arms == ("base", "window[window=1]", "window[window=2]", "window[window=4]")
    assert (len(study.cells), len(study.trainings())) == (2 * 7 * 3, 2 * 4 * 3)
    assert study.datasets["two"].path == str(tmp_path / "corpora/two")


def test_only_picks_arms_tables_and_data_sets(plan):
    study = plan(only=["filters", "two"])
    assert (list(study.arms), list(study.tables)) == (["filter[median=3]", "filter[median=5]"], ["filters"])
    assert list(study.datasets) == ["two"]
    assert plan(only=["base"]).tables["windows"].arms == ("base",)
    assert plan(only=["fpsl"]).tables["summary"].arms == ("fpsl",)


def test_data_by_name_fills_one_set_and_without_a_name_replaces_them(plan):
    assert plan(data=["one=/x/y"]).datasets.keys() == {"one", "two"}
    assert {name: each.path for name, each in plan(data=["/x/y/", "/x/a=b"]).datasets.items()} == {
        "y": "/x/y",
        "a=b": "/x/a=b",
    }


def test_set_reaches_every_arm_but_switches_no_section_on():
    overrides = ["train.steps=7", "train.loss.fpsl.window=4", "model.branch=m-mhsa", "crnn:model.dropout=1e-1"]
    study = plan_study(
        Request("published", overrides=[*overrides, "metrics.event.collar=0.02", "postprocess.median=5"])
    )
    assert {(arm.train.steps, arm.train.epochs, arm.postprocess.median) for arm in study.arms.values()} == {
        (7, None, 5)
    }
    assert (study.arms["crnn"].train.loss.fpsl, study.arms["crnn+fpsl"].train.loss.fpsl.window) == (None, 4)
    assert (study.arms["crnn"].model.dropout, study.arms["crnn+fpsl"].model.dropout) == (0.1, 0.5)
    assert (study.arms["esa-net"].model.branch_ff, study.metrics.event.collar) == (64, 0.02)


def test_a_mapping_in_set_switches_no_section_on_either_and_a_swept_arm_can_be_named(plan):
    overrides = [
        "train.loss.fpsl={threshold: 0.5, weight: 1}",
        "window[window=2]:train.steps=5",
        "base:train.augment.noise={}",
    ]
    arms = plan(overrides=overrides).arms
    assert (arms["base"].train.loss.fpsl, arms["fpsl"].train.loss.fpsl.threshold) == (None, 0.5)
    assert [name for name, arm in arms.items() if arm.train.steps == 5] == ["window[window=2]"]
    assert [name for name, arm in arms.items() if arm.train.augment.noise] == ["base"]


def test_spelling_of_numbers_and_threads_do_not_change_a_key():
    def key(*overrides):
        return fingerprint(plan_study(Request("published", overrides=overrides)).arms["crnn"].recipe)

    assert key() == key("train.optimiser.learning_rate=1e-3", "features.hop=256.0", "train.threads=3")
    assert key() != key("train.precision=float32")


ARM = "arms: {a: {extends: quick/crnn, %s}}"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 30))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (ARM % "train: {stepz: 3}", {}, "arm a: train: unknown setting 'stepz'. Did you mean 'steps'"),
        (ARM % "model: {gru_widht: 3}", {}, "arm a: model: unknown setting 'gru_widht'. Did you mean 'gru_width'"),
        (ARM % "train: {loss: {fpsl: {windw: 3}}}", {}, "train.loss.fpsl: unknown setting 'windw'"),
        (ARM % "model: {kind: rnn}", {}, "model.kind: .*'rnn'.*'crnn'"),
        (ARM % "model: {dropout: 2}", {}, "model: dropout must be at most 0.99, not 2"),
        (ARM % "model: {dropout: .nan}", {}, "model.dropout: should be a finite number"),
        (ARM % "train: {steps: yes}", {}, "train.steps: should be a number"),
        (ARM % "postprocess: {median: wide}", {}, "postprocess.median: should be .*integer.* or 'search', not 'wide'"),
        (ARM % "features: {mels: 16}", {}, "more than features.mels"),
        (ARM % "sweep: {train.steps: 3}", {}, "must give a list"),
        ("arms: {a: {extends: quick/crn}}", {}, "Did you mean 'quick/crnn'"),
        ("arms: {a: {extends: b}, b: {extends: a}}", {}, "extends itself"),
        ("arms: {a: {}}", {}, "model: this setting is required"),
        ("arms:\n  a: {}\n  a: {}", {}, "line 3 .* 'a' is given twice"),
        ("arm: {}", {}, "Did you mean 'arms'"),
        ("[", {}, "not valid YAML"),
        (BOMB, {}, "expands to more than"),
        (SWEEPS + "  ../x: {}", {}, "table name"),
        (SWEEPS + "  x: {arms: [bas]}", {}, "Did you mean 'base'"),
        (SWEEPS + "  x: {metrics: [psds]}", {}, "unknown metric 'psds'"),
        (SWEEPS, {"overrides": ["train.augment.noise={}"]}, "on in every arm"),
        (SWEEPS, {"overrides": ["base:model.kind=fdy-crnn"]}, "each kind has its own sizes"),
        (SWEEPS, {"overrides": ["postprocess.threshold=50"]}, "from 0 to 1"),
        (SWEEPS + "  results: {}", {}, "taken by another file"),
        ("description: 2024-13-45", {}, "not valid YAML"),
        (SWEEPS, {"seeds": 0}, "seeds must be at least 1"),
        (SWEEPS, {"seeds": 10**9}, "the limit is 10,000"),
        (SWEEPS, {"only": ["windws"]}, "Did you mean 'windows'"),
        (SWEEPS, {"overrides": ["train.step=1"]}, "Did you mean 'train.steps'"),
        (SWEEPS, {"overrides": ["train.steps"]}, "write KEY=VALUE"),
        (SWEEPS, {"overrides": ["postprocess.median=9"]}, "'filter' sweeps postprocess.median"),
        (SWEEPS, {"data": ["/a/x", "/b/x"]}, "two data sets are named 'x'"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_study_is_refused_with_its_cause(plan, text, options, message):
    with pytest.raises(InputError, match=message):
        plan(text, **options)


def fitted(study, arm, subsets, seconds=10, timed=True, overrides=()):
    sizes = dict.fromkeys(subsets.split(), 5)
    facts = CorpusFacts(sizes=sizes, seconds=sizes, longest_seconds=seconds, is_timed=timed)
    return fit_arm(plan_study(Request(study, overrides=overrides)).arms[arm], facts, "here")


def test_only_the_papers_studies_cut_and_they_say_so():
    arm, notes = fitted("quick", "crnn", "weak test", 11)
    assert (arm.features.clip_seconds, notes) == (11, [])
    for study in ("quick", "published"):
        assert "in overlapping windows of 10 s" in fitted(study, "conformer", "weak validation", 3600)[1][0]
    for study, name in (("fpsl", "crnn"), ("esa-net", "t-mhsa")):
        assert "are cut at features.clip_seconds (10 s)" in fitted(study, name, "weak validation", 11)[1][0]
    with pytest.raises(InputError, match="the limit is 60 s"):
        fitted("quick", "crnn", "weak test", 61, overrides=["features.pad=waveform"])


def test_what_would_silently_ruin_a_training_on_strong_labels_is_fitted():
    strong = ["crnn:train.batch={strong: 8, weak: 0}"]
    arm, notes = fitted("quick", "crnn", "strong test", 2, overrides=strong)
    assert (arm.train.augment.time_mask.seconds[1], arm.postprocess.mask_with_clip, len(notes)) == (0.4, False, 2)
    with pytest.raises(InputError, match="no loss trains their scores"):
        fitted("quick", "crnn", "strong test", timed=False, overrides=strong)


def test_an_arm_trains_on_what_there_is_or_says_what_it_needs():
    arm, notes = fitted("quick", "conformer", "strong validation")
    assert (arm.train.batch.sizes, len(notes)) == ({"strong": 8}, 2)
    assert fitted("quick", "crnn+fpsl", "strong test")[0].train.batch.strong_as_weak
    assert fitted("quick", "crnn+fpsl", "strong weak test")[0].train.batch.strong_as_weak is False
    with pytest.raises(InputError, match="validation split, and there is none"):
        fitted("quick", "conformer", "strong weak test")


def test_branches_by_duration_come_from_the_training_labels():
    arm = plan_study(Request("quick", overrides=["esa-net:model.duration_groups=2"])).arms["esa-net"]
    facts = partial(CorpusFacts, sizes={"strong": 1, "validation": 1}, seconds={}, longest_seconds=10, is_timed=True)
    assert fit_arm(arm, facts(typical_seconds=[9, 1, 8, 3, 2]), "here")[0].model.branch_of == (1, 0, 1, 0, 0)
    with pytest.raises(InputError, match="needs strong training labels of every class"):
        fit_arm(arm, facts(typical_seconds=[9, 0]), "here")
