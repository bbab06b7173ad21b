"""JAMS annotations, as Scaper and the jams library write them."""

import json
import unicodedata
from pathlib import Path
from typing import Any

from sed_core.errors import InputError
from sed_core.text import read_text
from sed_core.timegrid import LONGEST_SECONDS, SECOND

_NAMESPACES = ("scaper", "sound_event", "tag_open", "segment_open")


def read_jams(path: Path) -> list[tuple[str, int, int]]:
    """(label, onset, offset) of each event. Scaper's background is none."""
    text = read_text(path)
    try:
        found = [each for each in json.loads(text)["annotations"] if each["namespace"] in _NAMESPACES]
        versions = [[event for each in _observations(annotation) for event in _event(each)] for annotation in found]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a valid JAMS file: {error!r}. Export it anew.") from error
    if len({tuple(sorted(events)) for events in versions}) != 1:
        problem = "annotations that disagree" if versions else "no annotation"
        raise InputError(f"{path} has {problem} in the namespaces {', '.join(_NAMESPACES)}. Keep exactly one.")
    return versions[0]


def _observations(annotation: dict[str, Any]) -> list[dict[str, Any]]:
    if isinstance(data := annotation["data"], dict):  # the dense form
        return [dict(zip(data, values, strict=True)) for values in zip(*data.values(), strict=True)]
    return list(data)


def _event(observation: dict[str, Any]) -> list[tuple[str, int, int]]:
    value, onset, offset = observation["value"], observation["time"], observation["time"] + observation["duration"]
    if isinstance(value, dict) and value.get("role") == "background":
        return []
    label = value["label"] if isinstance(value, dict) else value
    if label is None or not str(label).strip() or not 0 <= onset <= offset <= LONGEST_SECONDS:
        raise ValueError(f"the event {label!r} from {onset} to {offset} s")
    return [(unicodedata.normalize("NFC", str(label).strip()), round(onset * SECOND), round(offset * SECOND))]
