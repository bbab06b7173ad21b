"""Waveform to log-mel magnitudes, equal to librosa's centred STFT and unit-peak mel bank."""

from functools import cache

import numpy as np
import scipy.fft
import scipy.sparse
from numpy.typing import NDArray

from sed_core.features.config import SILENCE_DB, FeatureConfig

Floats = NDArray[np.float32]

# Slaney's scale is linear up to 1 kHz, which is mel 15, and logarithmic above.
_KNEE_HZ, _KNEE_MEL, _LOG_STEP = 1000.0, 15.0, np.log(6.4) / 27
_FRAMES_IN_CACHE = 64


def _band_edges(config: FeatureConfig) -> NDArray[np.float64]:
    ends, count = np.array([config.min_hz, config.top_hz]), config.mels + 2
    if config.mel_scale == "htk":
        low, high = np.log1p(ends / 700)
        return np.asarray(700 * np.expm1(np.linspace(low, high, count)))
    above_knee = _KNEE_MEL + np.log(np.maximum(ends, _KNEE_HZ) / _KNEE_HZ) / _LOG_STEP
    low, high = np.where(ends < _KNEE_HZ, ends * _KNEE_MEL / _KNEE_HZ, above_knee)
    mels = np.linspace(low, high, count)
    return np.where(mels < _KNEE_MEL, mels * _KNEE_HZ / _KNEE_MEL, _KNEE_HZ * np.exp((mels - _KNEE_MEL) * _LOG_STEP))


@cache
def mel_bank(config: FeatureConfig) -> scipy.sparse.csr_array:
    """Triangles of height one, (mels, n_fft // 2 + 1)."""
    edges, bins = _band_edges(config), np.fft.rfftfreq(config.n_fft, 1 / config.sample_rate)
    triangles = [np.interp(bins, edges[band : band + 3], [0, 1, 0]) for band in range(config.mels)]
    return scipy.sparse.csr_array(np.array(triangles, np.float32))


def prepare(waveform: Floats, config: FeatureConfig) -> Floats:
    """High-pass, pad or cut, and scale a mono waveform that is already at the front end's rate."""
    if config.highpass_hz:
        from scipy import signal  # slow to import, and only one front end filters

        # A two-pole Butterworth filter, as SoX's `highpass`.
        sections = signal.butter(2, config.highpass_hz, "highpass", fs=config.sample_rate, output="sos")
        waveform = signal.sosfilt(sections, waveform).astype(np.float32)
    if config.pad == "waveform":
        waveform = np.pad(waveform[: config.samples], (0, max(0, config.samples - len(waveform))))
    return waveform * np.float32(10 ** (config.peak_dbfs / 20) / (float(np.abs(waveform).max()) + 1e-10))


def log_mel(waveform: Floats, config: FeatureConfig) -> Floats:
    """20 log10 of the mel magnitudes, at least -100 dB: (at most `config.frames`, mels)."""
    before = config.n_fft // 2
    padded = np.pad(prepare(waveform, config), (before, config.n_fft - before), mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, config.n_fft)[:: config.hop][: config.frames]
    window, bank = np.hamming(config.n_fft).astype(np.float32), mel_bank(config)
    mel = np.empty((len(frames), config.mels), np.float32)
    for start in range(0, len(frames), _FRAMES_IN_CACHE):
        block = slice(start, start + _FRAMES_IN_CACHE)
        mel[block] = (bank @ np.abs(scipy.fft.rfft(frames[block] * window, overwrite_x=True)).T).T
    return np.asarray(20 * np.log10(np.maximum(mel, np.float32(10 ** (SILENCE_DB / 20)))))
