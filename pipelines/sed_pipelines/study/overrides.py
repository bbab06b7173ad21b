"""`--set [ARM:]KEY=VALUE`"""

import json
import re
from collections.abc import Iterable
from functools import reduce
from typing import Any

from sed_core.base.errors import InputError, unknown_name
from sed_core.base.settings import flatten, nest
from sed_pipelines.study.file import StudyFile, Tree, changed_arm, load_yaml, merged

# A pattern or a heading is text, however YAML would read it.
_OF_TEXT = re.compile(r"(data|output)\.\w+_(pattern|column|suffix)")


def _has(tree: Any, key: str) -> bool:
    first, _, rest = key.partition(".")
    return isinstance(tree, dict) and first in tree and (not rest or _has(tree[first], rest))


def _parsed(override: str) -> tuple[str | None, str, Any]:
    if (parts := re.fullmatch(r"(?:((?:[^=\[]|\[.*?\])+):)?\s*([\w.]+)\s*=(.*)", override, re.DOTALL)) is None:
        raise InputError(f"--set {override}: write KEY=VALUE, such as train.steps=100.")
    arm, key, text = parts.groups()
    return arm, key, text if _OF_TEXT.fullmatch(key) and text != "null" else load_yaml(text, f"--set {override}")


def as_yaml(value: object) -> str:
    """Python's values, with numpy's, ranges and paths."""

    def plain(odd: Any) -> Any:
        return odd.tolist() if hasattr(odd, "tolist") else list(odd) if isinstance(odd, range) else str(odd)

    return json.dumps(value, ensure_ascii=False, default=plain)


def as_override(key: str, value: object) -> str:
    is_text = _OF_TEXT.fullmatch(key) and value is not None
    return f"{key}={value if is_text else as_yaml(value)}"


def settings_of(overrides: Iterable[str]) -> Tree:
    """For a command that has no arms."""
    changes = (nest({f"{arm}:{key}" if arm else key: value}) for arm, key, value in map(_parsed, overrides))
    return reduce(merged, changes, {})


def in_order(overrides: Iterable[str]) -> list[str]:
    """`auto` comes first, so that it keeps the others wherever they stand."""
    return sorted(overrides, key=lambda override: _parsed(override)[1] != "auto")


def apply_override(
    override: str, file: StudyFile, members: dict[str, list[str]], grid: dict[str, dict[str, Tree]], shared: Tree
) -> Tree:
    """Change each data set's arms in place, and return the settings that all arms share.

    An arm in which the key's section is off is left alone: setting FPSL's window must not give the baseline FPSL.
    """
    arm, key, value = _parsed(override)
    # The settings under `data` include mappings with keys of the user's own.
    if not arm and (_has(shared, key) or key.startswith("data.")):
        return merged(shared, nest({key: value}))
    if key == "model.kind" or (key == "model" and _has(value, "kind")):
        raise InputError(f"--set {override}: each kind has its own sizes. Write an arm with that kind in a study file.")
    places = [(arms, name, member) for arms in grid.values() for name in members for member in members[name]]
    if arm and not (places := [place for place in places if arm in place[1:]]):
        raise unknown_name("arm in --set:", arm, members)
    # A mapping for all arms is set leaf by leaf, since as a whole it would switch its section on.
    if not (changes := {key: value} if arm else flatten({key: value})):
        raise InputError(f"--set {override} would switch {key} on in every arm. Name one arm: ARM:{override}")
    for leaf, each in changes.items():
        if not (chosen := [(arms, name, member) for arms, name, member in places if _has(arms[member], leaf)]):
            trees = [*(arms[member] for arms, _, member in places), shared]
            raise unknown_name("setting in --set:", leaf, dict.fromkeys(k for tree in trees for k in flatten(tree)))
        for arms, name, member in chosen:
            for swept in file.arms[name].get("sweep") or ():
                if f"{swept}.".startswith(f"{leaf}.") or leaf.startswith(f"{swept}."):
                    raise InputError(f"--set {override}: the arm {name!r} sweeps {swept}. Name one arm: ARM:{leaf}=…")
            arms[member] = changed_arm(arms[member], nest({leaf: each}))
    return shared
