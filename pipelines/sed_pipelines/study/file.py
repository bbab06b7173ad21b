"""Reading a study's YAML, and expanding `extends`, `defaults` and `sweep` into whole arms."""

import copy
import itertools
import json
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from sed_components.redaction import is_s3
from sed_core.base.errors import InputError, unknown_name
from sed_core.base.parsing import parse
from sed_core.base.plugins import is_path
from sed_core.base.settings import Settings, flatten, nest
from sed_core.base.text import decode_text, read_text
from sed_core.frontends.config import FeatureConfig
from sed_pipelines.study.settings import MOST_TRAININGS

Tree = dict[str, Any]

BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parents[1] / "studies").glob("*.yaml"))}
MOST_VALUES = MOST_CHARACTERS = 1_000_000
MOST_ARM_CHARACTERS, MOST_ANCESTORS = 20_000, 100
_OF_EVERY_FRONT_END = FeatureConfig().shared_settings.keys()
_RIVAL = {"steps": "epochs", "epochs": "steps"}


@dataclass(frozen=True, kw_only=True)
class StudyFile(Settings):
    """A study as it is written."""

    name: str
    description: str = ""
    datasets: dict[str, Tree | None] = field(default_factory=dict)
    data: Tree = field(default_factory=dict)
    defaults: Tree = field(default_factory=dict)
    arms: dict[str, Tree]
    seeds: int | tuple[int, ...] = 3
    code: tuple[str, ...] = ()
    metrics: Tree = field(default_factory=dict)
    reference: bool = False
    paper: str | None = None
    page: Tree = field(default_factory=dict)
    figures: dict[str, Tree] = field(default_factory=dict)
    tables: dict[str, Tree] = field(default_factory=dict)


class _Loader(yaml.SafeLoader):
    """Keys stay text, even `no` or `1`. A repeated key, which YAML would silently replace, is refused."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"{key.value!r} is given twice", key.start_mark)
                key.tag = "tag:yaml.org,2002:str"
                seen.add(key.value)
        return node


def _size(node: yaml.Node, known: dict[int, float]) -> float:
    """Values once aliases are expanded, with long texts counting as many. A node inside itself is infinite."""
    if id(node) not in known:
        known[id(node)] = math.inf
        children = [] if isinstance(node, yaml.ScalarNode) else node.value
        children = itertools.chain(*children) if isinstance(node, yaml.MappingNode) else children
        known[id(node)] = 1 + len(node.value) // 100 + sum(_size(child, known) for child in children)
    return known[id(node)]


def load_yaml(text: str, origin: str) -> Any:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{origin} is longer than {MOST_CHARACTERS:,} characters, the limit for a study.")
    try:
        loader = _Loader(text)
        node = loader.get_single_node()
        if node and _size(node, {}) > MOST_VALUES:
            raise InputError(f"{origin} expands to more than {MOST_VALUES:,} values. Check its aliases.")
        return node and loader.construct_document(node)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{origin}{line} is not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{origin} is not valid YAML: {error}") from error


def parse_study_file(text: str, name: str, origin: str) -> StudyFile:
    content = load_yaml(text, origin)
    if not isinstance(content, dict):
        raise InputError(f"{origin} is no study: it needs a mapping with the key `arms`.")
    return parse(StudyFile, {"name": name, **content}, origin)


def is_pasted(study: str) -> bool:
    return "\n" in study or study.lstrip().startswith(("{", "arms:"))


def read_study_file(study: str) -> tuple[StudyFile, str]:
    """A built-in name, a file, an s3:// address or YAML text; and where its relative paths start."""
    if is_pasted(study):
        return parse_study_file(study, "study", "the study's text"), os.getcwd()
    if is_s3(study):
        from sed_components.s3 import S3Folder

        folder, _, name = study.rpartition("/")
        S3Folder.at(folder).check()
        if (content := S3Folder.at(folder).read(name)) is None:
            raise InputError(f"there is no study at {study}.")
        return parse_study_file(decode_text(content, study)[0], Path(name).stem, study), folder
    path = BUILT_IN.get(study, Path(study))
    if not os.path.isfile(path):
        raise InputError(f"there is no file {study}, and it is an {unknown_name('built-in study', study, BUILT_IN)}")
    return parse_study_file(read_text(path), path.stem, study), str(path.parent)


def merged(base: Tree, changes: Tree) -> Tree:
    """Mappings merge key by key; all else is replaced. `steps` replaces `epochs`, and the reverse.

    A user's component shares no settings with another kind, so a change to or from one starts from the defaults.
    """
    result = copy.deepcopy(base)
    for key, value in changes.items():
        if value is not None and key in _RIVAL and _RIVAL[key] not in changes:
            result.pop(_RIVAL[key], None)
        old = result.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            kinds = {str(old.get("kind")), str(value.get("kind", old.get("kind")))}
            if len(kinds) > 1 and any(map(is_path, kinds)):
                old = {name: each for name, each in old.items() if key == "features" and name in _OF_EVERY_FRONT_END}
            value = merged(old, value)
        result[key] = value
        if value is None and isinstance(old, dict) and is_path(old.get("kind")):  # it has no field to be null in
            del result[key]
    return result


