"""Building the network that `model.kind` names."""

from typing import cast

import torch

from sed_core.base.errors import JobError
from sed_core.base.plugins import bind
from sed_core.models.config import ModelConfig, UserModelConfig
from sed_core.models.network import Network
from sed_core.models.user_network import UserNetwork

# A study is planned before its corpus is read. No usual number of frames is this.
_TRIAL_CLASSES = 7
BUILT_IN = {
    "crnn": "sed_core.models.crnn:Crnn",
    "fdy-crnn": "sed_core.models.crnn:FdyCrnn",
    "conformer": "sed_core.models.conformer:Conformer",
    "esa-net": "sed_core.models.esa_net:EsaNet",
}


def build_network(config: ModelConfig, features: int, classes: int) -> Network:
    """A plain one. `accelerated.swap` makes it quick."""
    built = bind(config, BUILT_IN.get(config.kind), features=features, classes=classes)
    network = UserNetwork(built, config.kind, classes) if isinstance(config, UserModelConfig) else cast(Network, built)
    network.time_pool, network.pooling_power = config.time_pool, config.pooling_power
    return network


def find_time_pool(config: UserModelConfig, features: int, frames: int) -> int:
    with torch.random.fork_rng([]):
        return cast(UserNetwork, build_network(config, features, _TRIAL_CLASSES)).find_time_pool(features, frames)


def require_planned(config: ModelConfig, features: int, frames: int) -> None:
    """A user's network that failed when the study was planned fails here again, with its own traceback."""
    if isinstance(config, UserModelConfig) and not (config.found and config.found.size):
        find_time_pool(config, features, frames)
        raise JobError(f"{config.kind} failed when the study was planned, but not now. Run again.")
