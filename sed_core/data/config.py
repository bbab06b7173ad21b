"""Settings of a user's folder, and of a mixed corpus."""

import re
from dataclasses import dataclass

from sed_core.errors import InputError
from sed_core.settings import Settings, require, setting

_MOST_CLIPS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class DataConfig(Settings):
    """How a folder's labels are read, and how the splits that it lacks are made."""

    label_column: str | None = None
    # Clips with the same value in this column, or the same match in their names, stay in one split.
    group_column: str | None = None
    group_pattern: str | None = None
    # Shares of the groups.
    validation: float = setting(0.15, at_least=0)
    test: float = setting(0.2, at_least=0)
    seed: int = setting(0, at_least=0)

    def check(self) -> None:
        require(0 < self.validation + self.test < 1, "validation and test must add up to more than 0 and less than 1")
        try:
            re.compile(self.group_pattern or "")
        except re.error as error:
            raise InputError(f"group_pattern is no regular expression: {error}") from error


@dataclass(frozen=True, kw_only=True)
class MixConfig(Settings):
    """Clips of each subset, and how each is mixed."""

    strong: int = setting(200, at_least=0, at_most=_MOST_CLIPS)
    weak: int = setting(400, at_least=0, at_most=_MOST_CLIPS)
    unlabelled: int = setting(200, at_least=0, at_most=_MOST_CLIPS)
    validation: int = setting(100, at_least=0, at_most=_MOST_CLIPS)
    test: int = setting(200, at_least=0, at_most=_MOST_CLIPS)
    seconds: float = setting(5.0, at_least=1, at_most=600)
    sample_rate: int = setting(16_000, at_least=16_000, at_most=192_000)
    events: tuple[int, int] = setting((1, 3), at_least=0, at_most=10_000)
    snr_db: tuple[float, float] = (-3.0, 12.0)
    seed: int = setting(0, at_least=0)

    def check(self) -> None:
        require(self.strong + self.weak > 0, "strong or weak must be above 0")
        require(self.events[0] <= self.events[1], "events must be [fewest, most]")
        require(self.snr_db[0] <= self.snr_db[1], "snr_db must be [lowest, highest]")

    @property
    def clips(self) -> int:
        return self.strong + self.weak + self.unlabelled + self.validation + self.test
