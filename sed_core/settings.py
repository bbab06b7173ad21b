"""The base of every configuration: frozen, range-checked, and hashable by content."""

import hashlib
import json
import operator
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, TypeVar

from sed_core.errors import InputError

T = TypeVar("T")

_BOUNDS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le, "below": operator.lt}


def setting(default: T, *, in_key: bool = True, **bounds: float) -> T:
    """A field with bounds (`at_least`, `above`, `at_most`, `below`), which hold for each number in it.

    `in_key=False` marks a field that says where or how fast a job runs, not what it computes.
    """
    return field(default=default, metadata={"bounds": bounds, "in_key": in_key})


def require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


@dataclass(frozen=True, kw_only=True)
class Settings:
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}

    def __post_init__(self) -> None:
        for spec in fields(self):
            for name, limit in spec.metadata.get("bounds", {}).items():
                for number in _numbers(getattr(self, spec.name)):
                    message = f"{spec.name} must be {name.replace('_', ' ')} {limit}, not {number}"
                    require(_BOUNDS[name](number, limit), message)
        self.check()

    def check(self) -> None:
        """Raise InputError where fields contradict each other."""


def _numbers(value: object) -> list[float]:
    if isinstance(value, tuple):
        return [number for item in value for number in _numbers(item)]
    return [value] if isinstance(value, int | float) else []


def plain(value: Any, *, for_key: bool = False) -> Any:
    """Settings as JSON values.

    The form for a key is canonical: 1.0 is 1, and a field that is None is left out, so that a new
    optional setting keeps every stored result.
    """
    if isinstance(value, Settings):
        kept = [spec.name for spec in fields(value) if spec.metadata.get("in_key", True) or not for_key]
        value = {name: getattr(value, name) for name in kept}
    if isinstance(value, dict):
        return {k: plain(v, for_key=for_key) for k, v in value.items() if v is not None or not for_key}
    if isinstance(value, tuple | list):
        return [plain(item, for_key=for_key) for item in value]
    return int(value) if for_key and isinstance(value, float) and value.is_integer() else value


def fingerprint(value: Any) -> str:
    """128 bits of the SHA-256 of the canonical form."""
    return hashlib.sha256(json.dumps(plain(value, for_key=True), sort_keys=True).encode()).hexdigest()[:32]


def flatten(tree: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested mappings as one level of dotted keys."""
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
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
