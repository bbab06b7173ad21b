"""A study: data sets, arms, seeds and tables, with every setting written out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Literal

from sed_components.steps.ingest import SourceConfig
from sed_core.base.errors import unknown_name
from sed_core.base.settings import Settings, require, setting
from sed_core.metrics.config import MetricsConfig
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.report.config import CLIP_LEVEL, DIFFERENCES, RESERVED_NAMES, FigureConfig, PageConfig, TableConfig
from sed_core.training.config import Recipe

MOST_TRAININGS = 10_000
PAPERS = {path.stem: path for path in sorted((Path(__file__).parents[1] / "studies/papers").glob("*.yaml"))}


@dataclass(frozen=True, kw_only=True)
class AutoConfig(Settings):
    """Which of an arm's settings are derived from its corpus."""

    derive: Literal["recipe", "front-end"] = "recipe"
    # A derived recipe's work, as a multiple of the usual.
    budget: float = setting(1.0, at_least=0.001, at_most=10_000)
    # The dotted keys that were set beside `auto` or after it. No rule changes them.
    keep: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Arm(Recipe):
    postprocess: PostprocessConfig = PostprocessConfig()
    auto: AutoConfig | None = None

    def check(self) -> None:
        super().check()
        require(not self.auto or self.features.is_log_mel, "auto derives log-mel settings, so it needs that front end")
        threshold = self.postprocess.threshold
        require(threshold == "search" or 0 <= threshold <= 1, "postprocess.threshold must be from 0 to 1")

    @property
    def is_tuned(self) -> bool:
        """Whether weights or post-processing are chosen on the validation split."""
        return bool(self.train.selection) or self.postprocess.searches

    @property
    def recipe(self) -> Recipe:
        """Arms with equal recipes share their trainings."""
        return Recipe(**{spec.name: getattr(self, spec.name) for spec in fields(Recipe)})


@dataclass(frozen=True)
class Cell:
    """One row of results."""

    dataset: str
    arm: str
    seed: int

    @property
    def label(self) -> str:
        return f"{self.arm}, seed {self.seed}, {self.dataset}"


@dataclass(frozen=True)
class Trial(Cell):
    """A short training for an arm of `auto`, which is scored on the validation split alone."""

    variant: str

    @property
    def label(self) -> str:
        return f"{self.arm}, trial {self.variant}, {self.dataset}"


@dataclass(frozen=True, kw_only=True)
class Study(Settings):
    name: str
    description: str = ""
    datasets: dict[str, SourceConfig]
    # The arms that run on each data set.
    grid: dict[str, dict[str, Arm]]
    paper: str | None = None
    # The seeds themselves, or how many there are from 0 on.
    seeds: int | tuple[int, ...] = setting(3, at_least=0, at_most=2**32 - 1)
    metrics: MetricsConfig = MetricsConfig()
    reference: bool = False
    tables: dict[str, TableConfig] = field(default_factory=dict)
    figures: dict[str, FigureConfig] = field(default_factory=dict)
    page: PageConfig = PageConfig()

    def check(self) -> None:
        require(bool(re.fullmatch(r"[^/\\]*[^/\\.][^/\\]*", self.name)), "name must be usable as a folder's name")
        require(len(self.seed_values) > 0, "seeds must be at least 1, or a list such as [42, 43]")
        require(isinstance(self.seeds, int) or len(set(self.seeds)) == len(self.seeds), "seeds must all differ")
        cells = sum(map(len, self.grid.values())) * len(self.seed_values)
        require(cells <= MOST_TRAININGS, f"it has {cells:,} trainings, and the limit is {MOST_TRAININGS:,}")
        if self.paper and self.paper not in PAPERS:
            raise unknown_name("paper", self.paper, PAPERS)
        taken = set(RESERVED_NAMES)
        for name in (*self.tables, *self.figures):
            # Each becomes a file, on file systems that may ignore case.
            require(
                bool(re.fullmatch(r"\w[\w+.-]{0,99}", name)), f"the table name {name!r} must be letters, digits or +-._"
            )
            is_free = not taken & {name.lower(), re.sub(r"-\d+$", "", name.lower())} and not name.endswith(
                (DIFFERENCES, CLIP_LEVEL)
            )
            require(is_free, f"the table name {name!r} is taken by another file of the report")
            taken.add(name.lower())

    @property
    def seed_values(self) -> Sequence[int]:
        return range(self.seeds) if isinstance(self.seeds, int) else self.seeds

    @property
    def is_sized_for_cpus(self) -> bool:
        return all(arm.train.threads for arms in self.grid.values() for arm in arms.values())

    def require_data(self) -> None:
        for name, source in self.datasets.items():
            option = "PATH" if len(self.datasets) == 1 else f"{name}=PATH"
            require(source.is_given, f"the study {self.name} needs a corpus. Give it with --data {option}.")

    def require_runnable(self) -> None:
        if self.reference:
            from sed_core.metrics.toolkits import require_toolkits

            require_toolkits()
        self.require_data()

    def pinned(self, scratch: Path) -> "Study":
        """With the digest of each data folder's present content."""
        sources = {name: (source, source.source(scratch)) for name, source in self.datasets.items()}
        pinned = {
            name: replace(source, digest=files.digest() if files else None) for name, (source, files) in sources.items()
        }
        return replace(self, datasets=pinned)

    @property
    def arms(self) -> dict[str, Arm]:
        """Each arm as it is on the first data set that has it."""
        arms: dict[str, Arm] = {}
        for own in self.grid.values():
            arms |= {name: arm for name, arm in own.items() if name not in arms}
        return arms

    @property
    def cells(self) -> list[Cell]:
        """Seed by seed, so that an unfinished study already has every arm."""
        return [Cell(data, arm, seed) for seed in self.seed_values for data, arms in self.grid.items() for arm in arms]

    def trainings(self) -> list[list[Cell]]:
        """The cells, grouped by the training that they share."""
        # What `auto` derives is not known yet. Where two arms get one recipe, their jobs get one key.
        recipes = {
            (data, name): arm if arm.auto else arm.recipe
            for data, arms in self.grid.items()
            for name, arm in arms.items()
        }
        groups: dict[tuple[str, Recipe, int], list[Cell]] = {}
        for cell in self.cells:
            groups.setdefault((cell.dataset, recipes[cell.dataset, cell.arm], cell.seed), []).append(cell)
        return list(groups.values())
