"""A component's settings are its annotated keyword arguments, or the fields of a dataclass taken as `config`."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Collection
from typing import Any

import pydantic

from sed_core.base.parsing import parse
from sed_core.base.plugins import Plugin
from sed_core.base.settings import Settings


def _is_setting(parameter: inspect.Parameter) -> bool:
    """One that YAML cannot give, such as `activation=nn.ReLU`, keeps its default."""
    try:
        json.dumps(None if parameter.default is parameter.empty else parameter.default)
        pydantic.TypeAdapter(_type_of(parameter))
    except (TypeError, pydantic.PydanticUserError):
        return False
    return parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)


def _type_of(parameter: inspect.Parameter) -> Any:
    if parameter.annotation is parameter.empty:
        return type(parameter.default) if isinstance(parameter.default, bool | float | str) else Any
    return parameter.annotation | None if parameter.default is None else parameter.annotation


def _parsed(component: Callable[..., Any], plugin: Plugin, offered: Collection[str], where: str) -> tuple[Any, bool]:
    """The settings as a dataclass, and whether that is the component's own."""
    parameters = list(inspect.signature(component, eval_str=True).parameters.values())
    if not inspect.isclass(component):  # a function's input comes first
        parameters = [each for each in parameters[1:] if each.name != "labels"]
    own = next((each.annotation for each in parameters if each.name == "config"), None)
    if is_own := dataclasses.is_dataclass(own):
        return parse(own, dict(plugin.settings), where), is_own  # type: ignore[arg-type]
    specs = [
        (each.name, _type_of(each), dataclasses.field() if each.default is each.empty else _default(each.default))
        for each in parameters
        if each.name not in offered and _is_setting(each)
    ]
    namespace = {"__pydantic_config__": Settings.__pydantic_config__}
    return parse(
        dataclasses.make_dataclass("Settings", specs, namespace=namespace, kw_only=True), dict(plugin.settings), where
    ), False


def _default(value: object) -> Any:
    return dataclasses.field(default_factory=lambda: value)


def checked_settings(
    component: Callable[..., Any], plugin: Plugin, offered: Collection[str], where: str
) -> dict[str, Any]:
    """Every setting as a JSON value, with the defaults filled in. Raises InputError for a wrong one."""
    settings, _ = _parsed(component, plugin, offered, where)
    values = pydantic.TypeAdapter(type(settings)).dump_python(settings, mode="json")
    taken = {spec.name for spec in dataclasses.fields(plugin)} - {"settings"}
    return {name: value for name, value in values.items() if name not in taken}


def arguments_of(component: Callable[..., Any], plugin: Plugin, offered: Collection[str]) -> dict[str, Any]:
    settings, is_own = _parsed(component, plugin, offered, plugin.kind)
    return {"config": settings} if is_own else dict(vars(settings))
