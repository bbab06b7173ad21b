"""Mappings from YAML or JSON to validated settings."""

import dataclasses
import typing
from functools import cache
from typing import Any, TypeVar

import pydantic

from sed_core.errors import InputError, unknown_name
from sed_core.settings import flatten, plain

T = TypeVar("T")


@cache
def _adapter(kind: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind)


def parse(kind: type[T], data: object, where: str) -> T:
    """Raise InputError with `where`, the dotted name of the first bad field, and what is wrong with it."""
    try:
        settings = typing.cast(T, _adapter(typing.cast(type, kind)).validate_python(data))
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
            text = wanted if "tag" in problem["type"] else f"{wanted}, not {problem['input']!r}"
        raise InputError(f"{where}: {'.'.join(path)}: {text}" if path else f"{where}: {text}") from None
    # pydantic reads YAML's yes and no as 1 and 0 where a number is due.
    parsed = flatten(plain(settings))
    for key, value in flatten(data).items() if isinstance(data, dict) else ():
        if isinstance(value, bool) and not isinstance(parsed.get(key, value), bool):
            raise InputError(f"{where}: {key}: should be a number, not {str(value).lower()}")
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
        elif len(members) > 1:
            kind = next((each for each in members if getattr(each, "kind", None) == part), None)
        elif dataclasses.is_dataclass(kind := members[0] if members else kind):
            types = {spec.name: spec.type for spec in dataclasses.fields(kind)}
            path.append(str(part))
            names, kind = list(types), types.get(str(part))
    return path, names
