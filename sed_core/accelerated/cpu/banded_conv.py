"""The 3x3 convolution of a single channel as a matrix product. oneDNN's own is several times slower than memory."""

import math

import torch
from torch import Tensor
from torch.nn import functional

# One row of the product gives this many bands. More would mostly multiply zeros.
_BANDS_IN_ROW = 4


def banded_conv(features: Tensor, weight: Tensor) -> Tensor:
    """(clip, frame, band) to (clip, frame, band, channel), without a bias."""
    clips, frames, bands = features.shape
    run = math.gcd(bands, _BANDS_IN_ROW)
    taps = functional.pad(features, (1, 1, 1, 1)).unfold(1, 3, 1).unfold(2, run + 2, run)
    # Copied tap by tap, which makes for long runs.
    patches = taps.permute(0, 3, 4, 1, 2).reshape(clips, 3 * (run + 2), -1).mT
    shifted = torch.cat([functional.pad(weight, (band, run - 1 - band)) for band in range(run)]).flatten(1)
    # By clip, so that the threads share the weight's gradient too.
    matrices = shifted.T.to(features.dtype).contiguous().expand(clips, -1, -1)
    return torch.bmm(patches, matrices).view(clips, frames, bands, -1)
