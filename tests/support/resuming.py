import torch

from benchmarks.workloads import random_sources
from sed_core.training.checkpoint import load_checkpoint, snapshot
from sed_core.training.loop import History, train
from sed_core.training.trainer import Trainer


def resumed_and_unbroken(recipe, device, folder):
    """The final state of a training that a new trainer takes over after each step, and of one left alone."""

    def attempt(stops):
        trainer = Trainer(recipe, random_sources(recipe, 3, device, clips=10), 3, seed=0)
        history = load_checkpoint(folder / "c", trainer)[0] if (folder / "c").exists() and stops else History()

        def between_steps(history):
            if stops:
                snapshot(trainer, history, {})(folder / "c")
                raise InterruptedError

        # The first check is the best, so the kept weights must survive too, and patience ends the training.
        train(trainer, lambda: 1 / history.step, lambda *_: None, history, between_steps)
        return trainer.state() | {"steps": torch.tensor([history.step, history.kept_step])}

    while True:
        try:
            return attempt(stops=True), attempt(stops=False)
        except InterruptedError:
            continue
