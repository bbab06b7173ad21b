"""Versioned files. Equal content gives equal bytes, since bytes are what the store hashes."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from sed_core.base.errors import InputError

VERSIONS = {
    "checkpoint": 1,
    "choices": 1,
    "corpus": 2,
    "curves": 1,
    "detector": 1,
    "fingerprint": 1,
    "listing": 1,
    "manifest": 1,
    "model": 2,
    "plan": 2,
    "results": 1,
    "scores": 2,
    "shard": 1,
    "written": 1,
}


class DamagedError(InputError):
    pass


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def encode(kind: str, content: Mapping[str, Any]) -> str:
    return json.dumps({"format": f"sedlab-{kind}", "format_version": VERSIONS[kind], **content}, allow_nan=False)


def decode(kind: str, text: str | bytes, origin: object) -> dict[str, Any]:
    try:
        content = json.loads(text)
        name, version = content.pop("format"), int(content.pop("format_version"))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedError(f"{origin} is damaged, or is no sedlab {kind} file") from error
    if name != f"sedlab-{kind}":
        raise InputError(f"{origin} is a {name} file, not a sedlab-{kind} file")
    if version > VERSIONS[kind]:
        raise InputError(f"{origin} has {kind} format {version}, newer than {VERSIONS[kind]}. Upgrade sedlab.")
    return dict(content)


def write_json(path: Path, kind: str, content: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(encode(kind, content))


def read_json(path: Path, kind: str) -> dict[str, Any]:
    return decode(kind, path.read_bytes(), path)


def write_arrays(path: Path, kind: str, arrays: Mapping[str, NDArray[Any]], header: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # safetensors scrambles arrays that are not C-ordered, and writes several metadata keys in any order.
    ordered = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    path.write_bytes(save(ordered, metadata={"sedlab": encode(kind, header)}))


def read_header(path: Path, kind: str) -> dict[str, Any]:
    try:
        with safe_open(path, framework="numpy") as file:
            return decode(kind, (file.metadata() or {}).get("sedlab", ""), path)
    except SafetensorError as error:
        raise DamagedError(f"{path} is damaged, or is no sedlab {kind} file") from error


def read_arrays(path: Path, kind: str) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    header = read_header(path, kind)
    with safe_open(path, framework="numpy") as file:
        return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118 - not a dict
