"""Which files are audio or labels, and how a clip is named in tables and by the label file beside it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from sed_core.base.written import DETECTIONS_RECORD, own_entries


def _suffixes(names: str) -> tuple[str, ...]:
    return tuple(f".{name}" for name in names.split())


AUDIO_SUFFIXES = _suffixes(
    "wav wave wavex bwf w64 rf64 flac ogg oga opus mp2 mp3 aif aifc aiff au snd caf sph nist voc ircam avr paf pvf svx "
    "8svx sd2 sds wve"
)
LABEL_SUFFIXES = _suffixes("tsv csv txt ann lab jams textgrid eaf")
# None of these can be read, and passing over them in silence would lose recordings or labels.
UNREADABLE_SUFFIXES = _suffixes("m4a aac mp4 wma webm amr 3gp wv wac w4v ape")
# These may hold labels where they are named after a recording, or name several.
OTHER_TEXT_SUFFIXES = _suffixes(
    "json jsonl xml svl rttm srt vtt phn wrd trs data yaml yml cue geojson h5 npy npz pkl sqlite"
)
OTHER_BINARY_SUFFIXES = _suffixes("xlsx xls ods numbers parquet mat")
_LABEL_ENDING = re.compile(
    r"(\.table\.\d+|\.birdnet(\.results(\.\w+)??)?)?"
    r"(\.selections|\.selection\.table|\.audacity|\.raven|\.not|[._-](labels?|annotations?))?\.\w+$",
    re.IGNORECASE,
)


def is_audio(name: str) -> bool:
    return name.lower().endswith(AUDIO_SUFFIXES)


def is_label_file(name: str) -> bool:
    return name.lower().endswith(LABEL_SUFFIXES)


def is_birdnet_output(name: str) -> bool:
    return bool(re.search(r"(?i)\.birdnet\.|(^|/)birdnet_\w*table\.", name))


def is_hidden(name: str) -> bool:
    """Such as the `._a.wav` that macOS adds."""
    return name != DETECTIONS_RECORD and (name.startswith(".") or name == "__MACOSX")


def files_under(folder: Path, within: str = "", above: tuple[str, ...] = ()) -> Iterator[str]:
    """Relative paths, sorted, without hidden files, stores and reports. Links are followed, except upwards."""
    above, entries = (*above, os.path.realpath(folder)), {entry.name: entry for entry in os.scandir(folder)}
    own = own_entries(folder.name, entries, lambda name: (folder / name).read_bytes())
    for name in sorted(name for name in entries.keys() - own if not is_hidden(name)):
        if not entries[name].is_dir():
            yield within + name
        elif os.path.realpath(entries[name]) not in above:
            yield from files_under(folder / name, f"{within}{name}/", above)


def clip_id(name: str) -> str:
    """The name without folder and audio suffix. Other dots stay, since DESED's names hold them."""
    base = name.replace("\\", "/").rpartition("/")[2]
    return unicodedata.normalize("NFC", base.rpartition(".")[0] if is_audio(base) else base)


def labelled_name(name: str, suffix: str | None = None) -> str:
    """The clip that a label file is named after: `a` for a.txt, a.wav.txt, a.Table.1.selections.txt or a<suffix>."""
    return clip_id(
        name.removesuffix(suffix) if suffix and name.endswith(suffix) else _LABEL_ENDING.sub("", name, count=1)
    )
