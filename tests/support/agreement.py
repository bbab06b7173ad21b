"""How far sedlab's networks are from the plain ones in `benchmarks/`."""

import copy
from dataclasses import replace

import torch

from benchmarks.plain_networks import copy_weights, in_plain_layout, plain_network
from sed_core.accelerated.swap import accelerate
from sed_core.models.registry import build_network
from sed_core.training.losses.step import cross_entropy


def relative_error(ours, exact):
    return ((ours.double() - exact).norm() / exact.norm().clamp_min(1e-30)).item()


def disagreement(recipe, device, bfloat16=False, compiled=False, swapped=True):
    """Relative errors of (outputs, gradient) against float64, in training mode without dropout.

    First sedlab's network's, then the plain network's at the same precision.
    """
    config, features = replace(recipe.model, dropout=0.0), recipe.features
    ours = build_network(config, features.mels, 4).to(device)
    plain = plain_network(config, 4, features.frames).to(device)
    copy_weights(ours, plain)
    if swapped:
        accelerate(ours)
    exact = copy.deepcopy(plain).double()
    for part in ours.parts_to_compile() if compiled else ():
        part.compile(dynamic=False)
    x = torch.randn(sum(recipe.train.batch.groups), features.frames, features.mels, device=device)
    targets = (torch.rand(len(x), 1, 4, device=device) < 0.3).float()

    def run(network, inputs):
        with torch.autocast(device.type, torch.bfloat16, bfloat16 and network is not exact):
            frame, clip = network(inputs)
        outputs = torch.cat([frame, clip[:, None]], 1).double()
        cross_entropy(outputs, targets).mean().backward()
        gradients = {name: parameter.grad for name, parameter in network.named_parameters()}
        gradients = in_plain_layout(gradients, plain) if network is ours else gradients
        return outputs, torch.cat([gradient.flatten() for gradient in gradients.values()])

    truth = run(exact, x.double())
    return [tuple(map(relative_error, run(network, x), truth)) for network in (ours, plain)]
