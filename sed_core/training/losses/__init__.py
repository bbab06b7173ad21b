"""Loss terms. Each is a function of a `TrainingStep` and of its settings."""

from collections.abc import Callable

from torch import Tensor, nn

from sed_core.base.errors import InputError
from sed_core.base.plugins import bind
from sed_core.training.config import LossConfig
from sed_core.training.losses.step import TrainingStep

# By their fields in `LossConfig`.
BUILT_IN = {name: f"{__name__}.{name}:{name}_loss" for name in ("supervised", "fpsl", "consistency", "foreground")}


def loss_terms(config: LossConfig) -> dict[str, Callable[[TrainingStep], Tensor]]:
    """Those that are on. Each gives its weighted value, and the loss is their sum."""
    chosen = {name: getattr(config, name) for name in BUILT_IN} | config.plugins
    terms = {name: bind(settings, BUILT_IN.get(name)) for name, settings in chosen.items() if settings}
    for name, term in terms.items():
        if isinstance(term, nn.Module) and any(each.requires_grad for each in term.parameters()):
            raise InputError(f"train.loss.{name} has parameters, which nothing would train. Put them in the network.")
    return terms


def scalar(value: object, name: str, like: Tensor) -> Tensor:
    # Any other plain number has lost its gradient.
    if isinstance(value, int | float) and value == 0:
        return like.new_tensor(value)
    if isinstance(value, Tensor) and value.numel() == 1:
        return value.reshape(())
    raise InputError(f"train.loss.{name} must return a tensor of one number, such as the mean over the batch.")
