"""A component's settings are its annotated keyword arguments, and the fields of a dataclass taken as `config`."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from types import GenericAlias
from typing import Any

import pydantic

from sed_core.base.parsing import parse
from sed_core.base.plugins import Plugin
from sed_core.base.settings import Settings

_AS_JSON = pydantic.ConfigDict(ser_json_inf_nan="constants")


def _type_of(parameter: inspect.Parameter) -> Any:
    if parameter.annotation is parameter.empty:
        return type(parameter.default) if isinstance(parameter.default, bool | float | str) else Any
    return parameter.annotation | None if parameter.default is None else parameter.annotation


def _as_json(parameter: inspect.Parameter, value: object) -> Any:
    # In a list, since a dataclass by itself takes no config.
    listed: Any = GenericAlias(list, _type_of(parameter))
    adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(listed, config=_AS_JSON)
    return adapter.dump_python([value], mode="json", warnings=False)[0]


def _is_setting(parameter: inspect.Parameter) -> bool:
    """One that YAML cannot give, such as `activation=nn.ReLU`, keeps its default."""
    try:
        _as_json(parameter, None if parameter.default is parameter.empty else parameter.default)
    except (TypeError, ValueError, pydantic.PydanticUserError):
        return False
    return parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)


def _parameters(component: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = list(inspect.signature(component, eval_str=True).parameters.values())
    if dataclasses.is_dataclass(component):
        made = {spec.name: spec.default_factory for spec in dataclasses.fields(component)}
        return [each.replace(default=make()) if callable(make := made.get(each.name)) else each for each in parameters]
    # A function's input comes first.
    return parameters if inspect.isclass(component) else [each for each in parameters[1:] if each.name != "labels"]


def _config_class(component: Callable[..., Any]) -> Any:
    own = next((each.annotation for each in _parameters(component) if each.name == "config"), None)
    return own if dataclasses.is_dataclass(own) else None


def _settings_of(component: Callable[..., Any], offered: Collection[str]) -> list[inspect.Parameter]:
    parameters = _parameters(component)
    if own := _config_class(component):
        parameters = [*_parameters(own), *(each for each in parameters if each.name != "config")]
    return list({each.name: each for each in parameters if each.name not in offered and _is_setting(each)}.values())


def _parsed(settings: list[inspect.Parameter], plugin: Plugin, where: str) -> dict[str, Any]:
    specs = [
        (each.name, _type_of(each), dataclasses.field() if each.default is each.empty else _default(each.default))
        for each in settings
    ]
    namespace = {"__pydantic_config__": Settings.__pydantic_config__}
    kind = dataclasses.make_dataclass("Settings", specs, namespace=namespace, kw_only=True)
    return dict(vars(parse(kind, dict(plugin.settings), where)))


def _default(value: object) -> Any:
    return dataclasses.field(default_factory=lambda: value)


def checked_settings(
    component: Callable[..., Any], plugin: Plugin, offered: Collection[str], where: str
) -> dict[str, Any]:
    """Every setting as a JSON value, with the defaults filled in. Raises InputError for a wrong one."""
    settings, written = _settings_of(component, offered), {}
    values, taken = _parsed(settings, plugin, where), {spec.name for spec in dataclasses.fields(plugin)} - {"settings"}
    for each in (each for each in settings if each.name not in taken):
        with suppress(ValueError):  # an infinite default stays in the code
            written[each.name] = json.loads(json.dumps(_as_json(each, values[each.name]), allow_nan=False))
    return written


def arguments_of(component: Callable[..., Any], plugin: Plugin, offered: Mapping[str, Any]) -> dict[str, Any]:
    values = _parsed(_settings_of(component, offered), plugin, plugin.kind) | dict(offered)

    def taken_by(taker: Callable[..., Any]) -> dict[str, Any]:
        return {name: values[name] for name in inspect.signature(taker).parameters if name in values}

    return taken_by(component) | ({"config": own(**taken_by(own))} if (own := _config_class(component)) else {})
