import copy

import pytest
import torch
from safetensors.torch import load_file
from torch.nn import functional
from torch.utils.flop_counter import FlopCounterMode

from sed_core.accelerated.cpu.layers import LoopedDropout
from sed_core.accelerated.swap import accelerate, accelerated
from sed_core.models.attention import by_key
from sed_core.models.blocks import Block
from sed_core.models.config import ConformerConfig, CrnnConfig, EsaNetConfig, FdyCrnnConfig
from sed_core.models.dynamic_conv import DynamicConv
from sed_core.models.registry import BUILT_IN, build_network
from support.shared import shared

VARIANTS = ["t-mhsa", "t-rmhsa", "m-mhsa", "m-rmhsa"]
NARROW = {"channels": (4, 6), "pools": ((2, 4), (2, 2)), "dropout": 0.0}
TRUNK = {**NARROW, "width": 8, "heads": 2, "ff_width": 12}
SMALL = {
    "crnn": CrnnConfig(**NARROW, gru_width=5),
    "fdy-crnn": FdyCrnnConfig(**NARROW, gru_width=5),
    "conformer": ConformerConfig(**TRUNK),
    "conformer-signed": ConformerConfig(**TRUNK, distances="signed"),
    **{variant: EsaNetConfig(**TRUNK, branch=variant) for variant in VARIANTS},
}


@pytest.mark.parametrize(
    ("config", "mels", "classes", "expected"),
    [
        (CrnnConfig(), 128, 10, 4_427_956),
        (CrnnConfig(), 128, 17, 4_435_138),
        (FdyCrnnConfig(), 128, 10, 11_061_468),
        (FdyCrnnConfig(), 128, 17, 11_068_650),
        (ConformerConfig(), 64, 10, 2_069_834),
        (ConformerConfig(distances="signed"), 64, 10, 2_069_834),
        (EsaNetConfig(branch="t-mhsa"), 64, 10, 2_068_372),
        (EsaNetConfig(branch="t-rmhsa"), 64, 10, 2_041_652),
        (EsaNetConfig(branch="m-mhsa"), 64, 10, 2_026_452),
        (EsaNetConfig(branch="m-rmhsa"), 64, 10, 2_045_972),
    ],
)
def test_parameter_counts_equal_the_papers(config, mels, classes, expected):
    assert sum(parameter.numel() for parameter in build_network(config, mels, classes).parameters()) == expected


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("name", ["crnn", "fdy_crnn", "conformer"])
def test_outputs_equal_the_published_networks(name, swapped):
    golden = load_file(shared(f"golden/models/{name}.safetensors"))
    weights = {
        key.removeprefix("weights.").replace(".mixer.", ".conv.mixer."): value
        for key, value in golden.items()
        if key.startswith("weights.")
    }
    channels = tuple(len(weights[f"cnn.{block}.norm.weight"]) for block in range(7))
    config = {
        "crnn": CrnnConfig(channels=channels, gru_width=12),
        "fdy_crnn": FdyCrnnConfig(channels=channels, gru_width=12),
        "conformer": ConformerConfig(channels=channels, width=24, blocks=2, ff_width=40),
    }[name]
    network = build_network(config, golden["input"].shape[-1], 5).eval()
    shapes = {key: value.shape for key, value in network.state_dict().items() if "num_batches" not in key}
    assert shapes.keys() == weights.keys()
    network.load_state_dict({key: weights[key].view(shape) for key, shape in shapes.items()}, strict=False)
    if swapped:
        accelerate(network)
    frame, clip = network(golden["input"])
    for ours, key in ((network.cnn(golden["input"], (2,)), "cnn_output"), (frame, "frame"), (clip, "clip")):
        torch.testing.assert_close(ours, golden[key], atol=1e-5, rtol=0)


def test_the_contract_covers_every_kind():
    assert {config.kind for config in SMALL.values()} == BUILT_IN.keys()


