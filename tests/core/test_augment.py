from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.workloads import RECIPES, resized
from sed_core.base.timegrid import microseconds
from sed_core.corpus.events import Events
from sed_core.inference.config import NormaliseConfig
from sed_core.inference.normalise import Normaliser
from sed_core.training.augment import augment
from sed_core.training.augment_draws import draw_augmentation
from sed_core.training.config import BatchConfig
from sed_core.training.feeding import batch_rows, frame_targets

FDY = RECIPES["crnn+fpsl"]
FDY = replace(FDY, train=replace(FDY.train, batch=BatchConfig(strong=3, weak=3, unlabelled=2)))
CONFORMER = resized(RECIPES["conformer"], 12)


def random_batch(recipe, step, target_frames, lengths):
    rng, sizes = np.random.default_rng(step), recipe.train.batch.sizes
    decibels = rng.normal(0, 15, (len(lengths), recipe.features.frames, recipe.features.mels)).astype(np.float16)
    strong = (rng.random((sizes["strong"], target_frames, 2)) < 0.3).astype(np.uint8)
    for clip, length in enumerate(lengths):
        decibels[clip, length:] = -100
    labels = {"strong": strong, "weak": (rng.random((sizes["weak"], 2)) < 0.5).astype(np.uint8)}
    return {"decibels": decibels, "lengths": np.array(lengths), **labels, **draw_augmentation(recipe, 0, step)}


def mixed(x, batch, first=0):
    partners, shares = batch["partner"][first:] - first, batch["share"][first:]
    return np.array([(1 - shares[i]) * x[i] + shares[i] * x[partners[i]] for i in range(len(x))])


def run(batch, recipe, normaliser):
    return augment({name: torch.tensor(value) for name, value in batch.items()}, recipe, normaliser, True)


