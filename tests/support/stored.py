"""Stores that releases made, kept in `tests/stored`. To add today's: `python tests/support/stored.py NAME`."""

import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from sed_core.data.config import MixConfig
from sed_core.data.generated_sounds import generated_banks
from sed_core.data.mixer import mix_corpus

STORED = Path(__file__).parents[1] / "stored"
# Adam's large eps keeps it from amplifying the rounding of gradients that are zero, which differs between CPUs.
STUDY = """
name: stored
seeds: 1
page: {examples: 0}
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
"""


def write_sounds(folder):
    config = MixConfig(strong=3, weak=3, unlabelled=2, validation=3, test=10, seconds=1.5)
    mix_corpus(generated_banks(config), config, folder)


def make(target):
    with tempfile.TemporaryDirectory() as name:
        write_sounds((home := Path(name).resolve()) / "sounds")
        sedlab = [sys.executable, "-m", "sed_pipelines"]
        subprocess.run(
            [*sedlab, "run", STUDY, "--data", "sounds", "--store", "store", "--out", "out"], cwd=home, check=True
        )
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

    workflow = workflow_of(home)
    jobs = [workflow.train(cell) for cell in workflow.study.cells]
    shutil.rmtree(home / "store/train")
    for job in jobs:
        with suppress(KeyboardInterrupt):
            execute(job, open_store(str(home / "store")), Stopper())
    shutil.copytree(home / "store/checkpoints", target / "store/checkpoints")


def workflow_of(home):
    from sed_components.stores import open_store
    from sed_pipelines.planner import Request, plan_study
    from sed_pipelines.workflow import Workflow, pin_data

    store = open_store(str(home / "store"))
    return Workflow(pin_data(plan_study(Request(STUDY, [str(home / "sounds")])), store), store)


if __name__ == "__main__":
    make(STORED / sys.argv[1])
