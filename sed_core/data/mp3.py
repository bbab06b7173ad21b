"""MP3s that do not state their length. libsndfile guesses it from the first frame, and stops reading there."""

import os
from io import BufferedIOBase

# No frame is this many times the size of another.
_MARGIN = 64


def states_its_length(file: BufferedIOBase) -> bool:
    """In a Xing or Info frame, which comes after the ID3 tag."""
    file.seek(0)
    head = file.read(10)
    file.seek(10 + sum(byte << 7 * i for i, byte in enumerate(head[:5:-1])) if head.startswith(b"ID3") else 0)
    first = file.read(64)
    return b"Xing" in first or b"Info" in first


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
