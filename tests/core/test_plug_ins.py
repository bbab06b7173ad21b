"""What goes beyond the two papers."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pytest
import torch

from benchmarks.workloads import RECIPES, random_sources
from sed_core.base.errors import InputError
from sed_core.corpus.scores import Scores
from sed_core.inference.config import NormaliseConfig
from sed_core.inference.normalise import Normaliser
from sed_core.metrics.config import CollarConfig
from sed_core.models.network import Prediction
from sed_core.models.registry import build_network
from sed_core.postprocessing.boxes import BoxRule, in_boxes
from sed_core.postprocessing.config import BoxesConfig, PostprocessConfig
from sed_core.postprocessing.postprocessor import fit_postprocessor
from sed_core.training import config as c
from sed_core.training.augment import augment
from sed_core.training.feeding import draw_batch
from sed_core.training.loop import train
from sed_core.training.losses.foreground import foreground_loss, loudness
from sed_core.training.losses.fpsl import pseudo_labels
from sed_core.training.losses.step import TrainingStep
from sed_core.training.schedule import learning_rate
from sed_core.training.trainer import Trainer
from support.cases import events
from support.small_trainings import narrow, trainer_of, with_muon


def scores_of(*clips):
    frames = [np.array(clip, float).reshape(len(clip), -1) for clip in clips]
    classes = [str(label) for label in range(frames[0].shape[1])]
    return Scores.from_clips(
        list(map(str, range(len(clips)))), classes, frames, [np.arange(len(x) + 1) * 100_000 for x in frames]
    )


@pytest.mark.parametrize(
    ("rule", "merges"),
    [
        (BoxRule(2, 0.35), True),
        (BoxRule(2, 0.25), False),
        (BoxRule(2, ratio=1.7), True),
        (BoxRule(2, ratio=1.5), False),
    ],
)
def test_a_gap_closes_only_if_it_is_near_both_peaks(rule, merges):
    boxed = in_boxes(scores_of([0] * 4 + [0.8] * 4 + [0.5] * 4 + [0.6] * 4 + [0] * 4), [rule]).values[0]
    inner = [1.9 / 3] * 12 if merges else [0.8] * 4 + [0] * 4 + [0.6] * 4
    np.testing.assert_allclose(boxed, [0] * 4 + inner + [0] * 4)


def plain_boxes(scores, half, difference):
    padded = np.pad(np.round(scores * 64), half)
    steps = [padded[e + half : e + 2 * half].sum() - padded[e : e + half].sum() for e in range(len(scores) + 1)]
    runs = [(value, [edge for edge, _ in run]) for value, run in groupby(enumerate(steps), lambda pair: pair[1])]
    levels = [-np.inf, *(value for value, _ in runs), np.inf]
    turns = [(run[0] + run[-1]) // 2 for i, (x, run) in enumerate(runs) if (x - levels[i]) * (x - levels[i + 2]) > 0]
    boxes, boxed = list(zip(turns[::2], turns[1::2], strict=True)), np.zeros(len(scores))
    spans = [list(box) for box in boxes[:1]]
    for a, b in pairwise(boxes):
        lowest = scores[a[1] : b[0]].min()
        if all(scores[slice(*box)].max() - lowest < difference for box in (a, b)):
            spans[-1][1] = b[1]
        else:
            spans.append(list(b))
    for onset, offset in spans:
        boxed[onset:offset] = scores[onset:offset].mean()
    return boxed


@pytest.mark.parametrize("seed", range(20))
def test_boxes_equal_a_plain_reading_of_the_method(seed):
    rng = np.random.default_rng(seed)
    clips = [
        np.repeat(rng.integers(rng.choice([1, 3, 65]), size=n) / 64, rng.integers(1, 4, n))
        for n in rng.integers(1, 20, 6)
    ]
    half = int(rng.integers(1, 6))
    ours = in_boxes(scores_of(*clips), [BoxRule(half, 0.2)]).values[0]
    np.testing.assert_allclose(ours, np.concatenate([plain_boxes(clip, half, 0.2) for clip in clips]))


def test_each_class_gets_the_filter_that_suits_it():
    step = np.repeat([0, 0.9, 0.7, 0.9, 0], 4)
    scores, config = scores_of(np.column_stack([step, step])), PostprocessConfig(boxes=BoxesConfig(seconds=(0.4,)))
    wanted = np.array([np.repeat([0, 2.5 / 3, 0], [4, 12, 4]), step])
    fitted = fit_postprocessor(
        config, 2, (scores, events([], 1, 2)), CollarConfig(), lambda x: -abs(x.values - wanted).sum(1)
    )
    assert [rule.half for rule in fitted.boxes] == [2, 0]
    np.testing.assert_allclose(fitted.apply(scores)[0].values, wanted)


@pytest.mark.parametrize("name", RECIPES)
def test_every_plug_in_goes_with_every_model(name):
    recipe = narrow(name)
    loss = replace(recipe.train.loss, fpsl=c.FpslConfig(mask="class", extent=0.5), foreground=c.ForegroundConfig())
    chain = replace(recipe.train.augment, pitch=0.1, clicks=0.5, mixup=c.MixupConfig(union=True))
    recipe = with_muon(replace(recipe, train=replace(recipe.train, loss=loss, augment=chain)))
    finer = {"subframes": 4} if "crnn" in name else {}
    recipe = replace(recipe, model=replace(recipe.model, pooling_power=1, **finer))
    trainer = Trainer(recipe, random_sources(recipe, 3, torch.device("cpu"), clips=10), 3, 0)
    assert torch.stack([trainer.step(update) for update in range(1, 5)]).isfinite().all()
    trainer.prepare_for_scoring()
    frame, clip = trainer.student.eval()(torch.randn(4, recipe.features.frames, recipe.features.mels))
    torch.testing.assert_close(clip, frame.square().sum(1) / frame.sum(1))


def test_fpsls_labels_follow_the_event_around_the_peak():
    frame = torch.tensor([0.8, 0.1, 0.46, 0.7, 0.9, 0.8, 0.55, 0.44, 0.8])[None, :, None]
    labels, mask = pseudo_labels(frame, torch.ones(1, 1), c.FpslConfig(window=0, extent=0.5, mask="class"))
    assert labels.flatten().tolist() == mask.flatten().tolist() == [0, 0, 1, 1, 1, 1, 1, 0, 0]
    assert not any(each.any() for each in pseudo_labels(frame / 2, torch.ones(1, 1), c.FpslConfig(extent=0.5)))


def test_classes_of_one_branch_share_what_their_heads_read():
    config = replace(narrow("esa-net").model, branch_of=(1, 0, 1))
    read = build_network(config, 64, 3).eval().activations(torch.randn(2, 40, 64))
    assert torch.equal(read[0], read[2])
    assert not torch.allclose(read[0], read[1])


@pytest.mark.parametrize("pool", [1, 2, 4])
@pytest.mark.parametrize("length", [1, 41, 42, 43, 44, 100])
@pytest.mark.parametrize("is_padding", [True, False])
def test_a_frame_is_loud_against_its_own_background_not_against_padding_or_digital_silence(pool, length, is_padding):
    decibels = torch.randn(3, 101, 20) + torch.linspace(-40, 10, 20)
    decibels[:2, 20:40, 5:8] += 25
    decibels[1] += 30
    decibels[:, length:] = -100
    found = loudness(decibels, torch.full((3,), length if is_padding else 101), pool, c.ForegroundConfig())[..., 0]
    middles = torch.arange(101 // pool) * pool + pool // 2
    steady = middles < length
    burst = (middles >= 20) & (middles < 40) if length > 1 else steady
    assert found.round().tolist() == torch.stack([burst, burst, steady]).tolist()


@pytest.mark.parametrize(("union", "expected"), [(True, [1, 1]), (None, [0.9, 0.1])])
def test_labels_from_loudness_are_mixed_as_the_tags_are(union, expected):
    chain, loss = c.AugmentConfig(mixup=c.MixupConfig(union=union)), c.LossConfig(foreground=c.ForegroundConfig())
    recipe = replace(
        RECIPES["crnn+fpsl"], train=c.TrainConfig(steps=1, batch=c.BatchConfig(weak=2), augment=chain, loss=loss)
    )
    draws = {"partner": torch.tensor([1, 0]), "share": torch.tensor([0.1, 0.1])}
    batch = {"decibels": torch.zeros(2, 4, 128), "lengths": torch.tensor([4, 4]), "weak": torch.eye(2), **draws}
    labels = augment(batch, recipe, Normaliser(recipe.normalise, 128), teacher_view=False).labels
    assert labels["foreground"].sum(0)[0, 0].tolist() == labels["weak"][0].tolist() == pytest.approx(expected)


def test_a_loud_frame_needs_one_tagged_class_and_a_quiet_one_none():
    def loss(*frames):
        possible = torch.tensor([[1.0, 1, 0], [0, 0, 0]])[None, None]
        forward = TrainingStep(
            c.BatchConfig(weak=1),
            Prediction(torch.tensor([frames]).float(), torch.ones(1, 3)),
            None,
            {"foreground": possible},
            torch.ones(()),
        )
        return foreground_loss(forward, c.ForegroundConfig()).item()

    assert max(loss([1, 0, 0], [0, 0, 0]), loss([0, 1, 0], [0, 0, 0]), loss([1, 1, 0], [0, 0, 0])) < 1e-5
    assert min(loss([0, 0, 0], [0, 0, 0]), loss([1, 0, 1], [0, 0, 0]), loss([1, 0, 0], [1, 0, 0])) > 1
    assert loss([0.5, 0.5, 0], [0, 0, 0]) == pytest.approx(-np.log(0.75) / 6, rel=1e-4)


def test_a_union_adds_powers_and_keeps_both_labels_and_pitch_moves_the_bands():
    chain = c.AugmentConfig(mixup=c.MixupConfig(union=True), pitch=0.1)
    recipe = replace(
        RECIPES["crnn+fpsl"],
        normalise=NormaliseConfig(),
        train=c.TrainConfig(steps=1, batch=c.BatchConfig(weak=2), augment=chain),
    )
    decibels = torch.zeros(2, 3, 128)
    decibels[0, :, 10] = 20
    draws = {"partner": torch.tensor([1, 0]), "share": torch.tensor([0.5, 0.5]), "pitch": torch.tensor([3, 0])}
    batch = {"decibels": decibels, "lengths": torch.tensor([3, 3]), "weak": torch.eye(2), **draws}
    examples = augment(batch, recipe, Normaliser(recipe.normalise, 128), teacher_view=False)
    expected = torch.zeros(2, 3, 128).index_fill(2, torch.tensor(13), 10 * np.log10(50.5))
    torch.testing.assert_close(examples.student, expected)
    assert examples.labels["weak"].tolist() == [[1, 1], [1, 1]]


def test_muon_equals_torchs_on_convolutions_and_the_gru_and_leaves_the_rest_to_adam():
    trainer = trainer_of(with_muon(narrow("crnn+fpsl", steps=100)))
    ours = dict(trainer.student.named_parameters())
    names = [*(f"cnn.{i}.conv.weight" for i in range(1, 7)), *(name for name in ours if "gru.weight" in name)]
    theirs = {name: (weight.flatten(1) if name in names else weight).detach().clone() for name, weight in ours.items()}
    start = {name: weight.clone() for name, weight in theirs.items()}
    optimisers = (
        torch.optim.Muon([theirs[name] for name in names], 0.01, 0.1, 0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam([weight for name, weight in theirs.items() if name not in names], 0.01),
    )
    given = trainer._student.set_gradients

    def with_random_gradients(_):
        for weight in theirs.values():
            weight.grad = torch.randn_like(weight)
        given([weight.grad.view_as(ours[name]) for name, weight in theirs.items()])

    trainer._student.set_gradients = with_random_gradients
    for update in range(1, 6):
        trainer.step(update)
        for optimiser in optimisers:
            optimiser.step()
    for name, weight in theirs.items():
        # torch's Muon rounds to bfloat16.
        allowed = (0.05 if name in names else 1e-4) * (weight - start[name]).norm()
        assert (ours[name].view_as(weight) - weight).norm() < allowed, name


def test_the_rate_cools_down_in_a_line_and_the_last_step_still_moves():
    config = c.OptimiserConfig(learning_rate=1, cool_down=0.5)
    assert [learning_rate(config, update, 8) for update in range(1, 9)] == [1, 1, 1, 1, 1, 0.75, 0.5, 0.25]


@pytest.mark.parametrize("scored", ["student", "teacher"])
def test_calibration_takes_the_statistics_of_unaugmented_clips_and_changes_no_weight(scored):
    recipe = narrow("crnn+fpsl", dropout=0.5, scored=scored, selection=c.SelectionConfig(every=3))
    trainers = []
    for clips in (None, 12):
        trainers.append(trainer_of(replace(recipe, train=replace(recipe.train, calibration_clips=clips))))
        rising = iter(range(9))
        train(trainers[-1], rising.__next__, lambda *_: None)
    plain, calibrated = trainers
    assert all(map(torch.equal, plain.scored.parameters(), calibrated.scored.parameters()))
    assert calibrated.scored.training
    assert {norm.momentum for norm in calibrated.scored.batch_norms} == {0.99}

    first, second = calibrated.scored.cnn.eval()[0], calibrated.scored.cnn[1]
    means = []
    for step in range(3):
        batch = draw_batch(calibrated.sources, {"weak": 4}, 0, step)
        cells = first.conv(calibrated.normaliser.eval()(batch["decibels"].float(), batch["lengths"])[:, None])
        cells = torch.batch_norm(cells, first.norm.weight, first.norm.bias, None, None, True, 0, 1e-3, False)
        cells = cells * first.gate(cells.movedim(1, -1)).sigmoid().movedim(-1, 1)
        means.append(second.conv(torch.nn.functional.avg_pool2d(cells, first.pool)).mean((0, 2, 3)))
    torch.testing.assert_close(second.norm.running_mean, torch.stack(means).mean(0))


@pytest.mark.parametrize("frames", [4, 8, 9, 10, 11])
@pytest.mark.parametrize("subframes", [2, 4])
def test_subframes_fill_the_window_in_order_and_masked_ones_score_nothing(frames, subframes):
    config = replace(narrow("crnn+fpsl").model, subframes=subframes)
    network, outputs = build_network(config, 128, 3).eval(), frames * subframes // 4
    with torch.no_grad():
        network.frame_head.weight.zero_()
        network.frame_head.bias.copy_(torch.linspace(0.1, 0.9, subframes * 3).logit())
    valid = (torch.arange(outputs) < torch.tensor([[outputs], [1]]))[..., None]
    frame, clip = network(torch.randn(2, frames, 128), (), valid)
    within = [min(i, frames // 4 * subframes - 1) % subframes for i in range(outputs)]
    torch.testing.assert_close(frame, torch.linspace(0.1, 0.9, subframes * 3).view(-1, 3)[within] * valid)
    torch.testing.assert_close(clip[1], frame[1, 0])


def test_subframes_finer_than_the_input_are_refused():
    with pytest.raises(InputError, match=r"subframes \(8\) must divide the pools' product in time \(4\)"):
        replace(narrow("crnn+fpsl").model, subframes=8)
