"""MP3s that state no length, or a wrong one. libsndfile guesses it from the first frame, and stops reading there."""

import os
import re
import struct
from io import BufferedIOBase

# No frame is this many times the size of another.
_MARGIN = 64
_FRAME = rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"


def _xing(file: BufferedIOBase) -> tuple[int, bytes]:
    """Where the first frame starts, which is after the ID3 tag, and its Xing or Info fields if it has any."""
    file.seek(0)
    head = file.read(10)
    start = file.seek(10 + sum(byte << 7 * i for i, byte in enumerate(head[:5:-1])) if head.startswith(b"ID3") else 0)
    fields = re.search(rb"(?:Xing|Info)(.{12})", file.read(76), re.DOTALL)
    return start, fields[1] if fields else b""


def states_its_length(file: BufferedIOBase) -> bool:
    return bool(_xing(file)[1])


def is_joined(file: BufferedIOBase) -> bool:
    """Whether another MP3 follows the bytes that the first frame states."""
    start, fields = _xing(file)
    flags, _, size = struct.unpack(">3I", fields or bytes(12))
    if flags & 3 != 3 or start + size > 0.99 * file.seek(0, os.SEEK_END):
        return False
    file.seek(start + size)
    # A frame at once, or after any tags a first frame of its own.
    return bool(re.search(rb"(?s)\A(TAG.{125})?%b|%b.{11,34}(Xing|Info)" % (_FRAME, _FRAME), file.read(2**22)))


class Lengthened:
    """A file followed by zeros, so that the guess lies beyond its real end."""

    def __init__(self, file: BufferedIOBase) -> None:
        self._file, self._size, self._position = file, file.seek(0, os.SEEK_END), 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, _MARGIN * self._size)[whence]
        return self._position

    def tell(self) -> int:
        return self._position

    def read(self, count: int) -> bytes:
        self._file.seek(self._position)
        # Only the look for a closing tag lands out there. The decoder must find the real end.
        data = bytes(count) if self._position > self._size else self._file.read(count)
        self._position += len(data)
        return data
