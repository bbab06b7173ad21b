"""Reading audio in any format that libsndfile knows, a block at a time."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from sed_core.audio import containers
from sed_core.audio.channels import channel_weights, mixed_down
from sed_core.audio.containers import Source
from sed_core.base.errors import InputError
from sed_core.base.timegrid import LONGEST_SECONDS, microseconds
from sed_core.frontends.config import Channel

__all__ = ["LOWEST_RATE", "Source", "audio_duration", "audio_rate", "decode_audio", "stream_audio"]

Samples = NDArray[np.float32]

LOWEST_RATE = 100
_BLOCK_SECONDS, _MOST_IN_BLOCK = 12, 2**21


@contextmanager
def _sound_file(source: Source, origin: object) -> Iterator[soundfile.SoundFile]:
    try:
        with soundfile.SoundFile(io.BytesIO(source.getvalue()) if isinstance(source, io.BytesIO) else source) as file:
            yield file
    except soundfile.LibsndfileError as error:
        reason = error.error_string.rstrip(".") or "it is damaged"
        raise InputError(f"{origin} cannot be decoded ({reason}). Replace or remove it.") from error


@dataclass(frozen=True)
class _Recording:
    source: Source
    origin: object
    header: soundfile.SoundFile
    states_length: bool

    @property
    def full_scale(self) -> int:
        """numpy converts 16-bit samples five times as fast as libsndfile does, so those stay whole numbers."""
        return 2**15 if self.states_length and self.header.subtype == "PCM_16" else 1

    @property
    def block_size(self) -> int:
        return int(min(_BLOCK_SECONDS * self.header.samplerate, _MOST_IN_BLOCK // self.header.channels))

    def _decoded(self) -> Iterator[NDArray[Any]]:
        if not self.states_length:
            yield from _gathered(containers.decoded_to_the_end(self.source, self.header, self.origin), self.block_size)
            return
        with _sound_file(self.source, self.origin) as file:
            while len(block := file.read(self.block_size, "float32" if self.full_scale == 1 else "int16", True)):
                yield block

    def blocks(self) -> Iterator[NDArray[Any]]:
        """(sample, channel), from the start. Memory follows what the file holds, not what its header claims."""
        count, rate, origin = 0, self.header.samplerate, self.origin
        for block in self._decoded():
            if self.full_scale == 1 and not np.isfinite(block).all():
                raise InputError(f"{origin} has values that are NaN or infinite. Replace or remove it.")
            if (count := count + len(block)) > LONGEST_SECONDS * rate:
                raise InputError(f"{origin} lasts over {LONGEST_SECONDS:,} s, the limit. Cut it into parts.")
            yield block
        if not count:
            raise InputError(f"{origin} holds no audio. Replace or remove it.")
        if self.states_length and count < self.header.frames - containers.TOLERANCE_SECONDS * rate:
            lengths = f"{count / rate:.1f} s of the {self.header.frames / rate:,.1f} s"
            raise InputError(f"{origin} holds only {lengths} that its header claims. Replace it, or export it anew.")

    def mono_blocks(self, channel: Channel) -> Iterator[Samples]:
        # The channels are compared before they are mixed, and a short file need not be decoded again for that.
        is_short = self.states_length and self.header.frames <= self.block_size
        blocks = list(self.blocks()).copy if is_short else self.blocks
        weights = channel_weights(blocks, self.header.channels, channel, self.origin)
        return (mixed_down(block, weights, self.full_scale) for block in blocks())


def _gathered(pieces: Iterable[Samples], size: int) -> Iterator[Samples]:
    waiting, count = list[Samples](), 0
    for piece in pieces:
        waiting.append(piece)
        if (count := count + len(piece)) >= size:
            yield np.concatenate(waiting)
            waiting, count = [], 0
    if count:
        yield np.concatenate(waiting)


@contextmanager
def _opened(source: Source, origin: object) -> Iterator[_Recording]:
    with _sound_file(source, origin) as file:
        states_length = file.samplerate < LOWEST_RATE or not containers.lacks_length(source, file, origin)
        if file.samplerate < LOWEST_RATE or (states_length and file.frames > LONGEST_SECONDS * file.samplerate):
            claim = f"{file.frames / file.samplerate:,.0f} s at {file.samplerate} Hz"
            limits = f"{LONGEST_SECONDS:,} s and {LOWEST_RATE} Hz"
            raise InputError(f"{origin}: its header claims {claim}, and the limits are {limits}. Export it anew.")
        yield _Recording(source, origin, file, states_length)


def audio_duration(source: Source, origin: object) -> int:
    """In microseconds. It refuses a file that is cut short or joined, so every file is asked this before it is read."""
    with _opened(source, origin) as recording:
        file, frames = recording.header, 0
        if recording.states_length and file.frames:
            containers.require_whole(source, file, origin)
            with suppress(soundfile.LibsndfileError):
                ends_there = file.seekable() and file.seek(file.frames - 1) == file.frames - 1 and len(file.read(1))
                frames = file.frames if ends_there else 0
        return max(1, int(microseconds((frames or sum(map(len, recording.blocks()))) / file.samplerate)))


def audio_rate(source: Source) -> int:
    """Of a file that has been checked already, as by `audio_duration`."""
    with _sound_file(source, source) as file:
        return int(file.samplerate)


def stream_audio(source: Source, sample_rate: int, origin: object, channel: Channel = "auto") -> Iterator[Samples]:
    """Mono blocks at `sample_rate`."""
    with _opened(source, origin) as recording:
        if recording.header.samplerate == sample_rate:
            yield from recording.mono_blocks(channel)
            return
        resampler, count = soxr.ResampleStream(recording.header.samplerate, sample_rate, 1), 0
        for block in map(resampler.resample_chunk, recording.mono_blocks(channel)):
            count += len(block)
            yield block
        rest = resampler.resample_chunk(np.zeros(0, np.float32), last=True)
        # A few samples at a high rate may round to none.
        yield rest if count or len(rest) else np.zeros(1, np.float32)


def decode_audio(data: bytes, sample_rate: int, origin: object) -> Samples:
    return np.concatenate(list(stream_audio(io.BytesIO(data), sample_rate, origin)))
