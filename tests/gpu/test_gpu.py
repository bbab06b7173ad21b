"""The GPU path against the plain one. These need only torch, numpy, safetensors and Triton."""

import copy
from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.workloads import RECIPES, random_sources, resized
from sed_core.accelerated.swap import accelerate
from sed_core.base.errors import JobError
from sed_core.inference.device import prepare_process
from sed_core.inference.frames import ClipFrames
from sed_core.inference.predict import predict
from sed_core.models.cnn import ConvBlock, plain_conv
from sed_core.training.memory import explaining_memory
from sed_core.training.replay import Replayed
from sed_core.training.trainer import Trainer
from support.agreement import disagreement, relative_error
from support.resuming import resumed_and_unbroken
from support.small_trainings import as_derived, narrow, with_muon

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")]
GPU, CPU = torch.device("cuda", 0), torch.device("cpu")


@pytest.mark.parametrize(("clips", "frames", "width", "layers"), [(48, 156, 256, 2), (5, 7, 24, 1), (17, 1, 300, 2)])
def test_fused_gru_equals_torchs(clips, frames, width, layers):
    from sed_core.accelerated.cuda.gru import fused_gru

    gru = torch.nn.GRU(40, width, layers, batch_first=True, bidirectional=True).to(GPU)
    exact = copy.deepcopy(gru).double()
    x, direction = torch.randn(clips, frames, 40, device=GPU), torch.randn(clips, frames, 2 * width, device=GPU)
    inputs = x.clone().requires_grad_(), x.double().requires_grad_()
    with torch.autocast("cuda", torch.bfloat16):
        ours = fused_gru(gru, inputs[0])
    theirs = exact(inputs[1])[0]
    assert relative_error(ours, theirs) < 0.01
    our_gradients = torch.autograd.grad((ours * direction).sum(), [inputs[0], *gru.parameters()])
    their_gradients = torch.autograd.grad((theirs * direction).sum(), [inputs[1], *exact.parameters()])
    for our, their in zip(our_gradients, their_gradients, strict=True):
        assert relative_error(our, their) < 0.02


@pytest.mark.parametrize("gated", [False, True])
@pytest.mark.parametrize(("inputs", "channels", "pool"), [(1, 16, (2, 2)), (8, 20, (2, 3)), (3, 256, (1, 1))])
def test_fused_block_equals_the_plain_one(inputs, channels, pool, gated):
    block = ConvBlock(plain_conv(inputs, channels), channels, pool, 0.0, gated).to(GPU)
    torch.nn.init.normal_(block.norm.weight)
    torch.nn.init.normal_(block.norm.bias)
    exact, x = copy.deepcopy(block).to(CPU, torch.float64), torch.randn(7, inputs, 11, 8) + 1
    assert accelerate(block) == "triton"
    results = []
    for module, given in ((block, x.to(GPU).requires_grad_()), (exact, x.double().requires_grad_())):
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            y = module(given, (2, 1, 4))
            gradients = torch.autograd.grad(y.square().mean() * 100, [given, *module.parameters()])
        results.append([tensor.to(CPU, torch.float64) for tensor in (y, *gradients, *module.buffers())])
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(("shape", "channels"), [((3, 37, 5), 6), ((9, 496, 64), 32), ((2, 1, 1), 40)])
def test_first_convolution_equals_torchs(shape, channels):
    from sed_core.accelerated.cuda.first_conv import first_conv

    x, weight = torch.randn(shape, device=GPU).bfloat16(), torch.randn(channels, 1, 3, 3, device=GPU).requires_grad_()
    ours = first_conv(x, weight)
    exact = torch.nn.functional.conv2d(x[:, None].double(), weight.double(), padding=1).permute(0, 2, 3, 1)
    direction = torch.randn_like(ours)
    assert relative_error(ours, exact) < 0.01
    assert relative_error(*(torch.autograd.grad(y, weight, direction.to(y))[0] for y in (ours, exact))) < 1e-4


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_fused_dropout_is_independent_for_each_cell_call_and_replay(rate):
    from sed_core.accelerated.cuda.pooling import activate_and_pool

    ones = torch.ones(50, 40, 40, 64, device=GPU, requires_grad=True)
    pooled = activate_and_pool(ones, None, rate, (2, 4))
    (gradient,) = torch.autograd.grad(pooled.sum(), ones)
    torch.testing.assert_close(gradient.view(50, 20, 2, 10, 4, 64).sum((2, 4)), pooled)
    assert (gradient == 0).float().mean().item() == pytest.approx(rate, abs=1e-3)
    assert pooled.mean().item() == pytest.approx(1, abs=3e-3)
    assert pooled.var().item() == pytest.approx(rate / (1 - rate) / 8, rel=0.01)
    replayed = Replayed(lambda inputs: activate_and_pool(inputs["x"], None, rate, (1, 1)))
    *_, first, second = [replayed({"x": ones.detach()}) == 0 for _ in range(6)]
    assert (first & second).float().mean().item() == pytest.approx(rate**2, abs=1e-3)


