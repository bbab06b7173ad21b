"""Windows of plain noise, which teach a network that hiss, rumble and silence hold no event."""

import numpy as np

from sed_core.base.noise import Sound, shaped_noise
from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.front_end import Floats, frames_of

_WINDOWS, _SILENT_WINDOWS = 96, 4
# The amplitude goes with the frequency to this power: from brown noise through pink and white to shaped dither.
_SLOPES = (-1.1, 0.5)
_LEVELS_DBFS = (-90, -30)
# A microphone's own colouring.
_RIPPLE_DB, _RIPPLE_POINTS = 6.0, 6


def _noise(config: FeatureConfig, rng: np.random.Generator) -> Floats:
    top = config.sample_rate / 2
    slope, corner = rng.uniform(*_SLOPES), top * 10 ** rng.uniform(-4, -1.5)
    ripple = rng.uniform(-1, 1, _RIPPLE_POINTS) * rng.uniform(0, _RIPPLE_DB)

    def gain(hertz: Sound) -> Sound:
        decibels = np.interp(np.sqrt(hertz / top), np.linspace(0, 1, _RIPPLE_POINTS), ripple)
        return np.asarray((hertz + corner) ** slope * 10 ** (decibels / 20))

    noise = shaped_noise(config.samples, config.sample_rate, gain, rng)
    # A user's front end need not scale its input, so it gets levels such as recordings have.
    level = 1 if config.is_log_mel else 10 ** (rng.uniform(*_LEVELS_DBFS) / 20) / noise.std()
    return (noise * level).astype(np.float32)


def plain_noise_windows(config: FeatureConfig) -> list[Floats]:
    """The frames of steady noise in many colours, and of digital silence. They are the same in every training."""
    rng, silence = np.random.default_rng(0), np.zeros(config.samples, np.float32)
    return [
        frames_of(silence if number < _SILENT_WINDOWS else _noise(config, rng), config) for number in range(_WINDOWS)
    ]
