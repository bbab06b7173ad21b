from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.workloads import RECIPES
from sed_core.base.errors import JobError
from sed_core.training.checkpoint import load_checkpoint, snapshot
from sed_core.training.config import SelectionConfig
from sed_core.training.loop import train
from sed_core.training.memory import explaining_memory
from support.resuming import resumed_and_unbroken
from support.small_trainings import narrow, trainer_of, with_muon


@pytest.mark.parametrize(("name", "muon"), [*((name, False) for name in RECIPES), ("crnn+fpsl", True)])
def test_a_training_that_stops_after_every_step_ends_with_the_same_bits(name, muon, tmp_path):
    recipe = narrow(name, dropout=0.2, steps=9, selection=SelectionConfig(every=2, patience=3))
    resumed, unbroken = resumed_and_unbroken(with_muon(recipe) if muon else recipe, torch.device("cpu"), tmp_path)
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)


def test_a_long_recordings_shared_tags_and_the_curves_go_on_too(tmp_path):
    def started():
        trainer = trainer_of(narrow("crnn+fpsl", steps=250))
        source = trainer.sources["weak"]
        source.frames.owner = np.arange(10) // 5
        bagged = replace(source, labels=np.ones((10, 3), np.float32), bagged=np.arange(10))
        return type(trainer)(trainer.recipe, {"weak": bagged}, 3, 0)

    def save(history):
        if history.step == 233:
            snapshot(first, history, {})(tmp_path / "c")

    unbroken = train(first := started(), float, lambda *_: None, None, save)
    history, _ = load_checkpoint(tmp_path / "c", second := started())
    assert train(second, float, lambda *_: None, history).curves == unbroken.curves
    torch.testing.assert_close(second.state(), first.state(), rtol=0, atol=0)


def test_a_gpu_that_runs_out_of_memory_names_what_to_lower():
    advice = r"the GPU ran out of memory\. Lower train\.batch\.weak \(48\) or features\.clip_seconds \(10\)"
    with pytest.raises(JobError, match=advice), explaining_memory(RECIPES["fdy-crnn"]):
        raise torch.OutOfMemoryError
    with pytest.raises(RuntimeError, match="shape"), explaining_memory(RECIPES["fdy-crnn"]):
        torch.ones(2).view(3)
