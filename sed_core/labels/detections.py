"""Detections as a table of many recordings, or as one recording's Raven table or Audacity label track."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sed_core.base.text import guarded

TSV_COLUMNS = ("filename", "onset", "offset", "event_label", "confidence")
# What follows a recording's name, by format.
ENDINGS = {"raven": ".Table.1.selections.txt", "audacity": ".txt"}
_RAVEN_TIMES = ("Selection", "View", "Channel", "Begin Time (s)", "End Time (s)", "Low Freq (Hz)", "High Freq (Hz)")


class Detection(NamedTuple):
    """Times are seconds. `confidence` is the mean of the event's filtered scores."""

    onset: float
    offset: float
    label: str
    confidence: float


def line(cells: Iterable[object], delimiter: str = "\t") -> str:
    """Raven and Audacity know no quoting, so only a cell that would otherwise be misread gets it."""

    def quoted(text: str) -> str:
        is_plain = not text.startswith('"') and not {delimiter, "\n", "\r"} & set(text)
        return text if is_plain else '"' + text.replace('"', '""') + '"'

    return delimiter.join(quoted(f"{cell:.6f}" if isinstance(cell, float) else str(cell)) for cell in cells) + "\n"


def tab_line(*cells: object) -> str:
    return line(cells)


def table_lines(name: str, found: Iterable[Detection], delimiter: str = "\t") -> Iterator[str]:
    for onset, offset, label, confidence in found:
        yield line([guarded(name), onset, offset, guarded(label), confidence], delimiter)


def raven_lines(found: Iterable[Detection], low_hz: float, high_hz: float) -> Iterator[str]:
    """A selection spans the frequencies that the model hears."""
    yield tab_line(*_RAVEN_TIMES, "Annotation", "Confidence")
    for number, (onset, offset, label, confidence) in enumerate(found, start=1):
        yield tab_line(number, "Spectrogram 1", 1, onset, offset, f"{low_hz:.1f}", f"{high_hz:.1f}", label, confidence)


def audacity_lines(found: Iterable[Detection]) -> Iterator[str]:
    """The format has no place for the confidence."""
    return (tab_line(onset, offset, label) for onset, offset, label, _ in found)
