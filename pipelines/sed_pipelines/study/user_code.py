"""The user's files that a study lists under `code`, and what each of their components needs of them."""

import ast
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from importlib.metadata import packages_distributions
from pathlib import Path, PurePosixPath

from sed_components.redaction import is_s3
from sed_core.base import plugins
from sed_core.base.errors import InputError
from sed_core.base.plugins import Code, Found

MOST_BYTES = 50_000_000
_TAKEN = sys.stdlib_module_names | {"numpy", "scipy", "torch", "sedlab", "sed_core", "sed_components", "sed_pipelines"}


def _is_source(path: str) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in path.split("/"))


def _read(location: str) -> dict[str, bytes]:
    """A file, or a package with everything in it."""
    name = PurePosixPath(location).name
    if is_s3(location):
        from sed_components.s3 import S3Folder

        folder = S3Folder.at(location.rstrip("/").rpartition("/")[0])
        sizes = {each.name: each.size for each in folder.objects(name) if f"{each.name}/".startswith(f"{name}/")}
        read = folder.read
    else:
        root, files = Path(location).parent, [Path(location), *Path(location).rglob("*")]
        sizes = {file.relative_to(root).as_posix(): file.stat().st_size for file in files if file.is_file()}

        def read(name: str) -> bytes | None:
            return (root / name).read_bytes()

    if not (sizes := {path: size for path, size in sizes.items() if _is_source(path)}):
        raise InputError(f"code: there is no file or package {location}.")
    if sum(sizes.values()) > MOST_BYTES:
        raise InputError(f"code: {location} holds over {MOST_BYTES // 10**6} MB, the limit. Keep data out of it.")
    if not (module := name.removesuffix(".py")).isidentifier() or (name in sizes and name == module):
        raise InputError(f"code: {name} cannot be imported. Name it with letters, digits and _, and end a file in .py.")
    if module in _TAKEN:
        raise InputError(f"code: {name} would hide the module {module}, which sedlab or Python needs. Rename it.")
    return {path: read(path) or b"" for path in sorted(sizes)}


def _imported_names(code: Code) -> set[str]:
    names = set[str]()
    for path in (path for path in code if path.endswith(".py")):
        with suppress(SyntaxError, ValueError):  # it shows when the file is imported
            for node in ast.walk(ast.parse(code[path])):
                if isinstance(node, ast.Import):
                    names.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    names.add(node.module or "")
    return {name.partition(".")[0] for name in names}


class UserCode:
    def __init__(self, entries: Iterable[str], base: str) -> None:
        """`base` is the folder or the s3:// address that the entries are relative to."""
        self.locations = [entry if is_s3(entry) else _joined(base, entry) for entry in entries]
        self._found: dict[str, Found] = {}

    @cached_property
    def by_name(self) -> dict[str, Code]:
        by_name: dict[str, Code] = {}
        waiting = list(self.locations)
        for location in waiting:
            (name,) = plugins.top_level_names(code := _read(location))
            if by_name.setdefault(name, code) != code:
                raise InputError(f"code: two of its entries are named {name}. Rename one.")
            # A helper that is not listed would otherwise be missing from the key, from pods and from the model.
            unlisted = (
                _imported_names(code) - _TAKEN - {PurePosixPath(each).name.removesuffix(".py") for each in waiting}
            )
            waiting += filter(None, (_beside(location, name) or _of_the_caller(name) for name in sorted(unlisted)))
        return by_name

    def found(self, kind: str) -> Found:
        """A component gets only the entry that holds it and those that it imports, so other edits cost it nothing."""
        name = kind.partition(":")[0].partition(".")[0]
        if name not in self._found:
            self._found[name] = (
                Found(code=plugins.provide(self._needed_by(name))) if name in self.by_name else _installed(name, kind)
            )
        return self._found[name]

    def _needed_by(self, name: str) -> Code:
        code, waiting = dict[str, bytes](), {name}
        while waiting:
            code |= self.by_name[waiting.pop()]
            waiting |= (_imported_names(code) & self.by_name.keys()) - plugins.top_level_names(code)
        return code


def _joined(base: str, entry: str) -> str:
    return f"{base}/{PurePosixPath(entry)}" if is_s3(base) else os.path.abspath(Path(base, entry).expanduser())


def _beside(location: str, name: str) -> str | None:
    if is_s3(location):
        return None
    module, package = Path(location).with_name(f"{name}.py"), Path(location).with_name(name)
    return str(package) if (package / "__init__.py").is_file() else str(module) if module.is_file() else None


def _of_the_caller(name: str) -> str | None:
    """A module that Python finds only in the working folder, or beside the script that called sedlab."""
    if not (spec := plugins.installed_spec(name)) or not spec.origin:
        return None
    place = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
    script = getattr(sys.modules["__main__"], "__file__", None)
    is_callers = place.parent in (Path.cwd(), script and Path(script).resolve().parent)
    return str(place) if is_callers and name not in packages_distributions() else None


def _installed(name: str, kind: str) -> Found:
    # A file of the caller's would be missing from pods and from the model's folder.
    if (_of_the_caller(name) or "").endswith(".py") or not (digest := plugins.installed_digest(name)):
        raise InputError(
            f"{kind}: there is no module {name}. List its file in the study, as in code: [{name}.py], or install it."
        )
    return Found(code=digest, is_installed=True)
