"""Waveform to log-mel magnitudes, equal to librosa's centred STFT and unit-peak mel bank."""

from functools import cache

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from sed_core.compiled import vectorised
from sed_core.features.config import DB_PER_NEPER, SILENCE_DB, FeatureConfig
from sed_core.timegrid import Ints

Floats = NDArray[np.float32]

# Slaney's scale is linear up to 1 kHz, which is mel 15, and logarithmic above.
_KNEE_HZ, _KNEE_MEL, _LOG_STEP = 1000.0, 15.0, np.log(6.4) / 27
_FRAMES_IN_CACHE = 40


def band_edges(config: FeatureConfig) -> NDArray[np.float64]:
    ends, count = np.array([config.min_hz, config.top_hz]), config.mels + 2
    if config.mel_scale == "htk":
        low, high = np.log1p(ends / 700)
        return np.asarray(700 * np.expm1(np.linspace(low, high, count)))
    above_knee = _KNEE_MEL + np.log(np.maximum(ends, _KNEE_HZ) / _KNEE_HZ) / _LOG_STEP
    low, high = np.where(ends < _KNEE_HZ, ends * _KNEE_MEL / _KNEE_HZ, above_knee)
    mels = np.linspace(low, high, count)
    return np.where(mels < _KNEE_MEL, mels * _KNEE_HZ / _KNEE_MEL, _KNEE_HZ * np.exp((mels - _KNEE_MEL) * _LOG_STEP))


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
def _windowed(samples: Floats, hop: int, window: Floats, out: Floats) -> None:
    for frame in range(len(out)):
        given, row = samples[frame * hop :], out[frame]
        for j in range(len(window)):
            row[j] = given[j] * window[j]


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


def prepare(waveform: Floats, config: FeatureConfig) -> Floats:
    """High-pass, pad or cut, and scale a mono waveform that is already at the front end's rate."""
    if config.highpass_hz:
        from scipy import signal  # slow to import, and only one front end filters

        # A two-pole Butterworth filter, as SoX's `highpass`.
        sections = signal.butter(2, config.highpass_hz, "highpass", fs=config.sample_rate, output="sos")
        waveform = signal.sosfilt(sections, waveform).astype(np.float32)
    if config.pad == "waveform" and len(waveform) != config.samples:
        waveform = np.pad(waveform[: config.samples], (0, max(0, config.samples - len(waveform))))
    return waveform * np.float32(10 ** (config.peak_dbfs / 20) / (float(max(waveform.max(), -waveform.min())) + 1e-10))


def log_mel(waveform: Floats, config: FeatureConfig) -> Floats:
    """20 log10 of the mel magnitudes, at least -100 dB: (at most `config.frames`, mels)."""
    before = config.n_fft // 2
    padded = np.pad(prepare(waveform, config), (before, config.n_fft - before), mode="reflect")
    frames, window = min(config.frames, (len(padded) - config.n_fft) // config.hop + 1), _window(config.n_fft)
    block = np.empty((_FRAMES_IN_CACHE, config.n_fft), np.float32)
    mel = np.zeros((-(-frames // _FRAMES_IN_CACHE), config.mels, _FRAMES_IN_CACHE), np.float32)
    for start, out in zip(range(0, frames, _FRAMES_IN_CACHE), mel, strict=True):
        _windowed(padded[start * config.hop :], config.hop, window, rows := block[: frames - start])
        _by_band(_magnitudes(rows), *_mel_bank(config), out)
    np.log(np.maximum(mel, np.float32(10 ** (SILENCE_DB / 20)), out=mel), out=mel)
    return np.multiply(mel.transpose(0, 2, 1), np.float32(DB_PER_NEPER), order="C").reshape(-1, config.mels)[:frames]
