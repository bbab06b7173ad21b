"""Users' files as text."""

import codecs
import re
from pathlib import Path

from sed_core.base.errors import InputError

# How R, pandas and spreadsheets write an empty cell. As a label beside two times, each is an ordinary name.
BLANK = {"", "nan", "na", "n/a", "#n/a", "null", "none"}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guarded(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def decode_text(data: bytes, origin: object, code_page: str | None = None) -> tuple[str, str]:
    """The text and its encoding: Unicode if the bytes are that, and else `code_page`, by default Windows-1252."""
    import charset_normalizer

    other = codecs.lookup(code_page or "cp1252").name.replace("-", "_")
    # On a few words the library's own ranking is a toss-up, while bytes that are valid Unicode are never chance.
    readings = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", other], threshold=float("inf"))
    text = min(readings, key=lambda reading: not reading.encoding.startswith("utf"), default=None)
    if text is None or "\0" in str(text):
        remedy = "Save it as UTF-8 text, or name its code page, as with --set data.encoding=shift_jis"
        raise InputError(f"{origin} is not text in UTF-8, UTF-16 or {code_page or 'Windows-1252'}. {remedy}.")
    return str(text), "utf_8" if data.isascii() else text.encoding


def read_decoded(path: Path, code_page: str | None = None) -> tuple[str, str]:
    try:
        return decode_text(path.read_bytes(), path, code_page)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    return read_decoded(path)[0]
