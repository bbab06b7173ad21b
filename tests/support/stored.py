"""Stores that releases made, kept in `tests/stored`. To add today's: `python tests/support/stored.py NAME`."""

import csv
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from sed_core.synthesis.config import MixConfig
from sed_core.synthesis.generated_sounds import generated_banks
from sed_core.synthesis.mixer import mix_corpus

STORED = Path(__file__).parents[1] / "stored"
# Adam's large eps keeps it from amplifying the rounding of gradients that are zero, which differs between CPUs.
STUDY = """
name: stored
seeds: 1
page: {examples: 0}
code: [mine.py]
datasets: {sounds: {path: sounds}, field: {path: field}}
defaults:
  features: {n_fft: 512, hop: 512, mels: 16, clip_seconds: 1}
  model: {channels: [3, 3], pools: [[2, 4], [1, 4]], dropout: 0.1}
  train: {steps: 8, optimiser: {eps: 0.001, learning_rate: 0.02}, precision: float32}
arms:
  fdy-crnn:
    extends: demo/crnn+fpsl
    model: {kind: fdy-crnn, gru_width: 3}
    train: {batch: {strong: 2, weak: 2}, loss: {fpsl: {threshold: 0.3}}}
    postprocess: {threshold: 0.4}
  esa-net:
    extends: demo/esa-net
    model: {width: 4, ff_width: 4, branch_ff_width: 2}
    train: {batch: {strong: 2, weak: 2, unlabelled: 2}}
  best:
    extends: beyond/best
    model: {gru_width: 3}
    train: {batch: {strong: 2, weak: 2}}
  # It keeps its whole front end, so that a change of the rules leaves its training as it is.
  ensemble:
    extends: best
    auto: front-end
    features: {sample_rate: 16000, min_hz: 0, max_hz: null, n_fft: 512, hop: 512, clip_seconds: 1, pad: window}
    model: {members: 2, prior: 0.3}
    train: {batch: {by_class: 0.5}, targets: nearest, target_gap: 2, augment: {stretch: 1.2}}
  own:
    extends: demo/esa-net
    model: {kind: "mine:Mlp", width: 4}
    train: {batch: {strong: 2, weak: 0, unlabelled: 0}}
tables:
  built-in: {arms: [fdy-crnn, esa-net, best, ensemble], datasets: [sounds]}
  own: {arms: [own], datasets: [field]}
"""
CODE = """from torch import nn


class Mlp(nn.Sequential):
    def __init__(self, features: int, classes: int, width: int = 8) -> None:
        super().__init__(nn.Linear(features, width), nn.Tanh(), nn.Linear(width, classes))
"""


def write_inputs(home):
    """A corpus in DESED's layout; a user's own folder, with Audacity's labels and no splits; and a study with code."""
    config = MixConfig(strong=3, weak=3, unlabelled=2, validation=3, test=10, seconds=1.5)
    mix_corpus(generated_banks(config), config, home / "sounds")
    shutil.copytree(home / "sounds/audio/eval/public", home / "field")
    with (home / "sounds/metadata/eval/public.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            with (home / "field" / row["filename"]).with_suffix(".txt").open("a") as labels:
                labels.write(f"{row['onset']}\t{row['offset']}\t{row['event_label']}\n" * bool(row["onset"]))
    (home / "mine.py").write_text(CODE)
    (home / "stored.yaml").write_text(STUDY)


def make(target):
    with tempfile.TemporaryDirectory() as name:
        write_inputs(home := Path(name).resolve())
        sedlab = [sys.executable, "-m", "sed_pipelines"]
        subprocess.run([*sedlab, "run", "stored.yaml", "--store", "store", "--out", "out"], cwd=home, check=True)
        shutil.copytree(home / "store", target / "store", ignore=shutil.ignore_patterns("mlflow", "scratch"))
        (target / "out").mkdir()
        for file in ("study.json", "runs.csv", ".sedlab-written"):
            (target / "out" / file).write_text((home / "out" / file).read_text().replace(f"{home}/", ""))
        _add_checkpoint(home, target)


def _add_checkpoint(home, target):
    """The same trainings again, stopped after their third step."""
    from sed_components.execute import execute
    from sed_components.stores import open_store
    from sed_components.tracking.tracker import Tracker

    class Stopper(Tracker):
        def progress(self, job, done, total, values):
            if done == 3:
                signal.raise_signal(signal.SIGTERM)

    graph = graph_of(home)
    jobs = [graph.job(graph.train(cell)) for cell in graph.study.cells]
    shutil.rmtree(home / "store/train")
    for job in jobs:
        with suppress(KeyboardInterrupt):
            execute(job, open_store(str(home / "store")), Stopper())
    shutil.copytree(home / "store/checkpoints", target / "store/checkpoints")


def graph_of(home):
    from sed_components.stores import open_store
    from sed_pipelines.graph.jobs import StudyGraph
    from sed_pipelines.study.planner import Request, plan_study

    store = open_store(str(home / "store"))
    return StudyGraph(plan_study(Request(str(home / "stored.yaml"))).pinned(store.scratch), store)


if __name__ == "__main__":
    make(STORED / sys.argv[1])
