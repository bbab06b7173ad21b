"""Long and short recordings in training."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.workloads import RECIPES, resized
from sed_core.corpus.events import Events
from sed_core.frontends.logmel import log_mel
from sed_core.frontends.windows import joined, windows_of
from sed_core.inference.frames import ClipFrames
from sed_core.metrics.tags import average_precision, tag_counts
from sed_core.models.registry import build_network
from sed_core.training.bags import share_tags
from sed_core.training.feeding import Source, frame_targets
from sed_core.training.losses import loss_terms
from sed_core.training.losses.step import TrainingStep


def windowed(name, seconds):
    recipe = resized(RECIPES[name], 4, seconds)
    return replace(recipe, features=replace(recipe.features, pad="window"))


@pytest.mark.parametrize("seed", range(20))
def test_windows_cover_any_recording_whatever_its_blocks(seed):
    rng = np.random.default_rng(seed)
    recipe = windowed(rng.choice(["crnn+fpsl", "conformer"]), rng.uniform(0.17, 2))
    config, step = recipe.features, recipe.output_stride * recipe.output_grid.hop
    length = rng.choice([1, config.samples, config.samples + 1, config.samples + step, rng.integers(1, 10**5)])
    samples = rng.standard_normal(length, np.float32)
    windows = list(windows_of(np.split(samples, np.sort(rng.integers(length, size=5))), config, step // config.hop))
    assert len(windows) == 1 + max(0, -(-(length - config.samples) // step))
    for number, window in enumerate(windows):
        assert np.array_equal(window, log_mel(samples[number * step :][: config.samples], config))
    # Windows that agree on their frames' numbers give a track that counts up to within a frame of the end.
    frames = np.arange(config.frames // recipe.model.time_pool, dtype=np.float32)
    track = np.concatenate(
        list(joined((frames + n * recipe.output_stride for n in range(len(windows))), recipe.output_stride))
    )
    assert np.array_equal(track, np.arange(len(track)))
    assert len(track) > length / recipe.output_grid.hop - 1


def test_windows_that_disagree_fade_into_each_other():
    track = np.concatenate(list(joined([np.zeros(40, np.float32), np.ones(40, np.float32)], 32)))
    assert track[32:40].tolist() == [0, 0, 0.125, 0.375, 0.625, 0.875, 1, 1]


@pytest.mark.parametrize("name", ["crnn+fpsl", "conformer"])
def test_each_window_gets_its_own_part_of_the_labels(name):
    rng, recipe = np.random.default_rng(0), windowed(name, 2.0)
    onsets = rng.integers(8_000_000, size=12)
    rows = np.column_stack([rng.integers(2, size=12), np.arange(12), onsets, onsets + rng.integers(4_000_000, size=12)])
    events = Events.repaired(2, 12, rows)[0]
    whole = frame_targets(events, np.arange(2), windowed(name, 20.0))
    parts = frame_targets(events, owner := np.array([0] * 5 + [1] * 3), recipe)
    stride = recipe.output_stride * (recipe.model.time_pool if name == "conformer" else 1)
    for part, clip, number in zip(parts, owner, [*range(5), *range(3)], strict=True):
        assert np.array_equal(part, whole[clip, number * stride :][: len(part)])


def test_a_long_recordings_tag_is_not_stamped_on_every_window():
    frames = ClipFrames(torch.zeros(5, 1, 1), np.ones(5), torch.device("cpu"), np.array([0, 1, 1, 1, 1]))
    source = Source(frames, np.array([[1, 1]] + [[1, 0]] * 4, np.float32), np.arange(1, 5))
    assert share_tags(source).labels.tolist() == [[1, 1]] + [[0.25, 0]] * 4
    found = np.array([[0.1, 0.9], [0.4, 0.9], [0.2, 0.9], [0, 0.9]], np.float32)
    np.testing.assert_allclose(share_tags(source, found).labels, [[1, 1], [1 / 16, 0], [1, 0], [1 / 4, 0], [0, 0]])


@pytest.mark.parametrize("name", ["crnn+fpsl", "conformer", "esa-net"])
def test_padding_has_no_part_in_scores_or_losses(name):
    recipe = windowed(name, 4.0)
    network, frames = (
        build_network(recipe.model, recipe.features.mels, 3).eval(),
        torch.randn(4, 24, 256 if "crnn" in name else 128),
    )
    valid = (torch.arange(24) < 8).expand(4, -1)[..., None]
    if "crnn" in name:  # a GRU runs on through the padding, so only the pooling is compared
        network.gru.forward = lambda x: x.repeat(1, 1, 2)
    network.cnn.forward, network.time_pool = lambda x, groups: x, 1
    other = torch.cat([frames[:, :18], 9 * torch.randn_like(frames[:, 18:])], 1)
    first, second = network(frames, (), valid), network(other, (), valid)
    torch.testing.assert_close(first, second)
    assert not torch.allclose(network(frames).clip, network(other).clip)
    assert not first.frame[:, 8:].any()

    batch, teacher = recipe.train.batch, network(frames.flip(0), (), valid)
    labels = {"weak": torch.ones(batch.weak, 3)} | (
        {"strong": valid[: batch.strong].expand(-1, -1, 3).float()} if batch.strong else {}
    )
    cut = [each._replace(frame=each.frame[:, :8]) for each in (first, teacher)]
    cut_labels = {kind: each[:, :8] for kind, each in labels.items()}
    loss = replace(recipe.train.loss, fpsl=recipe.train.loss.fpsl and replace(recipe.train.loss.fpsl, threshold=0.1))
    padded = TrainingStep(batch, first, teacher, labels, torch.ones(()), valid)
    for term in loss_terms(loss).values():
        torch.testing.assert_close(term(padded), term(TrainingStep(batch, *cut, cut_labels, torch.ones(()))))


@pytest.mark.parametrize("seed", range(5))
def test_clip_metrics_equal_scikit_learns(seed):
    from sklearn.metrics import average_precision_score, f1_score

    rng = np.random.default_rng(seed)
    tagged, weights = rng.random((60, 4)) < 0.3, rng.integers(3, size=60)
    scores = np.round(0.3 * tagged + 0.7 * rng.random(tagged.shape), 1)
    expected = average_precision_score(tagged, scores, average=None, sample_weight=weights)
    np.testing.assert_allclose(average_precision(scores, tagged, weights), expected)
    theirs = [f1_score(tagged, scores > 0.5, average=kind, sample_weight=weights) for kind in ("macro", "micro")]
    np.testing.assert_allclose(tag_counts(scores, tagged).f1(weights)[:2], theirs)
