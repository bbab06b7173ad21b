"""Which network each `model.kind` builds."""

from collections.abc import Callable
from typing import Any

from sed_core.models.config import ModelConfig
from sed_core.models.conformer import Conformer
from sed_core.models.crnn import Crnn
from sed_core.models.esa_net import EsaNet
from sed_core.models.network import Network

NETWORKS: dict[str, Callable[[Any, int, int], Network]] = {
    "crnn": Crnn,
    "fdy-crnn": Crnn,
    "conformer": Conformer,
    "esa-net": EsaNet,
}


def build_network(config: ModelConfig, mels: int, classes: int) -> Network:
    network = NETWORKS[config.kind](config, mels, classes)
    network.time_pool, network.pooling_power = config.time_pool, config.pooling_power
    return network
