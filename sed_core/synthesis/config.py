"""Settings of a mixed corpus."""

from dataclasses import dataclass

from sed_core.base.settings import Settings, require, setting

_MOST_CLIPS = 1_000_000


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
