"""Mappings from YAML or JSON to validated settings."""

import dataclasses
import typing
from functools import lru_cache
from typing import Any

import pydantic

from sed_core.base.errors import InputError, unknown_name
from sed_core.base.plugins import Plugin, is_path
from sed_core.base.settings import flatten, plain


@lru_cache(maxsize=256)
def _adapter(kind: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind)


def _prepared(kind: Any, data: object, where: str, path: tuple[str, ...]) -> object:
    """What pydantic cannot do by itself: inline keys, and choosing among kinds of which one is the user's."""
    if not isinstance(data, dict):
        return data
    if typing.get_origin(kind) is dict:
        return {key: _prepared(typing.get_args(kind)[1], each, where, (*path, key)) for key, each in data.items()}
    members: list[Any] = [each for each in typing.get_args(kind) or [kind] if dataclasses.is_dataclass(each)]
    if len(members) > 1:
        by_kind = {each.kind: each for each in members if not issubclass(each, Plugin)}
        if is_path(name := data.get("kind")):
            return parse(next(each for each in members if issubclass(each, Plugin)), data, where, path)
        if not isinstance(name, str) or name not in by_kind:
            problem = unknown_name("kind", str(name), by_kind) if name else f"choose from: {', '.join(by_kind)}."
            raise InputError(f"{where}: {'.'.join(path)}.kind: {problem} Name your own as module:Name.")
        return parse(by_kind[name], data, where, path)
    if not members:
        return data
    specs = {spec.name: spec for spec in dataclasses.fields(members[0])}
    inline = next((specs.pop(name) for name, spec in list(specs.items()) if spec.metadata.get("inline")), None)
    own = {key: each for key, each in data.items() if inline and key not in specs and members[0].is_inline(each, data)}
    prepared = {
        key: _prepared(specs[key].type, each, where, (*path, key)) if key in specs else each
        for key, each in data.items()
        # Stored settings have null for some switches at their defaults.
        if key not in own and not (each is None and key in specs and specs[key].type is bool)
    }
    return prepared | ({inline.name: _prepared(inline.type, own, where, path)} if inline and own else {})


def parse[T](kind: type[T], data: object, where: str, within: tuple[str, ...] = ()) -> T:
    """Raise InputError with `where`, the dotted name of the first bad field, and what is wrong with it."""
    prepared = _prepared(kind, data, where, within)
    try:
        settings = typing.cast(T, _adapter(typing.cast(type, kind)).validate_python(prepared))
    except pydantic.ValidationError as error:
        # A misspelt key also leaves a field missing, and the spelling is the cause.
        problems = sorted(error.errors(), key=lambda each: each["type"] != "unexpected_keyword_argument")
        problem = problems[0]
        path, names = _locate(kind, problem["loc"])
        if problem["type"] == "unexpected_keyword_argument":
            *path, _ = path
            text = str(unknown_name("setting", str(problem["loc"][-1]), names))
        elif problem["type"] == "value_error":
            text = str(problem["ctx"]["error"])
        elif problem["type"] == "missing":
            text = "this setting is required"
        else:
            options = (each["msg"] for each in problems if _locate(kind, each["loc"])[0] == path)
            wanted = ", or ".join(options).replace("Input should", "should").replace("or should be", "or")
            text = f"{wanted}, not {problem['input']!r}"
        path = [*within, *path]
        raise InputError(f"{where}: {'.'.join(path)}: {text}" if path else f"{where}: {text}") from None
    # pydantic reads YAML's yes and no as 1 and 0 where a number is due.
    parsed = flatten(plain(settings))
    for key, value in flatten(data).items() if isinstance(data, dict) else ():
        if isinstance(value, bool) and not isinstance(parsed.get(key, value), bool):
            raise InputError(f"{where}: {'.'.join([*within, key])}: should be a number, not {str(value).lower()}")
    return settings


def _locate(kind: Any, location: tuple[int | str, ...]) -> tuple[list[str], list[str]]:
    """The keys along pydantic's location, without its names for union members; and the last key's siblings."""
    path: list[str] = []
    names: list[str] = []
    for part in location:
        members = [each for each in typing.get_args(kind) if dataclasses.is_dataclass(each)]
        if typing.get_origin(kind) is dict:
            path.append(str(part))
            kind = typing.get_args(kind)[1]
        elif dataclasses.is_dataclass(kind := members[0] if len(members) == 1 else kind):
            specs = {spec.name: spec for spec in dataclasses.fields(kind)}
            names = [name for name, spec in specs.items() if not spec.metadata.get("inline")]
            path += [str(part)] if part in names or part not in specs else []
            kind = specs[str(part)].type if part in specs else None
    return path, names
