"""Dropout whose masks are cheap on a CPU, where torch's own is a main cost of a step."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return x
    if x.device.type != "cpu":
        return functional.dropout(x, rate)
    # A cell takes one byte of a 64-bit random word, or two where a byte cannot express the rate.
    cell = np.dtype(np.uint8 if rate * 256 == int(rate * 256) else np.uint16)
    levels = 256**cell.itemsize
    dropped = round(rate * levels)
    # Seeded from torch, so that torch's state is all there is to keep.
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = generator.random_raw(x.numel() * cell.itemsize // 8 + 1).view(cell)[: x.numel()]
    keep = torch.from_numpy((draws >= dropped).view(np.uint8)).view(x.shape).to(x.dtype)
    return (x * keep).mul_(levels / (levels - dropped))
