"""A user's own network, loss, augmentation and front end."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from mlflow import MlflowClient, pyfunc

import sedlab
from sed_core.models.registry import build_network
from support.shared import ROOT, shared
from support.studies import sedlab as command
from support.studies import trained_in

EXAMPLES = ROOT / "examples"
OTHERS = """
import numpy as np
import torch
from torch import nn

class Frozen(nn.Module):
    def __init__(self, features: int, classes: int, width: int = 4):
        super().__init__()
        self.fixed, self.head = nn.Linear(features, width).requires_grad_(False), nn.Linear(width, classes)
        nn.init.constant_(self.fixed.weight, 0.01)

    def forward(self, x):
        return self.head(self.fixed(x))

def energies(samples, *, hop: int, bands: int = 3):
    frames = np.pad(samples, (hop // 2, hop))[: (len(samples) // hop + 1) * hop].reshape(-1, hop)
    return np.log(abs(np.fft.rfft(frames))[:, 1 : 1 + 5 * bands : 5] + 1e-6)

def broken_loss(step):
    return {}["no such key"]

class Unpadded(nn.Module):
    def __init__(self, features: int, classes: int):
        super().__init__()
        self.conv = nn.Conv1d(features, classes, 9)

    def forward(self, x):
        return self.conv(x.mT).mT
"""
STUDY = """
code: [mine.py, others.py]
seeds: [42]
page: {examples: 0}
defaults: {features: {mels: 16}, train: {steps: 4, selection: null}}
arms:
  built-in: {extends: demo/crnn, model: {channels: [4, 4], pools: [[2, 4], [1, 4]], gru_width: 4}}
  tcn:
    extends: quick/conformer
    model: {kind: "mine:Tcn", width: 8}
    train:
      loss: {focal: {kind: "mine:focal_loss"}}
      augment: {tilt: {kind: "mine:spectral_tilt"}}
  frozen:
    extends: built-in
    features: {kind: "others:energies", bands: 5}
    model: {kind: "others:Frozen"}
    train: {augment: {filter: null}}
"""


@pytest.fixture(scope="module")
def finished(pristine_corpus, tmp_path_factory):
    home = tmp_path_factory.mktemp("own-code")
    shutil.copy(EXAMPLES / "mine.py", home)
    (home / "others.py").write_text(OTHERS)
    (home / "s.yaml").write_text(STUDY)
    return home, sedlab.run(home / "s.yaml", pristine_corpus, store=home / "store", out=home / "out")


@pytest.fixture
def home(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "home", ignore=shutil.ignore_patterns("mlflow"))


def test_the_example_is_short_and_imports_nothing_of_sedlab():
    source = (EXAMPLES / "mine.py").read_text()
    assert len(source.splitlines()) < 60
    assert set(re.findall(r"(?m)^(?:from|import) (\w+)", source)) == {"torch"}
    assert sedlab.plan(EXAMPLES / "tcn.yaml").trainings == 6


@pytest.mark.long
def test_the_example_beats_an_untrained_network_on_household(tmp_path):
    subprocess.run([sys.executable, shared("tools/mix_household.py"), tmp_path / "data", "--scale", "0.2"], check=True)
    options = {"only": "tcn+focal+tilt", "seeds": 1, "store": tmp_path / "store", "out": tmp_path / "out"}
    untrained, trained = (
        sedlab.run(EXAMPLES / "tcn.yaml", tmp_path / "data", overrides={"train.steps": steps}, **options)
        .results.set_index(["split", "metric", "class"])
        .value["validation", "intersection_f1", ""]
        for steps in (0, 400)
    )
    assert trained > untrained + 0.15


def test_their_settings_reach_mlflow_and_frozen_weights_stay(finished):
    home, found = finished
    runs = found.runs.set_index("arm")
    params = MlflowClient(f"sqlite:///{home}/store/mlflow/mlflow.db").get_run(runs.mlflow_run_id["tcn"]).data.params
    assert [params[key] for key in ("model.width", "model.blocks", "train.loss.focal.gamma")] == ["8", "4", "2.0"]
    weights = dict(sedlab.load(runs.model["frozen"], trust_code=True).network.named_parameters())
    assert torch.equal(weights["module.fixed.weight"], torch.full((4, 5), 0.01))


def test_editing_a_file_retrains_its_arms_alone(home, pristine_corpus):
    (home / "mine.py").write_text((home / "mine.py").read_text().replace("weight * step", "2 * weight * step"))
    result = command("run", "s.yaml", "--data", pristine_corpus, "--store", "store", cwd=home)
    assert [label.partition(",")[0] for label in trained_in(result)] == ["tcn"]


def test_their_settings_are_checked_set_and_swept(home, monkeypatch):
    monkeypatch.chdir(home)
    arms = sedlab.plan("s.yaml", overrides={"tcn:model.width": "12", "train.loss.focal.gamma": 3}).study.arms
    assert (arms["tcn"].model.settings["width"], arms["tcn"].train.loss.plugins["focal"].settings["gamma"]) == (12, 3)
    arm = {"extends": "quick/conformer", "model": {"kind": "mine:Tcn"}, "sweep": {"model.blocks": [1, 2]}}
    assert list(sedlab.plan({"code": ["mine.py"], "arms": {"a": arm}}).study.arms) == ["a[blocks=1]", "a[blocks=2]"]
    for model, cause in (({"widht": 3}, "'width'"), ({"width": "wide"}, "width"), ({"kind": "mine:Tcm"}, "'Tcn'")):
        with pytest.raises(sedlab.InputError, match=cause):
            sedlab.plan({"code": ["mine.py"], "arms": {"a": arm | {"model": arm["model"] | model}}})
    with pytest.raises(sedlab.InputError, match=r"code: \[mine.py\]"):
        sedlab.plan({"arms": {"a": arm}})


def test_an_error_in_their_code_shows_its_place_and_costs_only_its_arm(home, pristine_corpus, capfd):
    more = '  a: {extends: built-in, train: {loss: {x: {kind: "others:broken_loss"}}}}\n'
    more += '  b: {extends: built-in, model: {kind: "others:Unpadded"}}\n'
    (home / "s.yaml").write_text(STUDY + more)
    with pytest.raises(sedlab.JobError, match=r"(?s)a, seed 42.*no such key.*b, seed 42.*Pad its conv") as failure:
        sedlab.run(home / "s.yaml", pristine_corpus, store=home / "store", out=home / "again")
    assert list(failure.value.found.runs.arm) == ["built-in", "tcn", "frozen"]
    assert re.search(r'others.py", line \d+, in broken_loss', capfd.readouterr().err)


SIGNATURES = """
import enum, math
from dataclasses import dataclass, field
from pathlib import Path
import torch
import helper

class Mode(enum.Enum):
    A = "a"
    B = "b"

@dataclass
class Config:
    width: int = 4
    sizes: list[int] = field(default_factory=list)

def net(features, classes, config: Config, depth: int = 1, cap: float = math.inf, mode: Mode = Mode.A,
        by_class: dict[int, float] = {1: 2.0}, place: Path = Path("x"), inner: Config = Config(), n=3,
        activation=torch.nn.ReLU, pooling_power: float = 3.0):
    layer = torch.nn.Linear(features, classes)
    layer.given = config, depth, cap, mode, by_class, inner.width, n, activation, pooling_power
    return layer

class OfThreeSeconds(torch.nn.Linear):
    def __init__(self, features, classes):
        super().__init__(features, classes)
        self.position = torch.nn.Parameter(torch.zeros(47, 5))

    def forward(self, x):
        return super().forward(x) + self.position

class Projected(torch.nn.Linear):
    def __init__(self, features, classes):
        super().__init__(features, classes)
        self.gain = torch.randn(features)

    def forward(self, x):
        return super().forward(x * self.gain)

def agreement(step):
    return (step.on("unlabelled").clip - step.on("unlabelled", step.teacher).clip).square().mean()
"""


@pytest.fixture
def study_of(home, monkeypatch):
    monkeypatch.chdir(home)
    (home / "signatures.py").write_text(SIGNATURES)
    (home / "helper.py").write_text("SCALE = 1")
    return lambda **arms: {
        "code": ["signatures.py", "others.py"],
        "seeds": 1,
        "page": {"examples": 0},
        "arms": {name: {"extends": "demo/conformer"} | arm for name, arm in arms.items()},
    }


def test_every_setting_reaches_the_code_or_is_refused(study_of):
    model = {"kind": "signatures:net", "width": 9, "depth": 2, "mode": "b", "inner": {"width": 5}, "pooling_power": 2}
    arm = sedlab.plan(study_of(a={"model": model | {"n": np.int64(5), "sizes": np.arange(2)}})).study.arms["a"]
    config, *given = build_network(arm.model, 4, 2).module.given
    assert vars(config) == {"width": 9, "sizes": [0, 1]}
    assert [getattr(each, "value", each) for each in given] == [2, np.inf, "b", {1: 2}, 5, 5, torch.nn.ReLU, 2]
    for arm, cause in (
        ({"model": model | {"widht": 1}}, "'widht'"),
        ({"model": model | {"inner": {"widht": 1}}}, "'widht'"),
        (
            {"features": {"kind": "others:energies"}, "model": model, "sweep": {"features.highpass_hz": [5, 50]}},
            "sweeps",
        ),
    ):
        with pytest.raises(sedlab.InputError, match=cause):
            sedlab.plan(study_of(a=arm))


def test_an_unlisted_helper_is_in_the_key_and_the_callers_imports_stay(study_of, home):
    study, digests, path = study_of(a={"model": {"kind": "signatures:net"}}), set(), list(sys.path)
    before = sys.modules.get("helper")
    for scale in (1, 2):
        (home / "helper.py").write_text(f"SCALE = {scale}")
        digests.add(sedlab.plan(study).study.arms["a"].model.found.code)
    assert (len(digests), sys.modules.get("helper"), sys.path) == (2, before, path)


def test_a_network_for_one_corpus_trains_and_one_that_cannot_be_saved_is_refused(study_of, pristine_corpus):
    losses = {"loss": {"consistency": None, "own": {"kind": "signatures:agreement"}}}
    fixed, lossy = (
        {"model": {"kind": f"signatures:{name}"}, "train": losses} for name in ("OfThreeSeconds", "Projected")
    )
    with pytest.raises(sedlab.JobError, match=r"^lossy, .*outside its state_dict") as failure:
        sedlab.run(study_of(fixed=fixed, lossy=lossy), pristine_corpus, overrides={"train.steps": 2})
    assert list(failure.value.found.runs.arm) == ["fixed"]


def test_a_model_runs_its_code_only_when_trusted(finished, pristine_corpus, tmp_path, monkeypatch):
    home, found = finished
    run, audio = found.runs.set_index("arm").loc["tcn"], next(pristine_corpus.rglob("test_*.wav"))
    model = shutil.copytree(run.model, tmp_path / "model")
    assert "--trust-code" in command("detect", model, audio, cwd=tmp_path, code=2).stderr
    lines = command("detect", model, audio, "--trust-code", "--threshold", 0.01, cwd=tmp_path).stdout.splitlines()
    assert len(lines) - 1 == len(sedlab.load(model, trust_code=True).with_threshold(0.01).detect(audio)) > 0

    next(model.rglob("mine.py")).write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(sedlab.InputError, match="trust_code=True"):
        sedlab.load(model)
    assert not (tmp_path / "ran").exists()

    logged = next((home / "store/mlflow").rglob("mine.py"))
    flavour = next(folder for folder in logged.parents if (folder / "MLmodel").exists())
    with pytest.raises(Exception, match="SEDLAB_TRUST_CODE"):
        pyfunc.load_model(str(flavour))
    monkeypatch.setenv("SEDLAB_TRUST_CODE", "1")
    assert pyfunc.load_model(str(flavour)) is not None


def test_a_model_with_its_own_front_end_detects_what_was_scored(finished, pristine_corpus):
    from sed_core.corpus.scores import Scores

    model = Path(finished[1].runs.set_index("arm").model["frozen"])
    detector, raw = (
        sedlab.load(model, trust_code=True),
        list(map(Scores.load, finished[0].glob("store/predict/*/*/test.*"))),
    )
    ours = np.concatenate([detector.scores(pristine_corpus / clip)[0] for clip in raw[0].clips]).T
    assert sum(each.values.shape == ours.shape and np.allclose(each.values, ours, atol=1e-4) for each in raw) == 1


def test_an_installed_packages_component_follows_its_source(home, pristine_corpus, tmp_path):
    (site := tmp_path / "site").mkdir()
    (home / "mine.py").rename(site / "mine.py")
    (home / "s.yaml").write_text(STUDY.replace("[mine.py, ", "["))
    options = "run", "s.yaml", "--data", pristine_corpus, "--store", "store", "--only", "tcn"
    env = {"PYTHONPATH": os.pathsep.join([str(site), *sys.path])}
    assert len(trained_in(command(*options, cwd=home, env=env))) == 1
    assert '"to_train": 0' in command("plan", *options[1:], "--json", cwd=home, env=env).stdout
    (site / "mine.py").write_text((site / "mine.py").read_text().replace("nn.ReLU", "nn.GELU"))
    assert '"to_train": 1' in command("plan", *options[1:], "--json", cwd=home, env=env).stdout


def test_a_script_without_a_main_guard_runs_a_study_once(home, pristine_corpus):
    script = f"import sedlab\nfound = sedlab.run('s.yaml', {str(pristine_corpus)!r}, only='tcn', seeds=1)\n"
    script += "print(len(found.runs))"
    (home / "script.py").write_text(script)
    assert subprocess.run([sys.executable, "script.py"], cwd=home, capture_output=True, text=True).stdout == "1\n"