@pytest.mark.parametrize("config", SMALL.values(), ids=SMALL)
class TestEveryNetwork:
    @pytest.mark.parametrize(("classes", "frames"), [(1, 4), (3, 23)])
    def test_gives_probabilities_on_its_time_grid(self, config, classes, frames):
        frame, clip = build_network(config, 16, classes).eval()(torch.randn(2, frames, 16))
        assert (frame.shape, clip.shape) == ((2, frames // config.time_pool, classes), (2, classes))
        assert all(((part > 0) & (part < 1)).all() for part in (frame, clip))

    def test_a_clip_does_not_depend_on_its_batch(self, config):
        network, features = build_network(config, 16, 3).eval(), torch.randn(4, 20, 16)
        torch.testing.assert_close(network(features[2:3]).frame, network(features).frame[2:3])

    def test_groups_equal_separate_passes(self, config):
        network, features = build_network(config, 16, 3), torch.randn(7, 20, 16) + torch.arange(7.0)[:, None, None]
        twin = copy.deepcopy(network)
        apart = torch.cat([twin(part).frame for part in features.split([2, 5])])
        torch.testing.assert_close(network(features, (2, 5)).frame, apart)
        torch.testing.assert_close(network.state_dict(), twin.state_dict())

    def test_the_swapped_layers_give_the_plain_ones_outputs_and_gradients(self, config):
        plain, features = build_network(config, 16, 3), torch.randn(5, 20, 16)
        swapped = copy.deepcopy(plain)
        assert accelerate(swapped) == "numba"
        results = []
        for network in (plain, swapped):
            frame, clip = network(features, (2, 3))
            results.append([frame, clip, *torch.autograd.grad(frame.sum() + clip.sum(), list(network.parameters()))])
        torch.testing.assert_close(*results, rtol=1e-3, atol=1e-3)

    def test_exports(self, config):
        network, features = build_network(config, 16, 3).eval(), torch.randn(2, 20, 16)
        exported = torch.export.export(network, (torch.randn(2, 20, 16),)).module()
        torch.testing.assert_close(tuple(exported(features)), tuple(network(features)))

    def test_hooks_see_every_layer_also_where_the_quick_ones_would_run(self, config):
        network, seen = build_network(config, 16, 3).eval(), set()
        layers = [layer for layer in network.modules() if not isinstance(layer, torch.nn.ModuleList)]
        for layer in layers:
            layer.register_forward_hook(lambda layer, *_: seen.add(layer))
        with accelerated(network):
            network(torch.randn(2, 20, 16))
        assert [name for name, layer in network.named_modules() if layer in layers and layer not in seen] == []

    def test_a_flop_counter_sees_the_convolutions_also_where_the_quick_ones_would_run(self, config):
        network = build_network(config, 16, 3).eval()
        with FlopCounterMode(display=False) as counter, accelerated(network):
            network(torch.randn(1, 20, 16))
        first_block = next(counts for name, counts in counter.get_flop_counts().items() if name.endswith("cnn.0.conv"))
        assert sum(first_block.values()) == 2 * 20 * 16 * 9 * network.cnn[0].norm.num_features

    def test_gives_float32_under_autocast(self, config):
        with torch.autocast("cpu", torch.bfloat16):
            frame, clip = build_network(config, 16, 3)(torch.randn(2, 20, 16))
        assert frame.dtype == clip.dtype == torch.float32
        assert (frame != frame.bfloat16().float()).any()


@pytest.mark.parametrize("variant", VARIANTS)
def test_batched_branches_equal_a_loop(variant):
    config, x = SMALL[variant], torch.randn(1, 2, 6, 8)
    together = build_network(config, 16, 3).branches
    for parameter in together.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    style = {"macaron": variant[0] == "m", "relative": "rmhsa" in variant, "conv": False}
    alone = Block(config, 1, config.branch_ff, **style)
    for branch in range(3):
        alone.load_state_dict({key: value[branch : branch + 1] for key, value in together.state_dict().items()})
        torch.testing.assert_close(together(x, (2,))[branch], alone(x, (2,))[0])


def test_plain_attention_equals_torchs():
    ours, x = build_network(SMALL["t-mhsa"], 16, 1).branches.attention, torch.randn(2, 6, 8)
    theirs = torch.nn.MultiheadAttention(8, 2, batch_first=True)
    names = {"in_proj_weight": ours.qkv.weight, "in_proj_bias": ours.qkv.bias}
    names |= {"out_proj.weight": ours.out.weight, "out_proj.bias": ours.out.bias}
    theirs.load_state_dict({key: value.squeeze() for key, value in names.items()})
    normed = functional.layer_norm(x, (8,))
    torch.testing.assert_close(ours(x[None])[0], theirs(normed, normed, normed)[0])


def test_relative_shift_in_both_readings():
    n = 5

    def score(query, distance):
        return 100.0 * (query + 1) + distance

    def shifted(lowest):
        return by_key(torch.tensor([[score(i, d) for d in range(n - 1, lowest - 1, -1)] for i in range(n)])).tolist()

    def wrapped(i, j):
        return score(i, i - j) if j <= i else 0 if j == i + 1 else score(i + 1, n + 1 + i - j)

    assert shifted(0) == [[wrapped(i, j) for j in range(n)] for i in range(n)]
    assert shifted(1 - n) == [[score(i, i - j) for j in range(n)] for i in range(n)]


def test_mixing_kernels_first_equals_four_convolutions():
    conv, x = DynamicConv(3, 5, kernels=4, temperature=0.5), torch.randn(2, 3, 7, 6, requires_grad=True)
    shares = conv.mixer(x)
    plain = sum(shares[:, k, None, None] * functional.conv2d(x, conv.weight[k], padding=1) for k in range(4))
    ours, inputs = conv(x), [x, *conv.parameters()]
    torch.testing.assert_close(ours, plain)
    gradients = [torch.autograd.grad(y.square().mean(), inputs) for y in (ours, plain)]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_has_its_rate_and_follows_torchs_seed(rate):
    ones, dropout = torch.ones(10, 100, 1001), LoopedDropout(rate)
    torch.manual_seed(1)
    first, second = dropout(ones), dropout(ones)
    assert (first == 0).float().mean() == pytest.approx(rate, abs=1e-3)
    assert first.max() == pytest.approx(1 / (1 - rate), rel=1e-4)
    assert not torch.equal(first, second)
    torch.manual_seed(1)
    assert torch.equal(dropout(ones), first)
    assert dropout.eval()(ones) is ones
