"""Loss terms. Each is a field of `LossConfig`, a function of a `Forward`, and an entry here."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from sed_core.training.config import LossConfig
from sed_core.training.losses.consistency import consistency_loss
from sed_core.training.losses.foreground import foreground_loss
from sed_core.training.losses.forward import Forward
from sed_core.training.losses.fpsl import fpsl_loss
from sed_core.training.losses.supervised import supervised_loss

TERMS: dict[str, Callable[[Any, Forward], Tensor]] = {
    "supervised": supervised_loss,
    "fpsl": fpsl_loss,
    "consistency": consistency_loss,
    "foreground": foreground_loss,
}


def loss_terms(config: LossConfig, forward: Forward) -> dict[str, Tensor]:
    """The weighted value of each term that is on."""
    return {name: term(settings, forward) for name, term in TERMS.items() if (settings := getattr(config, name))}
