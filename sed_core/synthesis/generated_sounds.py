"""A bank of synthetic sounds, so that the demo needs no network."""

import numpy as np

from sed_core.base.noise import Sound, shaped_noise
from sed_core.synthesis.config import MixConfig
from sed_core.synthesis.mixer import Bank, coloured_noise

Rng = np.random.Generator
_SOUNDS_A_CLASS = 40


def _tone(hertz: Sound, rate: int, harmonics: int) -> Sound:
    phase = 2 * np.pi * np.cumsum(hertz) / rate
    return np.asarray(np.sum([np.sin(k * phase) / k for k in range(1, harmonics + 1)], axis=0))


def _beep(time: Sound, rate: int, rng: Rng) -> Sound:
    return _tone(np.full_like(time, rng.uniform(900, 1500)), rate, 3)


def _chirp(time: Sound, rate: int, rng: Rng) -> Sound:
    return _tone(rng.uniform(1800, 2600) * (1 + 0.6 * (time * rng.uniform(5, 9) % 1)), rate, 1)


def _siren(time: Sound, rate: int, rng: Rng) -> Sound:
    return _tone(rng.uniform(500, 750) * (1 + 0.25 * np.sin(2 * np.pi * rng.uniform(2, 4) * time)), rate, 4)


def _buzz(time: Sound, rate: int, rng: Rng) -> Sound:
    return _tone(np.full_like(time, rng.uniform(110, 200)), rate, 25)


def _hiss(time: Sound, rate: int, rng: Rng) -> Sound:
    centre = rng.uniform(4000, 6500)
    return shaped_noise(len(time), rate, lambda hertz: np.exp(-(((hertz - centre) / 900) ** 2)), rng)


# Class: (its sound, its shortest and longest duration in seconds).
_CLASSES = {
    "Beep": (_beep, (0.3, 0.7)),
    "Buzz": (_buzz, (1.0, 2.5)),
    "Chirp": (_chirp, (0.4, 1.0)),
    "Hiss": (_hiss, (0.8, 2.5)),
    "Siren": (_siren, (1.0, 2.0)),
}


def generated_banks(config: MixConfig) -> dict[str, Bank]:
    rate, rng = config.sample_rate, np.random.default_rng(config.seed)

    def bank() -> Bank:
        events = {
            name: [sound(np.arange(0, length, 1 / rate), rate, rng) for length in rng.uniform(*span, _SOUNDS_A_CLASS)]
            for name, (sound, span) in _CLASSES.items()
        }
        return Bank(events, [coloured_noise(10 * rate, rate, rng) for _ in range(10)])

    return {part: bank() for part in ("train", "validation", "test")}
