"""Building the network that `model.kind` names."""

from functools import partial
from typing import cast

import torch

from sed_core.base.errors import InputError, JobError
from sed_core.base.plugins import bind
from sed_core.models.config import ModelConfig, UserModelConfig
from sed_core.models.ensemble import Ensemble
from sed_core.models.network import Network
from sed_core.models.user_network import UserNetwork

BUILT_IN = {
    "crnn": "sed_core.models.crnn:Crnn",
    "fdy-crnn": "sed_core.models.crnn:FdyCrnn",
    "conformer": "sed_core.models.conformer:Conformer",
    "esa-net": "sed_core.models.esa_net:EsaNet",
}


def build_network(config: ModelConfig, features: int, classes: int) -> Network:
    """A plain one. `accelerated.swap` makes it quick."""
    members = [_build_one(config, features, classes) for _ in range(config.members)]
    return Ensemble(members) if config.members > 1 else members[0]


def _build_one(config: ModelConfig, features: int, classes: int) -> Network:
    if isinstance(config, UserModelConfig):
        built = bind(config, features=features, classes=classes, pooling_power=config.pooling_power)
        network: Network = UserNetwork(built() if isinstance(built, partial) else built, config.kind, classes)
    else:
        network = cast(Network, bind(config, BUILT_IN[config.kind], features=features, classes=classes))
    network.time_pool, network.pooling_power = config.time_pool, config.pooling_power
    return network


def find_time_pool(config: UserModelConfig, features: int, frames: int, classes: int) -> int:
    """It also makes sure that the network's weights say all there is to it."""
    with torch.random.fork_rng([]), torch.no_grad():
        first, second = (cast(UserNetwork, build_network(config, features, classes)) for _ in range(2))
        pool, given, outputs = first.find_time_pool(features, frames), torch.randn(2, frames, features), []
        second.eval().logits(given)  # lazy layers get their shapes
        second.load_state_dict(first.state_dict())
        for network in (first, second):
            torch.manual_seed(0)
            outputs.append(network.logits(given))
    if not torch.allclose(outputs[0], outputs[1], atol=1e-5, equal_nan=True):
        problem = f"{config.kind} holds random values outside its state_dict, so a saved model would give other scores"
        raise InputError(f"{problem}. Keep them in a parameter, or with register_buffer and persistent=True.")
    return pool


def require_planned(config: ModelConfig, features: int, frames: int, classes: int) -> None:
    """A user's network that failed when the study was planned fails here again, with its own traceback."""
    if isinstance(config, UserModelConfig) and not (config.found and config.found.size):
        find_time_pool(config, features, frames, classes)
        raise JobError(f"{config.kind} failed when the study was planned, but not now. Run again.")
