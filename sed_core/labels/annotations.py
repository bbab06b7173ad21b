"""JAMS, Praat and ELAN files as tables. Each has tiers of events, of which `data.tiers` chooses."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from sed_core.base.errors import InputError
from sed_core.base.text import read_decoded
from sed_core.corpus.config import DataConfig, option
from sed_core.labels.columns import Headings
from sed_core.labels.tables import Table

# Its name, its (onset, offset, label, confidence), and the stretch of the recording that was annotated, if it says.
Tier = tuple[str, list[tuple[Any, Any, Any, Any]], tuple[float, float] | None]
_NAMESPACES = ("scaper", "sound_event", "tag_open", "segment_open")


def _jams(text: str, path: Path) -> Iterator[Tier]:
    """Scaper's background is no event."""
    for number, annotation in enumerate(json.loads(text)["annotations"], start=1):
        if annotation["namespace"] in _NAMESPACES:
            if isinstance(data := annotation["data"], dict):  # the dense form
                data = [dict(zip(data, values, strict=True)) for values in zip(*data.values(), strict=True)]
            values = [each["value"] if isinstance(each["value"], dict) else {"label": each["value"]} for each in data]
            events = [
                (each["time"], each["time"] + each["duration"], value["label"], each.get("confidence"))
                for each, value in zip(data, values, strict=True)
                if value.get("role") != "background"
            ]
            start = float(annotation.get("time") or 0)
            yield str(number), events, (start, start + float(annotation.get("duration") or "inf"))


def _praat(text: str, path: Path) -> Iterator[Tier]:
    from praatio.utilities.textgrid_io import parseTextgridStr

    for tier in parseTextgridStr(text.replace("\r\n", "\n"), includeEmptyIntervals=False)["tiers"]:
        events = [(entry[0], entry[-2], entry[-1], None) for entry in tier["entries"]]
        yield tier["name"], events, (float(tier["xmin"]), float(tier["xmax"]))


def _elan(text: str, path: Path) -> Iterator[Tier]:
    from pympi.Elan import Eaf

    with redirect_stdout(None):  # it remarks on newer versions of the format
        file = Eaf(str(path))
    # Times are milliseconds from the recording's origin.
    (origin,) = {int(each.get("TIME_ORIGIN") or 0) for each in file.media_descriptors} or {0}
    for name in file.get_tier_names():
        spans = file.get_annotation_data_for_tier(name)
        yield name, [((origin + on) / 1000, (origin + off) / 1000, label, None) for on, off, label, *_ in spans], None


READERS: dict[str, Callable[[str, Path], Iterator[Tier]]] = {".jams": _jams, ".textgrid": _praat, ".eaf": _elan}


def read_annotations(path: Path, config: DataConfig) -> tuple[Table, list[tuple[float, float]]]:
    """A table with a row for each event, and the stretches that its tiers cover."""
    text, encoding = read_decoded(path, config.encoding)
    try:
        tiers = list(READERS[path.suffix.lower()](text, path))
    except Exception as error:  # these libraries raise whatever they stumble on
        raise InputError(f"{path} is not a valid {path.suffix} file: {error!r}. Export it anew.") from error
    names = [name for name, events, _ in tiers if events]
    if config.tiers:
        tiers = [tier for tier in tiers if tier[0] in config.tiers]
    elif len({repr(events) for _, events, _ in tiers if events}) > 1:
        raise InputError(
            f"{path} has the tiers {', '.join(names)}. Choose among them, as with {option(tiers=names[:1])}."
        )
    if not tiers:
        raise InputError(f"{path} has no tier of events to read. See data.tiers, or give {option(ignore=[path.name])}.")
    columns = ["tier", "onset (s)", "offset (s)", "event_label", "confidence"]
    table = Table(path, Headings.named(path, columns, config), encoding=encoding)
    table.headings.chosen = {0: "ignore", 3: "event_label"} | table.headings.chosen
    rows = (
        ["" if cell is None else str(cell) for cell in (name, *each)] for name, events, _ in tiers for each in events
    )
    table.rows = [(n, [unicodedata.normalize("NFC", cell.strip()) for cell in row]) for n, row in enumerate(rows, 1)]
    return table, [covered for *_, covered in tiers if covered]
