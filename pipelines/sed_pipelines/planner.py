"""From a study file and the command line's options to the study that will run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sed_components.redaction import is_s3
from sed_components.steps.download import DownloadConfig
from sed_core.errors import InputError, unknown_name
from sed_core.metrics.config import MetricsConfig
from sed_core.parsing import parse
from sed_core.report.config import TableConfig
from sed_core.settings import flatten, nest, plain
from sed_pipelines.study import Arm, Study
from sed_pipelines.study_file import StudyFile, Tree, expand_arm, load_yaml, merged, read_study_file


@dataclass(frozen=True)
class Request:
    """The options that `run`, `plan` and `submit` share."""

    study: str
    data: Sequence[str] = ()
    seeds: int | None = None
    only: Sequence[str] = ()
    overrides: Sequence[str] = ()


def plan_study(request: Request) -> Study:
    """Needs no data: a data set that was not given has neither `path` nor `generate`."""
    file, folder = read_study_file(request.study)
    where = f"study {file.name}"
    if not file.arms:
        raise InputError(f"{where}: it has no arms.")
    expanded = {name: expand_arm(file, name) for name in file.arms}
    members = {name: list(arms) for name, arms in expanded.items()}
    trees = {name: tree for arms in expanded.values() for name, tree in arms.items()}
    arms = {name: plain(parse(Arm, tree, f"{where}, arm {name}")) for name, tree in trees.items()}
    shared = {"metrics": plain(parse(MetricsConfig, file.metrics, f"{where}, metrics")), "reference": file.reference}
    for override in request.overrides:
        shared = _apply(override, file, members, arms, shared)
    tables = {}
    for name, tree in (file.tables or {"summary": {"title": file.name}}).items():
        table = parse(TableConfig, {"title": name, **tree}, f"{where}, table {name}")
        listed = [member for arm in table.arms or members for member in members.get(arm, [arm])]
        tables[name] = replace(table, arms=tuple(dict.fromkeys(listed)))
    content = {
        "name": file.name,
        "description": file.description,
        "datasets": _datasets(file, folder, request.data),
        "arms": {name: parse(Arm, tree, f"--set, arm {name}") for name, tree in arms.items()},
        "seeds": file.seeds if request.seeds is None else request.seeds,
        **shared,
        "tables": tables,
    }
    return _restricted(parse(Study, content, where), members, request.only)


def _has(tree: Any, key: str) -> bool:
    first, _, rest = key.partition(".")
    return isinstance(tree, dict) and first in tree and (not rest or _has(tree[first], rest))


def _apply(override: str, file: StudyFile, members: dict[str, list[str]], arms: dict[str, Tree], shared: Tree) -> Tree:
    """Change `arms` in place by one `[ARM:]KEY=VALUE`, and return the settings that all arms share.

    An arm in which the key's section is off is left alone: setting FPSL's window must not give the baseline FPSL.
    """
    target, equals, text = override.partition("=")
    if not equals:
        raise InputError(f"--set {override}: write KEY=VALUE, such as train.steps=100.")
    arm, _, key = target.strip().rpartition(":")
    change = nest({key: load_yaml(text, f"--set {override}")})
    if not arm and _has(shared, key):
        return merged(shared, change)
    if arm and arm not in members:
        raise unknown_name("arm in --set:", arm, members)
    chosen = [name for name in ([arm] if arm else members) if any(_has(arms[each], key) for each in members[name])]
    if not chosen:
        trees = [arms[each] for name in ([arm] if arm else members) for each in members[name]]
        keys = dict.fromkeys(key for tree in (*trees, shared) for key in flatten(tree))
        raise unknown_name("setting in --set:", key, keys)
    for name in chosen:
        for swept in file.arms[name].get("sweep") or ():
            if f"{swept}.".startswith(f"{key}.") or key.startswith(f"{swept}."):
                raise InputError(f"--set {override}: the arm {name!r} sweeps {swept}. Name one arm: ARM:{key}=…")
        for member in members[name]:
            arms[member] = merged(arms[member], change) if _has(arms[member], key) else arms[member]
    return shared


def _absolute(path: str, folder: Path) -> str:
    return path.rstrip("/") if is_s3(path) else str((folder / Path(path).expanduser()).resolve())


def _datasets(file: StudyFile, folder: Path, data: Sequence[str]) -> dict[str, DownloadConfig]:
    """`NAME=PATH` fills or adds one data set. Paths without a name stand in for the study's own."""
    declared = {}
    for name, tree in file.datasets.items():
        source = parse(DownloadConfig, tree or {}, f"study {file.name}, data set {name}")
        if source.digest or (source.path and source.generate):
            raise InputError(f"study {file.name}, data set {name}: give either path or generate.")
        declared[name] = replace(source, path=source.path and _absolute(source.path, folder))
    given: dict[str, DownloadConfig] = {}
    for option in data:
        name, equals, path = option.partition("=")
        if not equals or "/" in name or Path(option).exists():
            name, path, declared = "", option, {}
        if not path:
            raise InputError(f"--data {option}: the path is empty.")
        path = _absolute(path, Path.cwd())
        name = name or path.rpartition("/")[2]
        if name in given:
            raise InputError(f"--data: two data sets are named {name!r}. Name them: --data NAME=PATH.")
        given[name] = DownloadConfig(path=path)
    return declared | given or {"data": DownloadConfig()}


def _restricted(study: Study, members: dict[str, list[str]], only: Sequence[str]) -> Study:
    arms: set[str] = set()
    for name in only:
        if name in members or name in study.arms:
            arms.update(members.get(name, [name]))
        elif name in study.tables:
            arms.update(study.tables[name].arms)
        elif name not in study.datasets:
            raise unknown_name("arm, table or data set in --only:", name, [*members, *study.tables, *study.datasets])
    arms = arms or set(study.arms)
    tables = {name: replace(t, arms=tuple(a for a in t.arms if a in arms)) for name, t in study.tables.items()}
    if any(name in study.tables for name in only) and not any(name in members or name in study.arms for name in only):
        tables = {name: table for name, table in tables.items() if name in only}
    tables = {name: table for name, table in tables.items() if table.arms}
    kept = {name: arm for name, arm in study.arms.items() if name in arms}
    return replace(
        study,
        datasets={name: source for name, source in study.datasets.items() if name in only} or study.datasets,
        arms=kept,
        tables=tables or {"summary": TableConfig(title=study.name, arms=tuple(kept))},
    )
