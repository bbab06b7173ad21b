"""What both devices' replacements of a convolutional block start with."""

from collections.abc import Callable

from torch import Tensor, nn
from torch.nn import functional

from sed_core.models.cnn import by_group


def without_bias(
    conv: nn.Module, x: Tensor, groups: tuple[int, ...], first_conv: Callable[[Tensor, Tensor], Tensor] | None
) -> Tensor:
    """(clip, frame, band, channel). The bias is added with the batch norm, which saves a pass."""
    if not isinstance(conv, nn.Conv2d):
        return by_group(conv, x, groups).permute(0, 2, 3, 1)
    if first_conv and x.shape[1] == 1 and not x.requires_grad:
        return first_conv(x[:, 0], conv.weight)
    return functional.conv2d(x, conv.weight, padding=1).permute(0, 2, 3, 1)
