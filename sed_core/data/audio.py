"""Reading audio in any format that libsndfile knows, a block at a time."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from sed_core.data import headers, mp3
from sed_core.errors import InputError
from sed_core.timegrid import LONGEST_SECONDS, microseconds

Source = Path | io.BytesIO
Samples = NDArray[np.float32]

LOWEST_RATE = 100
_BLOCK_SECONDS, _MOST_IN_BLOCK = 12, 2**21


@contextmanager
def _opened(source: Source, origin: object) -> Iterator[tuple[soundfile.SoundFile, bool]]:
    """The file, and whether its header states its length."""
    if isinstance(source, io.BytesIO):
        source.seek(0)
    try:
        with ExitStack() as stack:
            file, is_stated = stack.enter_context(soundfile.SoundFile(source)), True
            if file.samplerate < LOWEST_RATE or file.frames > LONGEST_SECONDS * file.samplerate:
                claim = f"{file.frames / file.samplerate:,.0f} s at {file.samplerate} Hz"
                limits = f"{LONGEST_SECONDS:,} s and {LOWEST_RATE} Hz"
                raise InputError(f"{origin}: its header claims {claim}, and the limits are {limits}. Export it anew.")
            raw = stack.enter_context(source.open("rb") if isinstance(source, Path) else io.BytesIO(source.getvalue()))
            if fault := file.frames and headers.fault(file, raw):
                raise InputError(f"{origin} {fault}. Replace it, or export it anew.")
            if file.format == "MP3" and not (is_stated := mp3.states_its_length(raw)):
                file = stack.enter_context(soundfile.SoundFile(mp3.Lengthened(raw)))
            yield file, is_stated
    except soundfile.LibsndfileError as error:
        reason = error.error_string.rstrip(".") or "it is damaged"
        raise InputError(f"{origin} cannot be decoded ({reason}). Replace or remove it.") from error


def _mono_blocks(file: soundfile.SoundFile, is_stated: bool, origin: object) -> Iterator[Samples]:
    """The mean of the channels. Memory follows what the file holds, not what its header claims."""
    # numpy converts 16-bit samples five times as fast as libsndfile does.
    kind, full_scale = ("int16", 2**15) if file.subtype == "PCM_16" else ("float32", 1)
    size, count = min(_BLOCK_SECONDS * file.samplerate, _MOST_IN_BLOCK // file.channels), 0
    while len(block := file.read(size, kind, always_2d=True)):
        mono = sum(block.T[1:], block.T[0].astype(np.float32))
        mono *= np.float32(1 / (file.channels * full_scale))
        if kind != "int16" and not np.isfinite(mono).all():
            raise InputError(f"{origin} has values that are NaN or infinite. Replace or remove it.")
        count += len(mono)
        yield mono
    if not count:
        raise InputError(f"{origin} holds no audio. Replace or remove it.")
    if is_stated and count < file.frames - headers.TOLERANCE_SECONDS * file.samplerate:
        lengths = f"{count / file.samplerate:.1f} s of the {file.frames / file.samplerate:,.1f} s"
        raise InputError(f"{origin} holds only {lengths} that its header claims. Replace it, or export it anew.")


def audio_duration(source: Source, origin: object) -> int:
    """In microseconds: from the header if the file really ends there, and else by decoding it."""
    with _opened(source, origin) as (file, is_stated), suppress(soundfile.LibsndfileError):
        last = file.frames - 1
        if is_stated and last >= 0 and file.seekable() and file.seek(last) == last and len(file.read(1)):
            return max(1, int(microseconds(file.frames / file.samplerate)))
    with _opened(source, origin) as (file, is_stated):
        return max(1, int(microseconds(sum(map(len, _mono_blocks(file, is_stated, origin))) / file.samplerate)))


def audio_rate(source: Source) -> int:
    """Of a file that has been checked already, as by `audio_duration`."""
    return int(soundfile.info(source).samplerate)


def stream_audio(source: Source, sample_rate: int, origin: object) -> Iterator[Samples]:
    """Mono blocks at `sample_rate`."""
    with _opened(source, origin) as (file, is_stated):
        if file.samplerate == sample_rate:
            yield from _mono_blocks(file, is_stated, origin)
            return
        resampler, count = soxr.ResampleStream(file.samplerate, sample_rate, 1), 0
        for block in map(resampler.resample_chunk, _mono_blocks(file, is_stated, origin)):
            count += len(block)
            yield block
        rest = resampler.resample_chunk(np.zeros(0, np.float32), last=True)
        # A few samples at a high rate may round to none.
        yield rest if count or len(rest) else np.zeros(1, np.float32)


def decode_audio(data: bytes, sample_rate: int, origin: object) -> Samples:
    return np.concatenate(list(stream_audio(io.BytesIO(data), sample_rate, origin)))
