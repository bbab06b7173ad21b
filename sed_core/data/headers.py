"""Audio files that hold less or more than their header says. libsndfile reads a part of them without a word."""

import os
import re
import struct
from io import BufferedIOBase

import soundfile

from sed_core.data import mp3

TOLERANCE_SECONDS = 0.1
# How libsndfile's log gives the size of the audio, and what the file has room for.
_SIZES = re.compile(r"^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)\)", re.MULTILINE)
_LARGEST_OGG_PAGE = 2**16


def fault(file: soundfile.SoundFile, raw: BufferedIOBase) -> str | None:
    """`raw` is the same file's bytes."""
    if file.format == "MP3":
        return "is several files joined end to end" if mp3.is_joined(raw) else None
    log = file.extra_info
    if file.format == "OGG":
        # Voice messages often lack only the mark.
        if "lacks an end-of-stream bit" in log and "Junk after the last page" in log:
            return "is cut short"
        return "is several files joined end to end" if _is_chained(raw) else None
    for claimed, held in (map(int, sizes) for sizes in _SIZES.findall(log)):
        if not _is_placeholder(claimed) and (claimed - held) * file.frames > TOLERANCE_SECONDS * file.samplerate * held:
            return f"is cut short: it holds {held / claimed:.0%} of what its header claims"
    if file.format in ("WAV", "WAVEX") and _unclaimed_frames(raw, file.frames) > TOLERANCE_SECONDS * file.samplerate:
        return f"goes on after the {file.frames / file.samplerate:.1f} s that its header claims"
    return None


def _is_placeholder(size: int) -> bool:
    """A program that writes to a pipe cannot know the size, and puts about the largest there is."""
    return any(abs(size - 2**bits) <= 2**24 for bits in (31, 32, 63, 64))


def _is_chained(raw: BufferedIOBase) -> bool:
    """Whether the first and the last page have different stream numbers."""
    raw.seek(14)
    first = raw.read(4)
    raw.seek(max(0, raw.seek(0, os.SEEK_END) - _LARGEST_OGG_PAGE))
    return re.findall(rb"OggS\0.{9}(.{4})", raw.read(), re.DOTALL)[-1:] not in ([first], [])


def _unclaimed_frames(raw: BufferedIOBase, frames: int) -> float:
    """After a WAV's audio come further chunks, a tag or padding; or more audio, if the recorder lost its power."""
    size, position, frame_bytes = raw.seek(0, os.SEEK_END), 12, 0
    while raw.seek(position) + 24 <= size:
        name, length, block = struct.unpack("<4sI12xH", raw.read(22))
        if name == b"data" and frame_bytes:
            end = raw.seek(position + 8 + max(length, frames * frame_bytes))
            rest = raw.read(4096)
            if not any(rest) or re.match(rb"\0?(ID3|TAG|APETAGEX)", rest):
                return 0
            chunk = re.match(rb"\0?[\w ]{4}(.{4})", rest, re.DOTALL)
            return 0 if chunk and int.from_bytes(chunk[1], "little") < size - end else (size - end) / frame_bytes
        frame_bytes = block if name == b"fmt " else frame_bytes
        position += 8 + length + length % 2
    return 0
