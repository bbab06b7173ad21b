"""From a study file and the command line's options to the study that will run."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from sed_components.redaction import is_s3
from sed_components.steps.ingest import SourceConfig
from sed_core.base.errors import InputError, unknown_name
from sed_core.base.parsing import parse
from sed_core.base.settings import fingerprint, plain
from sed_core.corpus.config import DataConfig
from sed_core.metrics.config import MetricsConfig
from sed_core.report.config import FigureConfig, PageConfig, ShownConfig, TableConfig
from sed_pipelines.study.file import StudyFile, Tree, changed_arm, expand_arms, read_study_file
from sed_pipelines.study.overrides import apply_override, in_order
from sed_pipelines.study.settings import Arm, Study
from sed_pipelines.study.user_code import UserCode
from sed_pipelines.study.user_components import UserComponents

_BUDGET_OF_ONE_CORE = 2


@dataclass(frozen=True)
class Request:
    """The options that `run`, `plan` and `submit` share."""

    study: str
    data: Sequence[str] = ()
    seeds: int | tuple[int, ...] | None = None
    only: Sequence[str] = ()
    overrides: Sequence[str] = ()


def plan_study(request: Request) -> Study:
    """Needs no data: a data set that was not given stays empty."""
    file, base = read_study_file(request.study)
    folder, components = Path.cwd() if is_s3(base) else Path(base), UserComponents(UserCode(file.code, base))
    where = f"study {file.name}"
    if not file.arms:
        raise InputError(f"{where}: it has no arms.")
    expanded = expand_arms(file)
    members = {name: list(arms) for name, arms in expanded.items()}
    trees = {name: tree for arms in expanded.values() for name, tree in arms.items()}
    datasets, own_settings = _datasets(file, folder, request.data)
    grid = {
        dataset: {
            name: plain(
                _arm(changed_arm(tree, own_settings.get(dataset, {})), f"{where}, arm {name}", components.with_settings)
            )
            for name, tree in trees.items()
        }
        for dataset in datasets
    }
    shared = {"reference": file.reference, "page": plain(parse(PageConfig, file.page, f"{where}, page"))}
    shared["metrics"] = plain(parse(MetricsConfig, file.metrics, f"{where}, metrics"))
    shared["data"] = plain(parse(DataConfig, file.data, f"{where}, data"))
    for override in in_order(request.overrides):
        shared = apply_override(override, file, members, grid, shared)
    data = parse(DataConfig, shared.pop("data"), "--set, data")
    datasets = {name: replace(source, data=_data_settings(source, data)) for name, source in datasets.items()}

    def shown[Shown: ShownConfig](kind: type[Shown], given: dict[str, Tree], noun: str) -> dict[str, Shown]:
        parsed = {name: parse(kind, {"title": name, **tree}, f"{where}, {noun} {name}") for name, tree in given.items()}
        return {
            name: _resolved(each, f"{noun} {name!r}", file, members, list(datasets)) for name, each in parsed.items()
        }

    tables = shown(TableConfig, file.tables or {"summary": {"title": file.name}}, "table")
    figures = shown(FigureConfig, file.figures, "figure")
    pairs = {pair for each in (*tables.values(), *figures.values()) for pair in product(each.datasets, each.arms)}
    # An arm that nothing shows runs on every data set.
    pairs |= set(product(datasets, trees.keys() - {arm for _, arm in pairs}))
    content = {
        "name": file.name,
        "description": file.description,
        "paper": file.paper,
        "datasets": datasets,
        "grid": {
            dataset: {
                name: _arm(tree, f"--set, arm {name}", components.with_settings)
                for name, tree in arms.items()
                if (dataset, name) in pairs
            }
            for dataset, arms in grid.items()
        },
        "seeds": file.seeds if request.seeds is None else request.seeds,
        "tables": tables,
        "figures": figures,
        **shared,
    }
    study = _restricted(parse(Study, content, where), members, request.only)
    sized = {
        dataset: {name: _with_threads(components.with_sizes(arm, f"{where}, arm {name}")) for name, arm in arms.items()}
        for dataset, arms in study.grid.items()
    }
    for arms, (name, points) in product(sized.values(), members.items()):
        swept = [arms[point] for point in points if point in arms and not arms[point].features.is_log_mel]
        if len(set(map(fingerprint, swept))) < len(swept):
            raise InputError(f"{where}, arm {name}: {swept[0].features.kind} does not take a setting that it sweeps.")
    return replace(study, grid=sized)


def _arm(tree: Tree, where: str, completed: Callable[[Arm, str], Arm]) -> Arm:
    return completed(parse(Arm, tree, where), where)


def _with_threads(arm: Arm) -> Arm:
    """A large budget takes every core, or on Kubeflow a GPU. That must be known before the corpus is."""
    auto = arm.auto
    if auto and auto.derive == "recipe" and auto.budget > _BUDGET_OF_ONE_CORE and "train.threads" not in auto.keep:
        return replace(arm, train=replace(arm.train, threads=None))
    return arm


def _data_settings(source: SourceConfig, data: DataConfig) -> DataConfig | None:
    """Only those that bear on the source, so that the others do not have a benchmark fetched again."""
    if source.path:
        return data
    return DataConfig(skip_failed_downloads=True) if source.benchmark and data.skip_failed_downloads else None


def _resolved[Shown: ShownConfig](
    shown: Shown, what: str, file: StudyFile, members: dict[str, list[str]], datasets: list[str]
) -> Shown:
    """With sweeps written out. Where the study's own data sets were replaced, it shows those that replace them."""
    known = [member for names in members.values() for member in names]
    arms = [member for arm in shown.arms or members for member in members.get(arm, [arm])]
    for kind, names, valid in (
        ("arm", [*arms, *getattr(shown, "best", ())], known),
        ("data set", shown.datasets, file.datasets),
    ):
        for name in (name for name in names if name not in valid):
            raise unknown_name(f"{kind} in the {what}:", name, valid)
    kept = [name for name in datasets if name in shown.datasets or name not in file.datasets or not shown.datasets]
    return replace(shown, arms=tuple(dict.fromkeys(arms)), datasets=tuple(kept or datasets))


