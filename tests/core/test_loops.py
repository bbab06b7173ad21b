"""The CPU's compiled loops against plain torch in float64."""

import copy

import numpy as np
import pytest
import torch

from benchmarks.workloads import RECIPES, resized
from sed_core.accelerated.cpu.banded_conv import banded_conv
from sed_core.accelerated.cpu.block import norm_to_pool
from sed_core.accelerated.cpu.cells import sigmoid
from sed_core.accelerated.cpu.dropout import looped_dropout
from sed_core.accelerated.cpu.gru import looped_gru
from sed_core.accelerated.cpu.threads import for_each
from sed_core.accelerated.swap import accelerate
from sed_core.models.cnn import ConvBlock, plain_conv
from sed_core.models.dynamic_conv import DynamicConv
from support.agreement import disagreement, relative_error


@pytest.fixture(autouse=True)
def even_small_loops_are_shared(monkeypatch):
    monkeypatch.setattr("sed_core.accelerated.cpu.threads._CELLS_WORTH_SHARING", 0)
    yield
    torch.set_num_threads(1)


def outcome(module, x, *arguments):
    y = module(x, *arguments)
    wanted = [x] * x.requires_grad + list(module.parameters())
    gradients = torch.autograd.grad((y * torch.linspace(-1, 2, y.numel()).view(y.shape)).square().mean() * 100, wanted)
    return [tensor.double() for tensor in (y, *gradients, *module.buffers())]


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("gated", [False, True])
@pytest.mark.parametrize(
    ("conv", "inputs", "channels", "pool"),
    [("plain", 1, 16, (2, 2)), ("plain", 8, 20, (2, 3)), ("plain", 3, 70, (1, 1)), ("dynamic", 5, 9, (3, 2))],
)
def test_a_block_equals_the_plain_one(conv, inputs, channels, pool, gated, training):
    layer = plain_conv(inputs, channels) if conv == "plain" else DynamicConv(inputs, channels, 4, 1.0)
    block = ConvBlock(layer, channels, pool, 0.0, gated).train(training)
    for tensor in (block.norm.weight, block.norm.bias, block.norm.running_mean):
        torch.nn.init.normal_(tensor)
    exact, x = copy.deepcopy(block).double(), torch.randn(7, inputs, 11, 8) + 3
    assert accelerate(block) == "numba"
    ours = outcome(block, x.clone().requires_grad_(inputs > 1), (2, 1, 4))
    torch.testing.assert_close(
        ours, outcome(exact, x.double().requires_grad_(inputs > 1), (2, 1, 4)), rtol=1e-3, atol=2e-3
    )


@pytest.mark.parametrize(("clips", "frames", "width", "layers"), [(6, 40, 32, 2), (5, 7, 11, 1), (1, 1, 3, 2)])
def test_the_gru_equals_torchs(clips, frames, width, layers):
    gru = torch.nn.GRU(9, width, layers, batch_first=True, bidirectional=True)
    exact, x = copy.deepcopy(gru).double(), torch.randn(clips, frames, 9)
    gru.forward = lambda x: looped_gru(gru, x)
    exact.forward = lambda x: torch.nn.GRU.forward(exact, x)[0]
    ours, theirs = outcome(gru, x.clone().requires_grad_()), outcome(exact, x.double().requires_grad_())
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-5)


def test_the_sigmoid_is_exact_to_rounding_and_passes_nan():
    x = np.linspace(-79, 79, 5001, dtype=np.float32)
    np.testing.assert_allclose([sigmoid(each) for each in x], 1 / (1 + np.exp(-x.astype(float))), rtol=2e-6)
    ends = [sigmoid(np.float32(each)) for each in (-np.inf, np.inf, np.nan)]
    np.testing.assert_allclose(ends, [0, 1, np.nan], atol=1e-30)


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_masks_are_independent_for_each_cell_and_call_and_the_same_backwards(rate):
    ones, norm = torch.ones(20, 40, 40, 64, requires_grad=True), torch.nn.BatchNorm2d(64, eps=1e-12).eval()
    for drop in (lambda: looped_dropout(ones, rate), lambda: norm_to_pool(ones, None, norm, None, rate, (1, 1), (20,))):
        first, second = drop(), drop()
        torch.testing.assert_close(torch.autograd.grad(first.sum(), ones)[0], first)
        assert first.mean().item() == pytest.approx(1, abs=3e-3)
        for other in (second, *(first.roll(1, axis) for axis in range(4))):
            assert ((first == 0) & (other == 0)).float().mean().item() == pytest.approx(rate**2, abs=1.5e-3)


def test_bfloat16_is_rounded_as_torch_rounds_it():
    x = torch.cat([torch.randn(5000), torch.tensor([torch.nan, torch.inf])]).bfloat16()
    dropped = looped_dropout(x.view(1, 1, -1), 0.001).flatten()
    kept = dropped != 0
    torch.testing.assert_close(dropped[kept], (x.float() / 0.999).bfloat16()[kept], rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("name", RECIPES)
def test_bfloat16_is_as_close_to_float64_as_the_plain_network_is(name):
    # Rounding flips some of the Conformers' ReLUs, and it takes many of those for a steady error.
    size = (4, 0.3) if "crnn" in name else (8, 2)
    # In FDY's kernel mixer one flip moves a whole band's kernel, so a single draw can be far from the usual.
    draws = range(3 if name == "fdy-crnn" else 1)
    recipe, device = resized(RECIPES[name], *size), torch.device("cpu")
    ours, plain = np.median([disagreement(recipe, device, bfloat16=True) for _ in draws], axis=0)
    assert ours[0] < 0.02
    assert ours[1] < max(0.02, 1.25 * plain[1])


def test_the_number_of_threads_changes_no_loops_result():
    cells, results = torch.randn(5, 9, 4, 8, requires_grad=True), []
    for threads in (3, 1):
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        y = norm_to_pool(cells, None, torch.nn.BatchNorm2d(8), None, 0.5, (2, 2), (2, 3))
        results.append([y, *torch.autograd.grad(y.square().sum(), cells)])
    assert all(relative_error(a, b) == 0 for a, b in zip(*results, strict=True))


@pytest.mark.parametrize(("threads", "rows"), [(1, 5), (2, 1), (2, 7), (4, 3)])
def test_each_row_is_visited_once_and_an_error_in_any_thread_is_raised(threads, rows):
    def visit(part, numbers, failing):
        part += 1
        if failing in numbers:
            raise MemoryError

    torch.set_num_threads(threads)
    for_each(visit, [visits := np.zeros(rows), np.arange(rows)], None)
    assert visits.tolist() == [1] * rows
    for failing in range(rows):
        with pytest.raises(MemoryError):
            for_each(visit, [visits, np.arange(rows)], failing)


@pytest.mark.parametrize(("frames", "bands"), [(1, 1), (5, 7), (3, 6), (9, 40)])
def test_the_banded_convolution_equals_torchs_for_any_number_of_bands(frames, bands):
    x, weight = torch.randn(3, frames, bands).double(), torch.randn(5, 1, 3, 3).double().requires_grad_()
    outputs = banded_conv(x, weight), torch.nn.functional.conv2d(x[:, None], weight, padding=1).permute(0, 2, 3, 1)
    torch.testing.assert_close(*([y, *torch.autograd.grad(y.square().sum(), weight)] for y in outputs))
