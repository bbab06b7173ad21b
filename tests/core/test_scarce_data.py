"""What `auto` adds to training: unbiased targets with gaps, sampling by class, stretching and ensembles."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.workloads import RECIPES
from sed_core.corpus.decode import decode
from sed_core.corpus.events import Events
from sed_core.corpus.scores import Scores
from sed_core.frontends.config import FeatureConfig
from sed_core.inference.config import NormaliseConfig
from sed_core.inference.frames import ClipFrames
from sed_core.inference.normalise import Normaliser
from sed_core.metrics.tags import frame_average_precision
from sed_core.models.config import CrnnConfig
from sed_core.models.registry import build_network
from sed_core.training.augment import augment
from sed_core.training.augment_draws import draw_augmentation
from sed_core.training.config import AugmentConfig, BatchConfig, Recipe, ShiftConfig, TrainConfig
from sed_core.training.feeding import Source, draw_batch, frame_targets
from support.resuming import resumed_and_unbroken
from support.small_trainings import as_derived, narrow

MODEL = CrnnConfig(channels=(2,), pools=((2, 2),), subframes=2, gru_width=3, gru_layers=1, dropout=0, pooling_power=1)
FRAME = 10_000


def recipe_with(**train):
    features = FeatureConfig(sample_rate=1000, hop=10, n_fft=32, mels=4, clip_seconds=4)
    train = {"steps": 1, "batch": BatchConfig(strong=4), "targets": "nearest"} | train
    return Recipe(features=features, model=MODEL, train=TrainConfig(**train))


def random_events(rng, shortest, gaps):
    ends = np.cumsum(np.ravel([rng.integers(*gaps, 20), rng.integers(shortest, 9 * FRAME, 20)], "F"))
    return Events.repaired(1, 1, [(0, 0, *span) for span in ends.reshape(-1, 2)])[0]


def as_scores(targets):
    return Scores.from_clips(["a"], ["x"], [targets[0].astype(np.float32)], [np.arange(402) * FRAME])


@pytest.mark.parametrize("seed", range(10))
def test_nearest_targets_lie_within_half_a_frame_of_their_events(seed):
    events = random_events(np.random.default_rng(seed), FRAME, (FRAME, 5 * FRAME))
    scores = as_scores(frame_targets(events, np.zeros(1, np.int64), recipe_with()))
    assert np.abs(decode(scores, 0.5).rows - events.rows).max() <= FRAME // 2
    assert frame_average_precision(scores, events) == 1
    assert frame_average_precision(replace(scores, values=np.roll(scores.values, 1, 1)), events) < 0.9


@pytest.mark.parametrize("seed", range(10))
def test_a_gap_in_the_targets_keeps_close_events_apart(seed):
    events, owner = random_events(np.random.default_rng(seed), 4 * FRAME, (1, FRAME)), np.zeros(1, np.int64)
    assert len(decode(as_scores(frame_targets(events, owner, recipe_with())), 0.5)) < len(events)
    found = decode(as_scores(frame_targets(events, owner, recipe_with(target_gap=2))), 0.5)
    assert set(found.onset[1:] - found.offset[:-1]) == {2 * FRAME}
    assert np.abs(found.rows - events.rows).max() <= 1.5 * FRAME


def test_an_event_shorter_than_a_frame_keeps_its_frame():
    events = Events.repaired(1, 1, [(0, 0, 31_000, 32_000), (0, 0, 46_000, 47_000)])[0]
    targets = frame_targets(events, np.zeros(1, np.int64), recipe_with(target_gap=2))
    assert np.flatnonzero(targets).tolist() == [3, 4]


def test_sampling_by_class_gives_a_rare_class_its_share():
    labels = np.zeros((1000, 3), np.float32)
    labels[:2, 0] = labels[500:, 1] = 1
    sources = {"weak": Source(ClipFrames(torch.zeros(1000, 1, 1), np.ones(1000), torch.device("cpu")), labels)}
    drawn = torch.cat([draw_batch(sources, {"weak": 50}, 0, step, 0.5)["weak"] for step in range(60)])
    assert drawn.mean(0).tolist() == pytest.approx([0.25, 0.5, 0], abs=0.03)


@pytest.mark.parametrize("shift", [None, ShiftConfig()])
def test_stretched_targets_follow_their_sound(shift):
    recipe = recipe_with(batch=BatchConfig(strong=4, weak=1), augment=AugmentConfig(stretch=2, shift=shift))
    active = torch.arange(401).repeat(5, 1)[:, :, None] // 20 % 2
    batch = {name: torch.as_tensor(each) for name, each in draw_augmentation(recipe, 0, 1).items()}
    batch |= {"decibels": 10.0 * active.expand(-1, -1, 4), "lengths": torch.full((5,), 401)}
    batch |= {"strong": active[:4], "weak": torch.ones(1, 1)}
    examples = augment(batch, recipe, Normaliser(NormaliseConfig(), 4), False)
    torch.testing.assert_close(examples.student[:4, :, :1] / 10, examples.labels["strong"])
    changes = examples.student[:, :, 0].diff().abs().sum(1) / 10
    torch.testing.assert_close(changes, 20 * batch["speed"], atol=2, rtol=0)
    assert batch["speed"][4] == 1
    assert batch["speed"][:4].std() > 0.1


def test_an_ensembles_members_learn_from_their_own_clips_and_predict_together():
    ensemble, features = build_network(replace(MODEL, members=3), 4, 2), torch.randn(7, 10, 4)
    shared_out = ensemble(features)
    for turn, member in enumerate(ensemble.members):
        torch.testing.assert_close(shared_out.frame[turn::3], member(features[turn::3]).frame)
    each = torch.stack([member(features).frame for member in ensemble.eval().members])
    torch.testing.assert_close(ensemble(features).frame, each.mean(0))
    assert each.std(0).mean() > 0.01


def test_a_network_starts_at_its_prior():
    frame = build_network(replace(MODEL, prior=0.02), 4, 2)(torch.randn(3, 10, 4)).frame
    assert frame.mean().item() == pytest.approx(0.02, abs=0.01)


def test_a_derived_recipe_resumes_to_the_same_bits(tmp_path):
    recipe = as_derived(narrow(next(iter(RECIPES)), dropout=0.2, steps=6))
    torch.testing.assert_close(*resumed_and_unbroken(recipe, torch.device("cpu"), tmp_path), rtol=0, atol=0)
