"""Users' files as text."""

import re
from pathlib import Path

from sed_core.errors import InputError

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guarded(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def decode_text(data: bytes, origin: object) -> str:
    import charset_normalizer

    # On a few words the library's own ranking is a toss-up, while bytes that are valid Unicode are never chance.
    readings = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=float("inf"))
    text = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if text is None or "\0" in str(text):
        raise InputError(f"{origin} is not a text file. Save it as UTF-8 text.")
    return str(text)


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
