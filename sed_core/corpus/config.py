"""Settings of a user's folder."""

import codecs
import json
import re
import shlex
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, ClassVar, Literal

from sed_core.base.errors import InputError
from sed_core.base.settings import Settings, require, setting

_OF_SPLITTING = ("group_pattern", "scored", "validation", "test", "seed")
Role = Literal[
    "filename",
    "onset",
    "offset",
    "duration",
    "event_label",
    "class",
    "presence",
    "confidence",
    "split",
    "group",
    "ignore",
]


def option(**setting: object) -> str:
    """One setting under `data`, as it is typed in a shell."""
    ((key, value),) = setting.items()
    return "--set " + shlex.quote(
        f"data.{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
    )


@dataclass(frozen=True, kw_only=True)
class DataConfig(Settings):
    """How a folder's labels are read, and how the splits that it lacks are made. docs/data.md explains each."""

    # A class may be named 0.
    __pydantic_config__: ClassVar[dict[str, Any]] = Settings.__pydantic_config__ | {"coerce_numbers_to_str": True}

    ignore: tuple[str, ...] = ()
    label_suffix: str | None = None
    encoding: str | None = None
    # By heading, or in a file without a header by number.
    columns: dict[str, Role] = field(default_factory=dict)
    label_column: str | None = None
    tiers: tuple[str, ...] = ()
    time_unit: Literal["seconds", "milliseconds", "minutes", "samples"] = "seconds"
    presence: dict[str, bool] = field(default_factory=dict)
    whole_names: tuple[str, ...] | None = None
    rename: dict[str, str] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    pseudo_labels: bool = False
    corrected: bool = False
    splits: dict[str, Literal["train", "validation", "test", "none"]] = field(default_factory=dict)
    # Clips with the same value in this column, or the same match in their names, stay in one split.
    group_column: str | None = None
    group_pattern: str | None = None
    # None is events, unless the labels plainly allow only tags.
    scored: Literal["events", "tags"] | None = None
    # Shares of the groups.
    validation: float = setting(0.15, at_least=0)
    test: float = setting(0.2, at_least=0)
    seed: int = setting(0, at_least=0)
    # For a benchmark: go on without the clips whose download failed for no known reason.
    skip_failed_downloads: bool = False

    def for_splitting(self) -> "DataConfig":
        return DataConfig(**{name: getattr(self, name) for name in _OF_SPLITTING})

    def for_reading(self) -> "DataConfig":
        """Without the settings of the splits, so that changing those reads no file again."""
        return replace(self, **{name: getattr(DataConfig(), name) for name in _OF_SPLITTING})

    def ignores(self, path: str) -> bool:
        """A pattern fits a file or a folder at any depth."""
        return any(fnmatchcase(f"/{path}/", f"*/{pattern.strip('/')}/*") for pattern in self.ignore)

    def keeps(self, name: str) -> bool:
        return not self.classes or name in self.classes

    def class_of(self, label: str) -> str | None:
        """None for a label that is not kept."""
        return name if self.keeps(name := self.rename.get(label, label)) else None

    def check(self) -> None:
        require(0 < self.validation + self.test < 1, "validation and test must add up to more than 0 and less than 1")
        try:
            re.compile(self.group_pattern or "")
        except re.error as error:
            raise InputError(f"group_pattern is no regular expression: {error}") from error
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError as error:
            raise InputError(
                f"the encoding {self.encoding!r} is unknown. Give one such as cp1251 or shift_jis"
            ) from error
