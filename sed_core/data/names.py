"""How a clip is named in tables, and by the label file beside it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

AUDIO_SUFFIXES = tuple(
    f".{suffix}"
    for suffix in "wav wave wavex bwf w64 rf64 flac ogg oga opus mp2 mp3 aif aifc aiff au snd caf sph nist voc ircam "  # noqa: SIM905
    "avr paf pvf svx 8svx sd2 sds wve".split()
)
# libsndfile reads none of these, and passing over them in silence would lose recordings.
UNREADABLE_SUFFIXES = (".m4a", ".aac", ".mp4", ".wma", ".webm", ".amr", ".3gp", ".wv", ".wac", ".w4v", ".ape")
SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
LABEL_SUFFIXES = (".tsv", ".csv", ".txt", ".ann", ".lab", ".jams")
_LABEL_ENDING = re.compile(
    r"(\.table\.\d+|\.birdnet)?(\.selections|\.selection\.table|\.audacity|\.raven|[._-](labels?|annotations?))?\.\w+$",
    re.IGNORECASE,
)


def is_audio(name: str) -> bool:
    return name.lower().endswith(AUDIO_SUFFIXES)


def is_label_file(name: str) -> bool:
    return name.lower().endswith(LABEL_SUFFIXES)


def is_hidden(path: str) -> bool:
    """Such as the `._a.wav` that macOS adds, and sedlab's own folders."""
    return any(part.startswith(".") or part in ("__MACOSX", "sedlab-store", "sedlab-out") for part in path.split("/"))


def files_under(folder: Path, within: str = "", above: tuple[str, ...] = ()) -> Iterator[str]:
    """Relative paths, sorted, without hidden ones. Links are followed, except back to a folder above."""
    above = (*above, os.path.realpath(folder))
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if is_hidden(entry.name):
            continue
        if not entry.is_dir():
            yield within + entry.name
        elif os.path.realpath(entry) not in above:
            yield from files_under(Path(entry), f"{within}{entry.name}/", above)


def clip_id(name: str) -> str:
    """The name without folder and audio suffix. Other dots stay, since DESED's names hold them."""
    base = name.replace("\\", "/").rpartition("/")[2]
    return unicodedata.normalize("NFC", base.rpartition(".")[0] if is_audio(base) else base)


def labelled_name(name: str) -> str:
    """The clip that a label file is named after: `a` for a.txt, a.wav.txt or a.Table.1.selections.txt."""
    return clip_id(_LABEL_ENDING.sub("", name, count=1))
