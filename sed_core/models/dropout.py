"""Dropout whose masks are cheap on a CPU, where torch's own is a main cost of a step."""

from torch import Tensor
from torch.nn import functional

from sed_core.models.loops import loops_apply


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return x
    if not loops_apply(x):
        return functional.dropout(x, rate)
    from sed_core.models.loops.dropout import looped_dropout

    return looped_dropout(x, rate)
