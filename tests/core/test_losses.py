import math

import pytest
import torch
from torch.nn.functional import binary_cross_entropy, mse_loss

from benchmarks.workloads import RECIPES
from sed_core.models.network import Prediction
from sed_core.training import schedule
from sed_core.training.config import BatchConfig, FpslConfig, TeacherConfig
from sed_core.training.losses import loss_terms
from sed_core.training.losses.fpsl import fpsl_loss, pseudo_labels
from sed_core.training.losses.step import TrainingStep, cross_entropy


def equations_1_to_5(output, weak, config):
    frames, classes = output.shape
    final, mask = torch.zeros(frames, classes), torch.zeros(frames, 1)
    for c in range(classes):
        peak = max(range(frames), key=lambda t: output[t, c])
        for t in range(peak - config.window, peak + config.window + 1):
            if not 0 <= t < frames:
                continue
            final[t, c] = (1 if output[t, c] >= config.threshold else 0) * weak[c]
            if output[peak, c] >= config.threshold and (weak[c] > 0 or not config.gate_mask):
                mask[t] = 1
    return final, mask


@pytest.mark.parametrize("seed", range(30))
def test_fpsl_equals_a_loop_over_the_equations(seed):
    torch.manual_seed(seed)
    config = FpslConfig(threshold=[0.25, 0.5, 0.75][seed % 3], window=[0, 1, 2, 4, 16][seed % 5], gate_mask=seed > 23)
    # Eighths give tied peaks and scores exactly on the threshold; mixup gives soft tags.
    output = (torch.rand(3, 12, 4) * torch.rand(3, 1, 4) * 8).round() / 8
    weak = (torch.rand(3, 4) < 0.6) * torch.rand(3, 1)
    labels, mask = pseudo_labels(output, weak, config)
    for clip in range(3):
        expected_labels, expected_mask = equations_1_to_5(output[clip], weak[clip], config)
        assert torch.equal(labels[clip], expected_labels)
        assert torch.equal(mask[clip].float(), expected_mask)


def total(config, step):
    return sum(term(step) for term in loss_terms(config).values())


def prediction(clips):
    return Prediction(torch.rand(clips, 9, 3).requires_grad_(), torch.rand(clips, 3))


def test_the_fpsl_recipes_loss_is_equation_6():
    config, student, weak = RECIPES["crnn+fpsl"].train.loss, prediction(4), (torch.rand(4, 3) < 0.5).float()
    ours = total(config, TrainingStep(BatchConfig(weak=4), student, None, {"weak": weak}, torch.ones(())))
    pairs = [equations_1_to_5(student.frame[clip].detach(), weak[clip], config.fpsl) for clip in range(4)]
    labels, mask = (torch.stack(parts) for parts in zip(*pairs, strict=True))
    expected = binary_cross_entropy(student.clip, weak) + 0.3 * binary_cross_entropy(
        student.frame * mask, labels * mask
    )
    torch.testing.assert_close(ours, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, student.frame) for loss in (ours, expected)))


def test_the_conformer_recipes_loss():
    batch, student, teacher = BatchConfig(strong=2, weak=2, unlabelled=4, separate=True), prediction(8), prediction(8)
    labels = {"strong": torch.rand(2, 9, 3), "weak": torch.rand(2, 3)}
    forward = TrainingStep(batch, student, teacher, labels, torch.tensor(4_000 / 30_000))
    tags = binary_cross_entropy(student.clip[2:4], labels["weak"])
    tags += binary_cross_entropy(student.clip[:2], labels["strong"].amax(1))
    groups = slice(2), slice(2, 4), slice(4, 8)
    errors = sum(
        mse_loss(ours[rows], theirs[rows]) for ours, theirs in zip(student, teacher, strict=True) for rows in groups
    )
    expected = binary_cross_entropy(student.frame[:2], labels["strong"]) + tags / 2
    expected += 2 * math.exp(-5 * (1 - 4_000 / 10_000) ** 2) * errors / 3
    torch.testing.assert_close(total(RECIPES["conformer"].train.loss, forward), expected)


def test_cross_entropy_is_finite_at_the_ends_and_passes_nan_on():
    losses = cross_entropy(torch.tensor([0, 1, 1 + 1e-6, math.nan]), torch.tensor([1.0, 0, 0, 0]))
    assert losses.isfinite().tolist() == [True, True, True, False]


def test_schedules():
    adam, radam = RECIPES["crnn+fpsl"].train.optimiser, RECIPES["conformer"].train.optimiser
    warming = [schedule.learning_rate(adam, update, 6_400) for update in (1, 800, 1_600, 6_400)]
    assert warming == pytest.approx([1e-3 * math.exp(-5 * (1 - 1 / 1600) ** 2), 1e-3 * math.exp(-1.25), 1e-3, 1e-3])
    dropping = [schedule.learning_rate(radam, update, 30_000) for update in (1, 10_000, 10_001, 20_001, 30_000)]
    assert dropping == pytest.approx([1e-3, 1e-3, 1e-4, 1e-5, 1e-5])
    assert [schedule.teacher_decay(TeacherConfig(), update) for update in (1, 3, 5_000)] == [0.5, 0.75, 0.999]


def test_each_other_reading_of_fpsl():
    """Class 0 is tagged at a half and peaks in frame 0; class 1 is not tagged, and peaks weakly in frame 2."""
    frame, tags = torch.tensor([[[0.9, 0.1], [0.1, 0.1], [0.1, 0.4]]]), torch.tensor([[0.5, 0.0]])

    def read(**switch):
        labels, mask = pseudo_labels(frame, tags, FpslConfig(window=0, **switch))
        return labels[0, 0, 0].item(), mask[0].int().tolist()

    def loss(teacher=None, **switch):
        forward = TrainingStep(BatchConfig(weak=1), Prediction(frame, tags), teacher, {"weak": tags}, torch.ones(()))
        return fpsl_loss(forward, FpslConfig(window=0, **switch)).item()

    assert read() == (0.5, [[1], [0], [0]])
    assert read(hard_tags=True)[0] == 1
    assert read(any_class_opens=True)[1] == [[1], [0], [1]]
    assert read(mask="class")[1] == [[1, 0], [0, 0], [0, 0]]
    assert loss(mean_over="open") == pytest.approx(3 * loss())
    assert loss(Prediction(frame / 2, tags), source="teacher") == 0 < loss()
