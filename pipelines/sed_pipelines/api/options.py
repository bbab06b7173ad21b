"""The commands' options as Python gives them."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from sed_components import DEFAULT_STORE
from sed_pipelines.study.overrides import as_override, as_yaml
from sed_pipelines.study.planner import Request

Place = str | os.PathLike[str]
StudyOption = Place | Mapping[str, Any]
DataOption = Place | Iterable[Place] | Mapping[str, Place]
SeedsOption = int | Iterable[int] | None
Names = str | Iterable[str]
Overrides = Mapping[str, Any] | str | Iterable[str]


def listed(given: Place | Iterable[Place] | None) -> list[str]:
    return [os.fspath(given)] if isinstance(given, str | os.PathLike) else [os.fspath(each) for each in given or ()]


def store_uri(given: Place | None) -> str:
    return os.fspath(given or os.environ.get("SEDLAB_STORE") or DEFAULT_STORE)


def overrides_of(given: Overrides) -> list[str]:
    return [as_override(*item) for item in given.items()] if isinstance(given, Mapping) else listed(given)


def request_of(study: StudyOption, data: DataOption, seeds: SeedsOption, only: Names, overrides: Overrides) -> Request:
    return Request(
        as_yaml(dict(study)) if isinstance(study, Mapping) else os.fspath(study),
        [f"{name}={os.fspath(path)}" for name, path in data.items()] if isinstance(data, Mapping) else listed(data),
        tuple(seeds) if isinstance(seeds, Iterable) else int(seeds) if isinstance(seeds, Integral) else seeds,
        listed(only),
        overrides_of(overrides),
    )
