"""Audio files that hold less or more than their header says. libsndfile reads a part of them without a word.

FFmpeg, through PyAV, finds where their audio really ends, and decodes those that never stated their length.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import soundfile
from numpy.typing import NDArray

from sed_core.base.errors import InputError

if TYPE_CHECKING:
    from av.container import InputContainer

Source = Path | io.BytesIO

TOLERANCE_SECONDS = 0.1
# A codec's delay and padding, which a stated length leaves out.
_CODEC_SAMPLES = 4608
# What libsndfile gives as the length of a stream that states none.
_UNKNOWN_FRAMES = 2**63 - 1
_DEMUXERS = {"WAV": "wav", "WAVEX": "wav", "RF64": "wav", "W64": "w64", "AIFF": "aiff", "AU": "au", "CAF": "caf"}
_COMPRESSED = {"MP3": "mp3", "OGG": "ogg", "FLAC": "flac"}
_SAMPLE_BYTES = {"PCM_16": 2, "PCM_24": 3, "PCM_32": 4, "FLOAT": 4, "DOUBLE": 8}
_SAMPLE_BYTES |= dict.fromkeys(("PCM_S8", "PCM_U8", "ULAW", "ALAW"), 1)
_CUT, _JOINED = "is cut short", "is several files joined end to end"


def _bytes_of(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source.getvalue())


@contextmanager
def _container(source: Source, file: soundfile.SoundFile, origin: object) -> Iterator["InputContainer"]:
    """The format is given, so FFmpeg never takes the file for a playlist of other files."""
    import av

    demuxer = (_DEMUXERS | _COMPRESSED)[file.format]
    options = {"ignore_length": "1"} if demuxer == "wav" else {}
    try:
        with _bytes_of(source) as raw, av.open(raw, "r", format=demuxer, options=options) as container:
            yield container
    except (av.FFmpegError, IndexError) as error:
        raise InputError(f"{origin} cannot be decoded (it is damaged). Replace or remove it.") from error


def lacks_length(source: Source, file: soundfile.SoundFile, origin: object) -> bool:
    """As a stream's FLAC and MP3 do, and a WAV whose recorder lost power before it finished the header."""
    if file.format == "MP3":
        # The frame that states the length also states the encoder's delay.
        with _container(source, file, origin) as container:
            return not container.streams.audio[0].start_time
    if file.format == "FLAC":
        return bool(file.frames == _UNKNOWN_FRAMES)
    return _DEMUXERS.get(file.format) == "wav" and _goes_on(source, file, origin)


def require_whole(source: Source, file: soundfile.SoundFile, origin: object) -> None:
    """For a file that states its length."""
    if file.format in _COMPRESSED:
        fault = _packet_fault(source, file, origin)
    elif _DEMUXERS.get(file.format) != "wav" and _goes_on(source, file, origin):
        fault = f"goes on after the {file.frames / file.samplerate:.1f} s that its header claims"
    else:
        fault = _CUT if _is_cut(file) else None
    if fault:
        raise InputError(f"{origin} {fault}. Replace it, or export it anew.")


def _is_cut(file: soundfile.SoundFile) -> bool:
    """libsndfile's log gives the audio's size and what the file has room for; after long remarks, only the file's."""
    of_wav = "data" if re.search(r"(?m)^data", file.extra_info) else "RIF[FX]"
    for sizes in re.findall(
        rf"(?m)^ *(?:SSND|Data Size|riff|Riff size|{of_wav}) *: (\d+) \(should be (\d+)\)", file.extra_info
    ):
        claimed, held = map(int, sizes)
        # A program that writes to a pipe cannot know the size, and puts about the largest there is.
        is_placeholder = any(abs(claimed - 2**bits) <= 2**25 for bits in (31, 32, 63, 64))
        if not is_placeholder and (claimed - held) * file.frames > TOLERANCE_SECONDS * file.samplerate * held:
            return True
    return False


def _packet_fault(source: Source, file: soundfile.SoundFile, origin: object) -> str | None:
    ticks, last_page = 0, 0
    with _container(source, file, origin) as container:
        stream = container.streams.audio[0]
        for packet in container.demux(stream):
            ticks, last_page = ticks + (packet.duration or 0), packet.pos or last_page
        held = ticks * float(stream.time_base or 0)
    if held > (file.frames + _CODEC_SAMPLES) / file.samplerate + TOLERANCE_SECONDS:
        return _JOINED
    if "Junk after the last page" not in file.extra_info:
        return None
    # An Ogg states no length. What follows its last whole page is a tag, or the start of a page.
    with _bytes_of(source) as raw:
        raw.seek(last_page + 1)
        return _CUT if b"OggS" in raw.read(2**17) else None


def _goes_on(source: Source, file: soundfile.SoundFile, origin: object) -> bool:
    """After uncompressed audio come further chunks, a tag or padding; or more audio than the header knows of."""
    if file.format not in _DEMUXERS or file.subtype not in _SAMPLE_BYTES:
        return False
    frame_bytes = file.channels * _SAMPLE_BYTES[file.subtype]
    stated, slack = file.frames * frame_bytes, max(256, TOLERANCE_SECONDS * file.samplerate * frame_bytes)
    with _bytes_of(source) as raw:
        if (size := raw.seek(0, io.SEEK_END)) - stated <= slack:
            return False
        with _container(source, file, origin) as container:
            end = (next(container.demux(audio=0)).pos or size) + stated
        if size - end <= slack:
            return False
        raw.seek(end)
        first = raw.read(4096)
        raw.seek(max(end, size - 4096))
        is_padding = len(set(first[1:] + raw.read()[1:])) < 2
    if re.match(rb"\0?(RIFF|RF64|riff|FORM|caff|\.snd)", first):
        raise InputError(f"{origin} {_JOINED}. Replace it, or export it anew.")
    chunk = re.match(rb"\0*[\w ]{4}(.{4})", first, re.DOTALL)
    is_chunk = chunk and min(int.from_bytes(chunk[1], "little"), int.from_bytes(chunk[1], "big")) < size - end
    # W64 names a chunk by sixteen bytes, of which these are the same in all.
    return not (is_padding or is_chunk or re.match(rb"\0*(ID3|TAG|APETAGEX)|(?s:.{4,19})\xc0\x4f\x8e\xdb\x8a", first))


def decoded_to_the_end(source: Source, file: soundfile.SoundFile, origin: object) -> Iterator[NDArray[np.float32]]:
    """(sample, channel) in small pieces. What cannot be decoded at the very end is a tag, or an unfinished frame."""
    import av

    with _container(source, file, origin) as container:
        planar, damage = av.AudioResampler("fltp", rate=file.samplerate), None
        for packet in container.demux(container.streams.audio[0]):
            try:
                frames = packet.decode()
            except av.InvalidDataError as error:
                damage = error
                continue
            # Skipping it would move every later event.
            if damage and frames:
                raise damage
            for converted in (each for frame in frames for each in planar.resample(frame)):
                yield converted.to_ndarray().T.astype(np.float32, copy=False)
