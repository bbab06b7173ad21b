"""Mixing channels keeps the sound, whatever the wiring."""

import io

import numpy as np
import pytest
import soundfile

from sed_core.audio.reading import stream_audio
from sed_core.base.errors import InputError

RATE = 16_000


def scene(rng, seconds):
    """A quiet background with one tone burst, late in the recording."""
    samples = rng.normal(0, 0.002, seconds * RATE)
    samples[-RATE : -RATE // 2] += 0.2 * np.sin(np.arange(RATE // 2) * rng.uniform(0.1, 2))
    return samples.astype(np.float32)


def mono(channels, channel="auto"):
    soundfile.write(file := io.BytesIO(), np.stack(channels, axis=1), RATE, "FLOAT", format="WAV")
    return np.concatenate(list(stream_audio(file, RATE, "a", channel)))


def noise(rng, like, level, slope=0.0):
    spectrum = np.fft.rfft(rng.normal(size=len(like))) * (50 + np.fft.rfftfreq(len(like), 1 / RATE)) ** slope
    return ((samples := np.fft.irfft(spectrum)) * level / samples.std()).astype(np.float32)


@pytest.fixture(params=range(6))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.mark.parametrize("seconds", [3, 30])
def test_ordinary_channels_give_exactly_their_mean(rng, seconds):
    left = scene(rng, seconds)
    for right in (
        left,
        0.5 * left + noise(rng, left, 0.002),
        scene(rng, seconds)[::-1],
        noise(rng, left, 0.002),
        np.zeros_like(left),
    ):
        assert np.array_equal(mono([left, right]), (left + right) / 2)
    loud, quiet = noise(rng, left, 0.1), noise(rng, left, 0.001)
    assert np.array_equal(mono([loud, quiet]), (loud + quiet) / 2)


@pytest.mark.parametrize("seconds", [3, 30])
def test_a_channel_in_opposite_phase_is_inverted(rng, seconds):
    left, gain = scene(rng, seconds), rng.uniform(0.5, 2)
    assert np.array_equal(mono([left, -left]), left)
    np.testing.assert_allclose(mono([left, 0.1 - gain * left]), (left * (1 + gain) - 0.1) / 2, atol=1e-6)
    np.testing.assert_allclose(mono([left, -left, left, -left]), left, atol=1e-6)


@pytest.mark.parametrize("seconds", [3, 30])
def test_opposite_phase_is_found_under_a_shared_hum_and_under_each_channels_own_noise(rng, seconds):
    sound = scene(rng, seconds)
    hum = (0.1 * np.sin(np.arange(len(sound)) * 2 * np.pi * 50 / RATE)).astype(np.float32)
    for left, right in ((sound + hum, hum - sound), (sound + noise(rng, sound, 0.05), noise(rng, sound, 0.05) - sound)):
        np.testing.assert_allclose(abs(mono([left, right])), abs(left - right) / 2, atol=1e-6)


@pytest.mark.parametrize("slope", [0.0, -0.5, -1.0])
@pytest.mark.parametrize("seconds", [3, 30])
def test_a_dead_noisy_channel_is_left_out(rng, seconds, slope):
    live = scene(rng, seconds)
    dead = noise(rng, live, rng.uniform(0.02, 0.3), slope)
    for channels in ([live, dead], [dead, live], [live, dead, -live]):
        assert np.array_equal(mono(channels), live)


def test_a_channel_can_be_chosen():
    left = scene(np.random.default_rng(0), 2)
    assert np.array_equal(mono([left, -left], 2), -left)
    assert not mono([left, -left], "mean").any()
    assert np.array_equal(mono([left], 2), left)
    with pytest.raises(InputError, match="a has 2 channels, so there is no channel 3"):
        mono([left, left], 3)
