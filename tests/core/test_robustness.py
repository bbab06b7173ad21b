"""Faults of a recording that must not change what is detected."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from sed_core.corpus.facts import CorpusFacts
from sed_core.frontends.config import SILENCE_DB, FeatureConfig
from sed_core.frontends.logmel import log_mel
from sed_core.inference.frames import ClipFrames
from sed_core.models.registry import build_network
from sed_core.training.augment_draws import draw_augmentation
from sed_core.training.feeding import with_plain_noise
from sed_pipelines.study.fitting import fit_arm
from sed_pipelines.study.planner import Request, plan_study

QUICK = FeatureConfig(hop=1024, mels=64, scale_to="background")


def scene(seed):
    rng = np.random.default_rng(seed)
    samples, start = rng.normal(0, 0.002, QUICK.samples), rng.integers(100_000)
    samples[start : start + 20_000] += 0.05 * np.sin(np.arange(20_000) * rng.uniform(0.1, 2))
    return samples.astype(np.float32)


@pytest.mark.parametrize("config", [QUICK, replace(QUICK, highpass_hz=10, n_fft=512, hop=256)])
@pytest.mark.parametrize("seed", range(5))
def test_gain_a_dc_offset_and_a_click_leave_the_features_as_they_are(seed, config):
    clean, clicked = log_mel(samples := scene(seed), config), samples.copy()
    for changed in (samples * 5.6, samples / 5.6, samples + 0.1):
        np.testing.assert_allclose(log_mel(changed, config), clean, atol=0.05)
    clicked[[0, 30_000 * seed + 7]] = 10 * abs(samples).max()
    assert abs(log_mel(clicked, config) - clean).mean() < 0.02


def test_a_loud_sound_leaves_the_rest_of_its_window_as_it_is():
    clean, banged = log_mel(samples := scene(0), QUICK), samples.copy()
    banged[-3000:-2000] += np.random.default_rng(0).normal(0, 3, 1000)
    np.testing.assert_allclose(log_mel(banged, QUICK)[:150], clean[:150], atol=0.1)


@pytest.mark.parametrize("level", [0, 0.1])
def test_a_constant_is_silence(level):
    assert log_mel(np.full(20_000, level, np.float32), QUICK) == pytest.approx(SILENCE_DB, abs=1e-3)


def test_only_the_papers_studies_scale_to_the_peak():
    for study in ("demo", "quick", "beyond", "published", "fpsl", "esa-net"):
        arms = plan_study(Request(study)).arms.values()
        is_ours = study in ("demo", "quick", "beyond")
        assert {arm.features.scale_to for arm in arms} == {"background" if is_ours else "peak"}
        assert {bool(arm.train.augment.plain_noise or arm.train.augment.clicks) for arm in arms} == {is_ours}


def best(seconds, typical=(1,)):
    sizes = dict.fromkeys([*seconds, "validation"], 1)
    facts = CorpusFacts(sizes=sizes, seconds=seconds, longest_seconds=10, typical_seconds=typical, is_timed=True)
    return fit_arm(plan_study(Request("beyond")).arms["best"], facts, "")[0]


def test_a_drawn_click_has_the_features_of_a_real_one():
    recipe = best({"strong": 1, "weak": 1})
    draws = draw_augmentation(recipe, 0, 1)
    profile = draws["click_frames"][draws["click_frames"].any(axis=1)][0]
    first, second = np.flatnonzero(profile)
    places = np.arange(first * 1024 + 1, second * 1024)
    window = np.hamming(2048)
    place = places[
        abs(
            window[places - first * 1024 + 1024 - 1] / window[places - second * 1024 + 1024]
            - profile[first] / profile[second]
        ).argmin()
    ]
    real = log_mel(np.eye(1, 160_000, place, dtype=np.float32)[0], replace(recipe.features, scale_to="peak"))
    gap = real[[first, second]] - 20 * np.log10(profile[[first, second], None] * draws["click_bands"])
    assert np.ptp(gap) < 0.5
    assert best({"strong": 1, "weak": 1}, [0.002, 1]).train.augment.clicks is None


def test_plain_noise_takes_a_clips_place_with_its_length_and_no_label():
    lengths = torch.tensor([4, 2] * 150)
    batch = {
        "decibels": torch.ones(300, 4, 1),
        "lengths": lengths,
        "strong": torch.ones(100, 4, 2),
        "weak": torch.ones(100, 2),
    }
    noise = ClipFrames(torch.full((3, 4, 1), 7.0), np.full(3, 4), torch.device("cpu"))
    batch = with_plain_noise(batch, noise, SILENCE_DB, 0.25, 0, 1)
    replaced = batch["decibels"][:, 0, 0] == 7
    assert torch.equal(
        replaced, torch.cat([batch["strong"].sum((1, 2)) == 0, batch["weak"].sum(1) == 0, torch.zeros(100, dtype=bool)])
    )
    assert 30 < replaced.sum() < 70
    assert torch.equal(batch["decibels"][replaced, -1, 0] == SILENCE_DB, lengths[replaced] == 2)


@pytest.mark.parametrize("power", [1, None])
def test_a_tag_loss_cannot_favour_one_subframe(power):
    network = build_network(replace(best({"strong": 1, "weak": 1}).model, pooling_power=power), 64, 2).train()
    with torch.no_grad():
        network.frame_head.bias.copy_(torch.tensor([30, 30, -30, -30]))
    frame, clip = network(torch.randn(3, 40, 64))
    assert (frame[:, ::2].min() > 0.99, frame[:, 1::2].max() < 0.01) == (True, True)
    torch.testing.assert_close(clip, torch.full((3, 2), 0.5))


def test_scarce_tags_get_their_share_of_the_batch_and_of_the_loss():
    scarce, ample = best({"strong": 370, "weak": 11}).train, best({"strong": 400, "weak": 101}).train
    assert (scarce.batch.sizes, ample.batch.sizes) == ({"strong": 23, "weak": 1}, {"strong": 12, "weak": 12})
    assert scarce.loss.supervised.weak_tags == pytest.approx(ample.loss.supervised.weak_tags * 11 / 370)
    assert scarce.loss.foreground.weight == pytest.approx(ample.loss.foreground.weight * 11 / 370)