def _leaves(tree: Tree) -> Iterator[str]:
    for key, value in tree.items():
        yield from (f"{key}.{leaf}" for leaf in _leaves(value)) if value and isinstance(value, dict) else [str(key)]


def changed_arm(arm: Tree, changes: Tree) -> Tree:
    """As `merged`. Once an arm has `auto`, `auto.keep` notes what is set, unless the changes empty that list."""
    if isinstance(short_form := changes.get("auto"), str):
        changes = changes | {"auto": {"derive": short_form}}
    result = merged(arm, changes)
    return result if flatten(changes).get("auto.keep") == [] else _keeping(result, changes)


def _keeping(arm: Tree, settings: Tree) -> Tree:
    if not isinstance(auto := arm.get("auto"), dict) or not isinstance(kept := auto.get("keep", []), list):
        return arm
    given = _leaves({key: value for key, value in settings.items() if key != "auto" and value != {}})
    return arm | {"auto": auto | {"keep": sorted({*map(str, kept), *given})}}


def _settings(file: StudyFile, name: str, heirs: tuple[str, ...] = ()) -> Tree:
    """An arm of a built-in study lies under this study's defaults; an arm of this study has them already."""
    if name in heirs:
        raise InputError(f"the arm {name!r} extends itself: {' -> '.join((*heirs, name))}")
    if len(heirs) > MOST_ANCESTORS:
        raise InputError(f"the arm {heirs[0]!r} extends a chain of more than {MOST_ANCESTORS} arms.")
    own = {key: value for key, value in file.arms[name].items() if key not in ("extends", "sweep")}
    parent = file.arms[name].get("extends")
    if parent is None:
        return changed_arm(changed_arm({}, file.defaults), own)
    if str(parent) in file.arms:
        return changed_arm(_settings(file, str(parent), (*heirs, name)), own)
    study, _, arm = str(parent).partition("/")
    if study not in BUILT_IN or arm not in (other := read_study_file(study)[0]).arms:
        built_in = [f"{each}/{arm}" for each in BUILT_IN for arm in read_study_file(each)[0].arms]
        raise unknown_name(f"arm for {name!r} to extend:", str(parent), [*file.arms, *built_in])
    return changed_arm(changed_arm(_settings(other, arm), file.defaults), own)


def expand_arms(file: StudyFile) -> dict[str, dict[str, Tree]]:
    """By name. The study's size is checked first, since a few lines can ask for millions of arms."""
    count = 0
    for name, arm in file.arms.items():
        sweep = arm.get("sweep") or {}
        if not isinstance(sweep, dict) or not all(isinstance(values, list) and values for values in sweep.values()):
            raise InputError(f"the sweep of the arm {name!r} must give a list of values for each dotted key.")
        count += math.prod(map(len, sweep.values())) * max(1, len(file.datasets))
        if count > MOST_TRAININGS:
            raise InputError(f"with the arm {name!r}, the study has more than {MOST_TRAININGS:,} trainings a seed.")
        own = {key: value for key, value in arm.items() if key != "sweep"}
        largest = sum(max(len(str(value)) for value in values) for values in sweep.values())
        if len(str([file.defaults, own])) + largest > MOST_ARM_CHARACTERS:
            raise InputError(f"the settings of the arm {name!r} take more than {MOST_ARM_CHARACTERS:,} characters.")
    return {name: _expand_arm(file, name) for name in file.arms}


def _expand_arm(file: StudyFile, name: str) -> dict[str, Tree]:
    """The arm itself, or one arm such as `name[window=2]` for each point of its sweep."""
    settings, sweep = _settings(file, name), file.arms[name].get("sweep")
    if not sweep:
        return {name: _keeping(settings, file.defaults)}
    endings = [key.rpartition(".")[2] for key in sweep]
    titles = endings if len(set(endings)) == len(endings) else list(sweep)
    arms = {}
    for point in itertools.product(*sweep.values()):
        shown = (value if isinstance(value, str) else json.dumps(value, default=str) for value in point)
        title = f"{name}[{', '.join(f'{key}={value}' for key, value in zip(titles, shown, strict=True))}]"
        arms[title] = settings
        for key, value in zip(sweep, point, strict=True):
            arms[title] = changed_arm(arms[title], nest({key: value}))
        arms[title] = _keeping(arms[title], merged(file.defaults, nest(dict.fromkeys(sweep))))
    return arms
