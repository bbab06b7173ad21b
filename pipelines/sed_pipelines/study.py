"""A study: data sets, arms, seeds and tables, with every setting written out."""

import re
from dataclasses import dataclass, field, fields

from sed_components.steps.download import DownloadConfig
from sed_components.steps.report import CROSS_CHECK, DIFFERENCES
from sed_core.errors import unknown_name
from sed_core.metrics.config import MetricsConfig
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.report.config import TableConfig
from sed_core.settings import Settings, require, setting
from sed_core.training.config import Recipe

MOST_TRAININGS = 10_000
_OUTPUT_NAMES = ("report", "results", "runs", CROSS_CHECK)


@dataclass(frozen=True, kw_only=True)
class Arm(Recipe):
    postprocess: PostprocessConfig = PostprocessConfig()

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


@dataclass(frozen=True, kw_only=True)
class Study(Settings):
    name: str
    description: str = ""
    datasets: dict[str, DownloadConfig]
    arms: dict[str, Arm]
    # The seeds are 0, 1, …
    seeds: int = setting(3, at_least=1)
    metrics: MetricsConfig = MetricsConfig()
    reference: bool = False
    tables: dict[str, TableConfig] = field(default_factory=dict)

    def check(self) -> None:
        require(bool(re.fullmatch(r"[^/\\]*[^/\\.][^/\\]*", self.name)), "name must be usable as a folder's name")
        cells = len(self.datasets) * len(self.arms) * self.seeds
        require(cells <= MOST_TRAININGS, f"it has {cells:,} trainings, and the limit is {MOST_TRAININGS:,}")
        for name, table in self.tables.items():
            is_file_name = bool(re.fullmatch(r"\w[\w+.-]{0,99}", name)) and name.lower() not in _OUTPUT_NAMES
            require(is_file_name, f"the table name {name!r} must be letters, digits or +-._, and not {_OUTPUT_NAMES}")
            require(not name.endswith(DIFFERENCES), f"the table name {name!r} must not end in {DIFFERENCES}")
            for arm in table.arms:
                if arm not in self.arms:
                    raise unknown_name(f"arm in the table {name!r}:", arm, self.arms)

    @property
    def cells(self) -> list[Cell]:
        """Seed by seed, so that an unfinished study already has every arm."""
        return [Cell(data, arm, seed) for seed in range(self.seeds) for data in self.datasets for arm in self.arms]

    def trainings(self) -> list[list[Cell]]:
        """The cells, grouped by the training that they share."""
        recipes = {name: arm.recipe for name, arm in self.arms.items()}
        groups: dict[tuple[str, Recipe, int], list[Cell]] = {}
        for cell in self.cells:
            groups.setdefault((cell.dataset, recipes[cell.arm], cell.seed), []).append(cell)
        return list(groups.values())
