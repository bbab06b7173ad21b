"""The base of every configuration: frozen, range-checked, and hashable by content."""

import hashlib
import json
import operator
from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from typing import Any, ClassVar

from sed_core.base.errors import InputError

_BOUNDS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le, "below": operator.lt}


def setting[T](default: T, *, in_key: bool = True, **bounds: float) -> T:
    """A field with bounds (`at_least`, `above`, `at_most`, `below`), which hold for each number in it.

    `in_key=False` marks a field that says where or how fast a job runs, not what it computes.
    """
    return field(default=default, metadata={"bounds": bounds, "in_key": in_key})


def inline() -> Any:
    """A field for the keys that are the user's own. In YAML they stand beside the other fields; see `is_inline`."""
    return field(default_factory=dict, metadata={"inline": True})


class _HashableDict(dict[str, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(fingerprint(self))


def require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


@dataclass(frozen=True, kw_only=True)
class Settings:
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}

    def __post_init__(self) -> None:
        for spec in fields(self):
            if spec.metadata.get("inline"):
                object.__setattr__(self, spec.name, _HashableDict(getattr(self, spec.name)))
            for name, limit in spec.metadata.get("bounds", {}).items():
                for number in _numbers(getattr(self, spec.name)):
                    message = f"{spec.name} must be {name.replace('_', ' ')} {limit}, not {number}"
                    require(_BOUNDS[name](number, limit), message)
        self.check()

    def check(self) -> None:
        """Raise InputError where fields contradict each other."""

    @classmethod
    def is_inline(cls, value: object, siblings: Mapping[str, Any]) -> bool:
        """Whether the value of a key that names no field belongs in the `inline` field. Otherwise it is a mistake."""
        return False


def _numbers(value: object) -> list[float]:
    if isinstance(value, tuple):
        return [number for item in value for number in _numbers(item)]
    return [value] if isinstance(value, int | float) else []


def plain(value: Any, *, results_only: bool = False) -> Any:
    """Settings as JSON values. `results_only` leaves out those that say where or how fast a job runs."""
    if is_dataclass(value):
        specs = [spec for spec in fields(value) if spec.metadata.get("in_key", True) or not results_only]
        value = _by_name(value, specs)
    if isinstance(value, dict):
        return {name: plain(item, results_only=results_only) for name, item in value.items()}
    return [plain(item, results_only=results_only) for item in value] if isinstance(value, tuple | list) else value


def _by_name(settings: Any, specs: list[Field[Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for spec in specs:
        value = getattr(settings, spec.name)
        values |= value if spec.metadata.get("inline") else {spec.name: value}
    return values


def _is_default(settings: Any, spec: Field[Any]) -> bool:
    default = spec.default if spec.default_factory is MISSING else spec.default_factory()
    # Each kind has defaults of its own, so two kinds must not look alike.
    return spec.name != "kind" and getattr(settings, spec.name) == default


def key_form(value: Any) -> Any:
    """The canonical form that keys are made of: 1.0 is 1, and a mapping's None is absent.

    A setting at its default is left out, so a new one keeps every stored result. Changing a default therefore takes
    a new version of the step that reads it.
    """
    if is_dataclass(value):
        specs = [spec for spec in fields(value) if spec.metadata.get("in_key", True) and not _is_default(value, spec)]
        return {name: key_form(item) for name, item in _by_name(value, specs).items()}
    if isinstance(value, dict):
        return {name: key_form(item) for name, item in value.items() if item is not None}
    if isinstance(value, tuple | list):
        return list(map(key_form, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def fingerprint(value: Any) -> str:
    """128 bits of the SHA-256 of the canonical form."""
    return hashlib.sha256(json.dumps(key_form(value), sort_keys=True).encode()).hexdigest()[:32]


def flatten(tree: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested mappings as one level of dotted keys."""
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else {f"{prefix}{name}": value}
    return flat


def nest(flat: dict[str, Any]) -> dict[str, Any]:
    """The inverse of `flatten`."""
    tree: dict[str, Any] = {}
    for key, value in flat.items():
        *parents, last = key.split(".")
        branch = tree
        for parent in parents:
            require(isinstance(branch := branch.setdefault(parent, {}), dict), f"{key}: {parent} already has a value")
        branch[last] = value
    return tree
