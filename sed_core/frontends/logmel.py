"""Waveform to log-mel magnitudes, equal to librosa's centred STFT and unit-peak mel bank."""

from functools import cache

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from sed_core.base.compiled import vectorised
from sed_core.base.timegrid import Ints
from sed_core.frontends.config import BACKGROUND_DB, DB_PER_NEPER, SILENCE_DB, FeatureConfig
from sed_core.frontends.mel_scale import band_edges

Floats = NDArray[np.float32]

_FRAMES_IN_CACHE = 40
# This share of a window's frames lies below its background.
_QUIET_FRAMES = 0.2
# A click has at most so many samples, and no other sample of its window reaches this share of its height.
_CLICK_SAMPLES, _CLICK_RATIO = 4, 0.2


@cache
def _mel_bank(config: FeatureConfig) -> tuple[Ints, Ints, Floats]:
    """Triangles of height one: each band's first bin, where its weights start, and all the weights."""
    edges, bins = band_edges(config), np.fft.rfftfreq(config.n_fft, 1 / config.sample_rate)
    triangles = [np.interp(bins, edges[band : band + 3], [0, 1, 0]) for band in range(config.mels)]
    weights = [np.trim_zeros(triangle) for triangle in triangles]
    first = np.array([np.argmax(triangle > 0) for triangle in triangles])
    return first, np.cumsum([0, *map(len, weights)]), np.concatenate(weights).astype(np.float32)


@cache
def _window(length: int) -> Floats:
    return np.hamming(length).astype(np.float32)


@vectorised
def _windowed(samples: Floats, hop: int, window: Floats, remove_dc: bool, out: Floats) -> None:
    for frame in range(len(out)):
        given, row = samples[frame * hop :], out[frame]
        # In float64, so that a constant leaves exactly nothing.
        total = 0.0
        for j in range(len(window) if remove_dc else 0):
            total += given[j]
        offset = np.float32(total / len(window))
        for j in range(len(window)):
            row[j] = (given[j] - offset) * window[j]


@cache
def _twiddles(length: int) -> Floats:
    angles = 2 * np.pi * np.arange(length // 2 + 1) / length
    return np.stack([np.cos(angles), np.sin(angles)]).astype(np.float32)


@vectorised
def _unpack(packed: Floats, twiddles: Floats, out: Floats) -> None:
    """The real transform's magnitudes, (bin, frame), from the complex one's (bin, frame · part)."""
    half = len(packed)
    for k in range(half + 1):
        own, mirrored, row, cos, sin = (
            packed[k % half],
            packed[(half - k) % half],
            out[k],
            twiddles[0, k],
            twiddles[1, k],
        )
        for j in range(len(row)):
            a, b, c, d = own[2 * j], own[2 * j + 1], mirrored[2 * j], mirrored[2 * j + 1]
            real, imaginary = a + c + cos * (b + d) - sin * (a - c), b - d - cos * (a - c) - sin * (b + d)
            row[j] = np.float32(0.5) * np.sqrt(real * real + imaginary * imaginary)


def _magnitudes(frames: Floats) -> Floats:
    """(bin, frame). Even and odd samples as one complex signal of half the length take a quarter less time."""
    count, length = frames.shape
    if length % 2:
        return np.ascontiguousarray(np.abs(scipy.fft.rfft(frames)).T)
    packed = np.ascontiguousarray(scipy.fft.fft(frames.view(np.complex64).T, axis=0))
    _unpack(packed.view(np.float32), _twiddles(length), out := np.empty((length // 2 + 1, count), np.float32))
    return out


@vectorised
def _by_band(magnitudes: Floats, first: Ints, starts: Ints, weights: Floats, out: Floats) -> None:
    frames = magnitudes.shape[1]
    for band in range(len(first)):
        total = out[band]
        for place in range(starts[band], starts[band + 1]):
            weight, given = weights[place], magnitudes[first[band] + place - starts[band]]
            for frame in range(frames):
                total[frame] += weight * given[frame]


def _without_clicks(waveform: Floats) -> Floats:
    """A few samples that tower over all the others are a fault of the recording, since a sound rings on."""
    distance = np.abs(waveform - waveform.mean())
    towering = np.flatnonzero(distance > distance.max() * _CLICK_RATIO)
    if not 0 < len(towering) <= min(_CLICK_SAMPLES, len(waveform) // 100):
        return waveform
    near = np.setdiff1d(np.clip([towering - 1, towering + 1], 0, len(waveform) - 1), towering)
    mended = waveform.copy()
    mended[towering] = np.interp(towering, near, waveform[near])
    return mended


def prepare(waveform: Floats, config: FeatureConfig) -> Floats:
    """High-pass, pad or cut, and scale a mono waveform that is already at the front end's rate."""
    waveform = _without_clicks(waveform) if config.scale_to == "background" else waveform
    if config.highpass_hz:
        from scipy import signal  # slow to import, and only one front end filters

        # A two-pole Butterworth filter, as SoX's `highpass`.
        sections = signal.butter(2, config.highpass_hz, "highpass", fs=config.sample_rate, output="sos")
        # A DC offset would start the filter with a step.
        start = waveform[0] if config.scale_to == "background" else 0
        waveform = signal.sosfilt(sections, waveform - start).astype(np.float32)
    if config.pad == "waveform" and len(waveform) != config.samples:
        waveform = np.pad(waveform[: config.samples], (0, max(0, config.samples - len(waveform))))
    return waveform * np.float32(10 ** (config.peak_dbfs / 20) / (float(max(waveform.max(), -waveform.min())) + 1e-10))


def _background_gain(levels: Floats) -> np.float32:
    """From each frame's mean magnitude. Digital silence is no background."""
    heard = levels[levels > 0]
    return np.float32(10 ** (BACKGROUND_DB / 20) / np.quantile(heard, _QUIET_FRAMES) if len(heard) else 1)


def log_mel(waveform: Floats, config: FeatureConfig) -> Floats:
    """20 log10 of the mel magnitudes, at least -100 dB: (at most `config.frames`, mels)."""
    before, to_background = config.n_fft // 2, config.scale_to == "background"
    padded = np.pad(prepare(waveform, config), (before, config.n_fft - before), mode="reflect")
    frames, window = min(config.frames, (len(padded) - config.n_fft) // config.hop + 1), _window(config.n_fft)
    block = np.empty((_FRAMES_IN_CACHE, config.n_fft), np.float32)
    mel = np.zeros((-(-frames // _FRAMES_IN_CACHE), config.mels, _FRAMES_IN_CACHE), np.float32)
    for start, out in zip(range(0, frames, _FRAMES_IN_CACHE), mel, strict=True):
        _windowed(padded[start * config.hop :], config.hop, window, to_background, rows := block[: frames - start])
        _by_band(_magnitudes(rows), *_mel_bank(config), out)
    if to_background:
        mel *= _background_gain(mel.mean(axis=1))
    np.log(np.maximum(mel, np.float32(10 ** (SILENCE_DB / 20)), out=mel), out=mel)
    return np.multiply(mel.transpose(0, 2, 1), np.float32(DB_PER_NEPER), order="C").reshape(-1, config.mels)[:frames]
