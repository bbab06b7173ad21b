"""Reading audio in any format that libsndfile knows."""

import io
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from sed_core.errors import InputError
from sed_core.timegrid import microseconds


def audio_duration(source: Path | io.BytesIO, origin: object) -> int:
    """In microseconds, from the header."""
    try:
        with soundfile.SoundFile(source) as file:
            duration = int(microseconds(file.frames / file.samplerate))
    except soundfile.LibsndfileError as error:
        raise _undecodable(origin, error) from error
    if duration == 0:
        raise InputError(f"{origin} holds no audio. Replace or remove it.")
    return duration


def decode_audio(data: bytes, sample_rate: int, origin: object) -> NDArray[np.float32]:
    """The mean of the channels, at `sample_rate`."""
    try:
        channels, rate = soundfile.read(io.BytesIO(data), dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise _undecodable(origin, error) from error
    waveform = sum(channels.T[1:], channels.T[0]) / np.float32(channels.shape[1])
    if not np.isfinite(waveform).all():
        raise InputError(f"{origin} holds samples that are NaN or infinite. Replace or remove it.")
    if rate != sample_rate:
        waveform = soxr.resample(waveform, rate, sample_rate)
    if not len(waveform):
        raise InputError(f"{origin} holds no audio. Replace or remove it.")
    return np.asarray(waveform)


def _undecodable(origin: object, error: soundfile.LibsndfileError) -> InputError:
    return InputError(f"{origin} cannot be decoded ({error.error_string.rstrip('.')}). Replace or remove it.")
