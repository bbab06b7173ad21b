"""What each column of a table means: as `data.columns` says, or else by its heading."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from sed_core.base.errors import InputError
from sed_core.corpus.config import DataConfig, option

# In lower case, without spaces, punctuation or a unit.
_HEADINGS = {
    "filename": "filename file filepath path audio audiofile audiofilename audioid clip recording fname segmentid",
    "onset": "onset start starttime begin begintime onsettime",
    "offset": "offset end endtime stop stoptime offsettime",
    "duration": "duration length",
    "event_label": "eventlabel label class classname event category",
    "event_labels": "eventlabels labels tags classes",
}
# These count only in a table of labels that has no column under one of the headings above.
_FURTHER_HEADINGS = {
    "filename": "beginpath beginfile soundfile soundfiles wav wavfile",
    "event_label": "annotation species commonname calltype sound soundevent tag type",
    "file_onset": "fileoffset",
    "presence": "present presence",
    "confidence": "confidence probability softlabel",
    "split": "split subset partition set part",
    "group": "group",
}
_ROLE_OF = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_UNIT = re.compile(
    r"[ _(\[]+(?:(?P<seconds>s|secs?|seconds)|(?P<milliseconds>ms|msec|milliseconds)|(?P<samples>samples?)"
    r"|(?P<minutes>(?<=[(\[])min|mins|minutes))[)\]]?$"
)


@lru_cache(maxsize=4096)
def _parsed(heading: str) -> tuple[str, str | None]:
    """A heading's bare form, and the unit of time that it names."""
    unit = _UNIT.search(text := unicodedata.normalize("NFKC", heading).strip().casefold())
    return re.sub(r"[\W_]+", "", text[: unit.start()] if unit else text), unit.lastgroup if unit else None


def _chosen(heading: str, config: DataConfig) -> str | None:
    given = [*config.columns.items(), (config.label_column, "event_label"), (config.group_column, "group")]
    return next((role for key, role in given if key is not None and _parsed(key) == _parsed(heading)), None)


def role_of(heading: str, config: DataConfig = DataConfig()) -> str | None:
    return (None if heading.isdigit() else _chosen(heading, config)) or _ROLE_OF.get(_parsed(heading)[0])


@dataclass
class Headings:
    """`positions` has the column of each role. `chosen` has the role that the settings give a column."""

    path: Path
    names: list[str]
    positions: dict[str, int]
    chosen: dict[int, str]
    are_numbers: bool = False

    @classmethod
    def named(cls, path: Path, names: list[str], config: DataConfig) -> "Headings":
        chosen = {i: role for i, name in enumerate(names) if (role := _chosen(name, config))}
        headings = cls(path, names, {}, chosen)
        for role in dict.fromkeys(role for role in chosen.values() if role not in ("class", "ignore")):
            headings.assign(role, [i for i in chosen if chosen[i] == role])
        for role in _HEADINGS if "event_label" not in headings.positions else _HEADINGS.keys() - {"event_labels"}:
            found = [i for i in headings.unread if _ROLE_OF.get(_parsed(names[i])[0]) == role]
            # The standard name wins over a class named Stop, and seconds over the same time in samples.
            best = [i for i in found if names[i].casefold() == role or headings.unit(i) == "seconds"]
            headings.assign(role, best or found)
        return headings

    @classmethod
    def numbered(cls, path: Path, usual: list[str], config: DataConfig) -> "Headings":
        """For a file without a header, whose columns have the `usual` roles unless the settings give others."""
        headings = cls.named(path, [str(number) for number in range(1, len(usual) + 1)], config)
        for i in headings.unread:
            headings.assign(usual[i], [i] if usual[i] else [])
        headings.are_numbers = True
        return headings

    @property
    def unread(self) -> list[int]:
        """The columns without a role. Row numbers, as pandas and R write them, are none."""
        taken, index = {*self.positions.values(), *self.chosen}, r"(?i)|index|#|unnamed: \d+"
        return [i for i, name in enumerate(self.names) if i not in taken and not re.fullmatch(index, name)]

    def find(self, *bare_names: str) -> list[int]:
        return [i for name in bare_names for i in self.unread if _parsed(self.names[i])[0] == name]

    def unit(self, column: int) -> str | None:
        return _parsed(self.names[column])[1]

    def assign(self, role: str, candidates: list[int]) -> None:
        """Unless the role has a column already."""
        if len(candidates) > 1 and role not in self.positions:
            names = [self.names[i] for i in candidates]
            problem = f"{self.path}: the columns {' and '.join(map(repr, names))} could each be {role}"
            choice = option(label_column=names[0]) if role == "event_label" else option(columns={names[0]: role})
            raise InputError(f"{problem}. Choose one, as with {choice}.")
        if candidates:
            self.positions.setdefault(role, candidates[0])

    def assign_for_labels(self, filled: set[int], label_column: str | None) -> None:
        """`filled` are the columns that hold anything. Raven's tables often have an empty Annotation beside Species."""
        has_others = self.positions.keys() & {"event_label", "event_labels"} or self.find(
            *_FURTHER_HEADINGS["event_label"].split()
        )
        if label_column and has_others and not self.are_numbers and "event_label" not in self.chosen.values():
            raise InputError(f"{self.path} has no column {label_column!r}, only: {', '.join(self.names)}.")
        for role, headings in _FURTHER_HEADINGS.items():
            found = self.find(*headings.split())
            if role != "event_label":
                self.assign(role, found[:1])
            elif "event_labels" not in self.positions and "class" not in self.chosen.values():
                self.assign(role, [i for i in found if i in filled] or found[:1])
        # DAS calls an event's class its name.
        is_unlabelled = "onset" in self.positions and not self.positions.keys() & {"event_label", "event_labels"}
        self.assign("event_label" if is_unlabelled else "filename", self.find("name"))

    def require(self, *roles: str) -> None:
        if missing := [role for role in roles if role not in self.positions]:
            unread = self.names[self.unread[0]] if self.unread else "1" if self.are_numbers else "HEADING"
            remedy = f"Add it, or name it, as with {option(columns={unread: missing[0]})}"
            raise InputError(f"{self.path} has no column {missing[0]!r}, only: {', '.join(self.names)}. {remedy}.")
