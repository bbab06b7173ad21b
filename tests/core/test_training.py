from dataclasses import replace

import pytest
import torch

from benchmarks.plain_networks import copy_weights, in_plain_layout
from benchmarks.plain_trainer import PlainTrainer
from benchmarks.workloads import RECIPES
from sed_core.base.errors import JobError
from sed_core.inference.device import choose_device
from sed_core.inference.predict import predict
from sed_core.inference.trained_model import TrainedModel
from sed_core.training.config import SelectionConfig
from sed_core.training.loop import train
from support.small_trainings import narrow, trainer_of


def trained(trainer, scores=None):
    return train(trainer, lambda: next(scores) if scores else 0.5, lambda *_: None)


@pytest.mark.parametrize("name", RECIPES)
def test_steps_equal_the_plain_trainers(name):
    """Optimiser, clipping, schedule and the teacher's average, on the flat vector against tensor by tensor."""
    # A large eps keeps Adam from amplifying the rounding of gradients that are zero.
    recipe = narrow(name, optimiser=replace(RECIPES[name].train.optimiser, eps=1e-3))
    ours, plain = trainer_of(recipe), trainer_of(recipe, kind=PlainTrainer)
    copy_weights(ours.student, plain.student)
    copy_weights(ours.teacher, plain.teacher)
    for update in range(1, 9):
        torch.manual_seed(update)
        loss = ours.step(update).sum().item()
        torch.manual_seed(update)
        assert loss == pytest.approx(plain.step(update), rel=1e-3)
    for network, other in ((ours.student, plain.student), (ours.teacher, plain.teacher)):
        weights = in_plain_layout(dict(network.named_parameters()), other)
        torch.testing.assert_close(weights, dict(other.named_parameters()), atol=2e-4, rtol=0)


@pytest.mark.parametrize(("name", "steps", "memory"), [("crnn+fpsl", 12, 4), ("fdy-crnn", 185, 175)])
def test_the_teacher_is_the_same_as_if_it_ran_at_every_step(name, steps, memory):
    recipe = narrow(name, steps=steps)
    recipe = replace(recipe, model=replace(recipe.model, channels=(4, 4), pools=((4, 16), (4, 8))))
    late, always = trainer_of(recipe), trainer_of(recipe)
    trained(late)
    for update in range(1, steps + 1):
        always.step(update, teacher_is_scored_soon=True)
    assert memory <= late.teacher_memory <= memory + 1 < steps
    assert late.teacher.cnn[0].norm.running_mean.abs().min() > 0
    states = [{k: v for k, v in each.teacher.state_dict().items() if "num_batches" not in k} for each in (late, always)]
    torch.testing.assert_close(*states, atol=1e-6, rtol=1e-5)


@pytest.mark.parametrize("name", RECIPES)
def test_a_seed_decides_the_weights_and_a_saved_model_predicts_the_same(name, tmp_path):
    recipe, files = narrow(name, dropout=0.1, steps=3), []
    for number, seed in enumerate([1, 0, 0]):
        trained(trainer := trainer_of(recipe, seed))
        TrainedModel(recipe, ("a", "b", "c"), trainer.scored, trainer.normaliser).save(tmp_path / str(number))
        files.append((tmp_path / str(number) / "model.safetensors").read_bytes())
    assert files[0] != files[1] == files[2]
    loaded, clips = TrainedModel.load(tmp_path / "2"), trainer.sources["weak"].frames
    assert loaded.classes == ("a", "b", "c")
    assert vars(loaded.recipe).items() < vars(recipe).items()
    expected = predict(trainer.scored, trainer.normaliser, clips.in_batches(), recipe)
    torch.testing.assert_close(
        predict(loaded.network, loaded.normaliser, clips.in_batches(), recipe), expected, atol=1e-6, rtol=0
    )


def test_selection_keeps_the_first_best_weights_and_stops_when_patience_ends():
    recipe = narrow("conformer", steps=30, selection=SelectionConfig(every=2, patience=3))
    trainer = trainer_of(recipe)
    history = trained(trainer, iter([0.1, 0.3, 0.3, 0.2, 0.25, 0.9]))
    assert (history.kept_step, history.step) == (4, 10)
    twin = trainer_of(recipe)
    for update in range(1, 5):
        twin.step(update)
    torch.testing.assert_close(trainer.scored.state_dict(), twin.scored.state_dict(), atol=0, rtol=0)


def test_the_last_step_is_checked_too():
    history = trained(trainer_of(narrow("conformer", steps=5, selection=SelectionConfig(every=4))), iter([0.1, 0.2]))
    assert history.kept_step == 5


def test_epochs_count_whole_batches():
    assert trainer_of(narrow("crnn+fpsl", steps=None, epochs=7)).steps == 7 * (10 // 4)


def test_a_loss_that_is_not_a_number_fails():
    trainer = trainer_of(narrow("crnn+fpsl"))
    trainer.student.frame_head.bias.data.fill_(torch.nan)
    with pytest.raises(JobError, match="the loss was nan by step 1"):
        trained(trainer)


def test_a_training_that_was_given_a_gpu_does_not_take_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device().type == "cpu"
    monkeypatch.setenv("SEDLAB_GPUS", "1")
    with pytest.raises(JobError, match="was given a GPU"):
        choose_device()