@pytest.mark.parametrize("step", range(3))
def test_the_fdy_chain_equals_a_loop(step):
    batch = random_batch(FDY, step, 156, [626] * 8)
    shifts, (start, stop) = batch["shift"], batch["time_mask"]
    magnitudes = 10 ** (batch["decibels"].astype(float) / 20)
    magnitudes = mixed([np.roll(clip, shift, 0) for clip, shift in zip(magnitudes, shifts, strict=True)], batch)
    strong = mixed([np.roll(batch["strong"][i], shifts[i] // 4, 0) for i in range(3)], batch)
    magnitudes[:3, start:stop] = strong[:, start // 4 : stop // 4] = 0
    examples = run(batch, FDY, Normaliser(FDY.normalise, 128))
    for ours, gain in ((examples.student, batch["student_gain"]), (examples.teacher, batch["teacher_gain"])):
        x = np.clip(20 * np.log10(np.maximum(magnitudes * gain[:, None], 1e-5)), -50, 80)
        np.testing.assert_allclose(ours, (x - x.min((0, 1))) / np.ptp(x, (0, 1)), atol=1e-4)
    np.testing.assert_allclose(examples.labels["strong"], strong, atol=1e-6)
    np.testing.assert_allclose(examples.labels["weak"], mixed(batch["weak"], batch, 3), atol=1e-6)


@pytest.mark.parametrize("step", range(4))
def test_the_conformer_chain_equals_a_loop(step):
    lengths = [496, 200, 57] * 4
    batch = random_batch(CONFORMER, step, 496, lengths)
    torch.manual_seed(step)
    noise = torch.randn(12, 496, 64).abs().numpy()
    features, strong = np.zeros((12, 496, 64)), batch["strong"].astype(float)
    for i, length in enumerate(lengths):
        magnitudes = np.roll(10 ** (batch["decibels"][i, :length].astype(float) / 20), batch["shift"][i], 0)
        decibels = 20 * np.log10(magnitudes + batch["noise"][i] * noise[i, :length])
        features[i, :length] = (np.maximum(decibels, decibels.max() - 80) - 3) / 2
        if i < 3:
            strong[i, :length] = np.roll(strong[i, :length], batch["shift"][i], 0)
    normaliser = Normaliser(CONFORMER.normalise, 64)
    normaliser.origin += 3
    normaliser.scale *= 2
    torch.manual_seed(step)
    examples = run(batch, CONFORMER, normaliser)
    np.testing.assert_allclose(examples.student, mixed(features, batch), atol=1e-3)
    np.testing.assert_allclose(examples.labels["strong"], mixed(strong, batch)[:, 4:493:8], atol=1e-6)
    assert examples.teacher is examples.student


def draws_of(recipe):
    steps = [draw_augmentation(recipe, 0, step) for step in range(1500)]
    return {name: np.array([step[name] for step in steps]) for name in steps[0]}


def test_the_fdy_draws_have_the_published_distributions():
    draws = draws_of(FDY)
    assert draws["shift"].std() == pytest.approx(90, rel=0.03)
    assert set(np.diff(draws["time_mask"]).ravel() // 4) == set(range(7, 31))
    assert draws["share"][:, [0, 3]].var() == pytest.approx(1 / (4 * 1.4), rel=0.05)  # Beta(0.2, 0.2)
    assert not draws["share"][:, 6:].any()
    assert (draws["partner"] // 3 == np.arange(8) // 3).all()
    gains = 20 * np.log10(draws["student_gain"])
    assert (gains.min(), gains.max()) == pytest.approx((-4.5, 6), abs=0.01)
    widths = [np.diff([-1, *np.flatnonzero(np.diff(step).any(0)), 127]) for step in gains]
    assert ({len(each) for each in widths}, min(map(min, widths))) == ({2, 3, 4}, 4)


def test_the_conformer_draws_have_the_published_distributions():
    draws = draws_of(CONFORMER)
    assert draws["shift"][draws["shift"] != 0].std() == pytest.approx(90, rel=0.03)
    assert set(draws["noise"].ravel()) == {0, 0.25}
    for chosen in (draws["shift"] != 0, draws["noise"] > 0, draws["share"].any(1), draws["share"][:, -1] > 0):
        assert chosen.mean() == pytest.approx(0.5, abs=0.04)


def test_frame_targets_of_both_recipes():
    events = Events.repaired(1, 2, [[0, 1, *microseconds([0.192, 0.45])]])[0]
    assert np.flatnonzero(frame_targets(events, np.arange(1), FDY)[0, :, 1]).tolist() == [3, 4, 5, 6, 7]
    assert np.flatnonzero(frame_targets(events, np.arange(1), CONFORMER)[0, :, 1]).tolist() == list(range(9, 22))
    assert not frame_targets(events, np.arange(1), FDY)[0, :, 0].any()


def test_an_epoch_takes_each_clip_once_and_drops_its_remainder():
    first, second = (
        np.concatenate([batch_rows(11, 3, 0, 0, step) for step in steps]) for steps in ((0, 1, 2), (3, 4, 5))
    )
    assert len(set(first)) == len(set(second)) == 9
    assert first.tolist() != second.tolist()
    assert sorted(np.bincount(batch_rows(3, 8, 0, 0, 5))) == [2, 3, 3]


def test_standardising_averages_each_clips_own_statistics():
    normaliser, x = Normaliser(NormaliseConfig(), 2), torch.randn(2, 30, 2) * 5 + torch.tensor([[[9.0]], [[-9.0]]])
    normaliser.fit([(x, torch.tensor([30, 10]))])
    torch.testing.assert_close(normaliser.origin, (x[0].mean(0) + x[1, :10].mean(0)) / 2)
    torch.testing.assert_close(normaliser.scale, (x[0].std(0, correction=0) + x[1, :10].std(0, correction=0)) / 2)


def test_min_max_predicts_with_the_mean_of_the_training_batches_extremes():
    normaliser, batches, lengths = Normaliser(FDY.normalise, 2), torch.randn(3, 4, 5, 2), torch.full((4,), 5)
    for batch in batches:
        normaliser(batch, lengths)
    low, high = batches.amin((1, 2)).mean(0), batches.amax((1, 2)).mean(0)
    torch.testing.assert_close(normaliser.eval()(batches[0, :1], lengths[:1]), (batches[0, :1] - low) / (high - low))