def _absolute(path: str, folder: Path) -> str:
    return path.rstrip("/") if is_s3(path) else str((folder / os.path.expanduser(path)).resolve())


def _datasets(file: StudyFile, folder: Path, data: Sequence[str]) -> tuple[dict[str, SourceConfig], dict[str, Tree]]:
    """The sources, and each one's own settings for the arms.

    `NAME=PATH` fills or adds one data set. Paths without a name stand in for the study's own.
    """
    declared, settings = {}, {}
    for name, tree in file.datasets.items():
        where, rest = f"study {file.name}, data set {name}", dict(tree or {})
        settings[name], source = rest.pop("settings", {}), parse(SourceConfig, rest, where)
        if (
            source.digest
            or source.data
            or (source.generate and (source.path or source.benchmark))
            or not isinstance(settings[name], dict)
        ):
            raise InputError(f"{where}: give generate, or else path, benchmark or both; and settings as a mapping.")
        declared[name] = replace(source, path=source.path and _absolute(source.path, folder))
    given: dict[str, SourceConfig] = {}
    for option in data:
        name, equals, path = option.partition("=")
        if not equals or "/" in name or Path(option).exists():
            name, path = "", option
        if not path:
            raise InputError(f"--data {option}: the path is empty.")
        benchmark = declared[name].benchmark if name in declared else None
        source = SourceConfig(path=_absolute(path, Path.cwd()), benchmark=benchmark)
        if (key := name or str(source.path).rpartition("/")[2]) in given:
            raise InputError(f"--data: two data sets are named {key!r}. Name them: --data NAME=PATH.")
        given[key] = source
    if any(name not in {option.partition("=")[0] for option in data if "=" in option} for name in given):
        return given, {name: settings[name] for name in given if given[name].benchmark}
    return declared | given or {"data": SourceConfig()}, settings


def _restricted(study: Study, members: dict[str, list[str]], only: Sequence[str]) -> Study:
    """Arms, tables and figures add to each other, and data sets narrow the whole."""
    shown: dict[str, ShownConfig] = {**study.figures, **study.tables}
    arms = {member for name in only if name in members or name in study.arms for member in members.get(name, [name])}
    for name in (name for name in only if name not in (*members, *study.arms, *shown, *study.datasets)):
        raise unknown_name("arm, table or data set in --only:", name, [*members, *shown, *study.datasets])
    picked = [name for name in only if name in shown and name not in members]
    datasets = [name for name in study.datasets if name in only] or list(study.datasets)
    pairs = {pair for name in picked for pair in product(shown[name].datasets, shown[name].arms)}
    pairs |= set(product(datasets, arms if arms or picked else study.arms))
    grid = {data: {name: arm for name, arm in study.grid[data].items() if (data, name) in pairs} for data in datasets}
    if not (grid := {data: kept for data, kept in grid.items() if kept}):
        raise InputError(f"--only {', '.join(only)} leaves nothing to run.")

    def narrowed[Shown: ShownConfig](each: Shown) -> Shown | None:
        on = tuple(data for data in each.datasets if any(arm in grid.get(data, ()) for arm in each.arms))
        kept = tuple(arm for arm in each.arms if all(arm in grid[data] for data in on))
        whole = kept == each.arms or isinstance(each, TableConfig)
        return replace(each, arms=kept, datasets=on) if on and kept and whole else None

    def chosen[Shown: ShownConfig](given: dict[str, Shown]) -> dict[str, Shown]:
        wanted = {name: each for name, each in given.items() if name in picked or arms or not picked}
        return {name: kept for name, each in wanted.items() if (kept := narrowed(each))}

    everywhere = tuple(arm for arm in study.arms if all(arm in each for each in grid.values()))
    tables = chosen(study.tables) or {"summary": TableConfig(title=study.name, arms=everywhere, datasets=tuple(grid))}
    sources = {name: study.datasets[name] for name in grid}
    return replace(study, datasets=sources, grid=grid, tables=tables, figures=chosen(study.figures))