@pytest.mark.parametrize("name", RECIPES)
def test_bfloat16_is_as_close_to_float64_as_the_plain_network_is(name):
    (outputs, gradients), (_, plain_gradients) = disagreement(resized(RECIPES[name], 16), GPU, True, compiled=True)
    print(name, outputs, gradients, plain_gradients)
    assert outputs < 0.02
    # Rounding flips some ReLUs, which on random input moves any implementation's gradient a long way.
    assert gradients < max(0.02, 1.25 * plain_gradients)


def without_device_randomness(name):
    recipe = resized(RECIPES[name], 8, seconds=2.0)
    train = replace(recipe.train, steps=12, precision="float32", augment=replace(recipe.train.augment, noise=None))
    model = replace(recipe.model, dropout=0.0, channels=(8,) * 7)
    return replace(recipe, model=model, train=train)


@pytest.mark.parametrize(
    ("name", "changed"), [*((name, replace) for name in RECIPES), ("crnn+fpsl", with_muon), ("crnn+fpsl", as_derived)]
)
def test_replayed_steps_follow_the_cpus(name, changed):
    recipe = changed(without_device_randomness(name))
    runs = []
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        for device in (CPU, GPU):
            trainer = Trainer(recipe, random_sources(recipe, 3, device, clips=32), 3, seed=0)
            losses = torch.stack([trainer.step(update, True).clone() for update in range(1, 13)])
            trainer.prepare_for_scoring()
            frames = predict(trainer.scored, trainer.normaliser, trainer.sources["weak"].frames.in_batches(), recipe)[0]
            runs.append((losses.cpu(), frames))
    torch.testing.assert_close(runs[1][0], runs[0][0], rtol=5e-3, atol=1e-4)
    np.testing.assert_allclose(runs[1][1], runs[0][1], atol=0.02)


def test_features_that_do_not_fit_are_fed_from_the_host(monkeypatch):
    stored, rows = torch.randn(8, 5, 4).half(), np.array([7, 0, 3, 3, 4])
    resident = ClipFrames(stored, np.full(8, 5), GPU)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (0, 0))
    for frames in (resident, ClipFrames(stored, np.full(8, 5), GPU)):
        assert torch.equal(frames.take(rows), stored[rows].to(GPU))


@pytest.mark.parametrize("name", RECIPES)
def test_a_deterministic_training_resumes_to_the_same_bits(name, tmp_path):
    recipe = narrow(name, dropout=0.2, steps=6, precision=None, deterministic=True)
    prepare_process(1, deterministic=True)
    try:
        torch.testing.assert_close(*resumed_and_unbroken(recipe, GPU, tmp_path), rtol=0, atol=0)
    finally:
        torch.use_deterministic_algorithms(False)


def test_running_out_of_memory_names_what_to_lower():
    recipe = resized(RECIPES["crnn+fpsl"], 100_000)
    with pytest.raises(JobError, match="the GPU ran out of memory"), explaining_memory(recipe):
        Trainer(recipe, random_sources(recipe, 3, GPU), 3, seed=0).step(1)
