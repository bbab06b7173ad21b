"""Audio files that hold less or more than their header says. libsndfile reads a part of them without a word."""

import os
import re
import struct
from io import BufferedIOBase

import soundfile

from sed_core.data import mp3

TOLERANCE_SECONDS = 0.1
# How libsndfile's log gives the size of the audio, and what the file has room for.
_SIZES = re.compile(r"^ *(?:SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)\)", re.MULTILINE)
_CUT, _JOINED = "is cut short", "is several files joined end to end"


def fault(file: soundfile.SoundFile, raw: BufferedIOBase) -> str | None:
    """`raw` is the same file's bytes."""
    if file.format == "MP3":
        return _JOINED if mp3.is_joined(raw) else None
    if file.format == "OGG":
        return _ogg_fault(raw)
    if file.format in ("WAV", "WAVEX"):
        return _wav_fault(file, raw)
    return _CUT if any(_is_cut(file, *map(int, sizes)) for sizes in _SIZES.findall(file.extra_info)) else None


def _is_cut(file: soundfile.SoundFile, claimed: int, held: int) -> bool:
    # A program that writes to a pipe cannot know the size, and puts about the largest there is.
    is_placeholder = any(abs(claimed - 2**bits) <= 2**25 for bits in (31, 32, 63, 64))
    return not is_placeholder and (claimed - held) * file.frames > TOLERANCE_SECONDS * file.samplerate * held


def _ogg_fault(raw: BufferedIOBase) -> str | None:
    """A missing end mark is none, since some recorders never set it."""
    size, position, is_past_start = raw.seek(0, os.SEEK_END), 0, False
    while raw.seek(position) + 27 <= size and (page := raw.read(27)).startswith(b"OggS"):
        if (is_start := page[5] & 2) and is_past_start:
            return _JOINED
        is_past_start = not is_start
        position += 27 + page[26] + sum(raw.read(page[26]))
    return _CUT if position > size else None


def _wav_fault(file: soundfile.SoundFile, raw: BufferedIOBase) -> str | None:
    size, position, frame_bytes = raw.seek(0, os.SEEK_END), 12, 0
    layout = (">" if file.endian == "BIG" else "<") + "4sI12xH"
    while raw.seek(position) + 22 <= size:
        name, length, block = struct.unpack(layout, raw.read(22))
        position += 8
        if name == b"data":
            if _is_cut(file, length, size - position):
                return _CUT
            end = position + max(length, file.frames * frame_bytes)
            if size - end > TOLERANCE_SECONDS * file.samplerate * frame_bytes and _is_audio(raw, end, size):
                return f"goes on after the {file.frames / file.samplerate:.1f} s that its header claims"
            return None
        frame_bytes = block if name == b"fmt " else frame_bytes
        position += length + length % 2
    return None


def _is_audio(raw: BufferedIOBase, start: int, size: int) -> bool:
    """After a WAV's audio come further chunks, a tag or padding; or more audio, if the recorder lost its power."""
    raw.seek(start)
    first = raw.read(4096)
    raw.seek(max(start, size - 4096))
    if len(set(first[1:] + raw.read()[1:])) < 2 or re.match(rb"\0*(ID3|TAG|APETAGEX)", first):
        return False
    chunk = re.match(rb"\0*[\w ]{4}(.{4})", first, re.DOTALL)
    return not chunk or int.from_bytes(chunk[1], "little") >= size - start
