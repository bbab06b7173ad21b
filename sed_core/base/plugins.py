"""Components named by `module:Name`: networks, losses, augmentations and front ends, built in or a user's.

Settings only name a component. Its code runs when it is resolved, so reading a study or a model runs none.
"""

import atexit
import hashlib
import importlib
import inspect
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cache, partial
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from sed_core.base.errors import InputError, unknown_name
from sed_core.base.settings import Settings, fingerprint, inline, require

# Files by relative path. Each top-level name is a module or a package.
Code = Mapping[str, bytes]

_PATH = re.compile(r"[^\W\d]\w*(\.\w+)*:[^\W\d]\w*")
_FOLDER_PREFIX = "sedlab-code-"
_code: dict[str, Code] = {}
_imported_as: dict[str, str] = {}
_modules: dict[tuple[str, str], ModuleType] = {}


@dataclass(frozen=True, kw_only=True)
class Found(Settings):
    """What sedlab found out about a user's component when it planned the study."""

    # The digest of its source: the study's own files, or else those of an installed package.
    code: str
    is_installed: bool = False
    # A network's time pooling, or a front end's number of features. None if running it failed.
    size: int | None = None


@dataclass(frozen=True, kw_only=True)
class Plugin(Settings):
    kind: str
    found: Found | None = None
    # Its own settings, which in a study stand beside `kind`.
    settings: dict[str, Any] = inline()

    @classmethod
    def is_inline(cls, value: object, siblings: Mapping[str, Any]) -> bool:
        return is_path(siblings.get("kind"))

    def check(self) -> None:
        require(is_path(self.kind), f"kind is {self.kind!r}, but your own component is named as module:Name")


def is_path(kind: object) -> bool:
    return isinstance(kind, str) and bool(_PATH.fullmatch(kind))


def plugins_in(settings: object) -> Iterator[Plugin]:
    """The user's components anywhere in these settings."""
    if isinstance(settings, Plugin) and is_path(settings.kind):
        yield settings
    elif isinstance(settings, Settings | dict):
        parts = (
            settings.values() if isinstance(settings, dict) else (getattr(settings, f.name) for f in fields(settings))
        )
        yield from (plugin for part in parts for plugin in plugins_in(part))


def own_code_digests(settings: object) -> set[str]:
    return {each.found.code for each in plugins_in(settings) if each.found and not each.found.is_installed}


def digest_of(code: Code) -> str:
    return fingerprint({path: hashlib.sha256(content).hexdigest() for path, content in code.items()})


def provide(code: Code) -> str:
    """Let this process import the files. Returns the digest by which components name them."""
    _code[digest := digest_of(code)] = code
    return digest


def provided(digest: str) -> Code:
    return _code[digest]


def write_code(folder: Path, code: Code) -> None:
    for name, content in code.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def read_code(folder: Path) -> dict[str, bytes]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def top_level_names(code: Code) -> set[str]:
    return {path.partition("/")[0].removesuffix(".py") for path in code}


@cache
def _folder_of(digest: str) -> str:
    """A copy, so that what runs is what was hashed, however the user's files change meanwhile."""
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(prefix=_FOLDER_PREFIX), ignore_errors=True)
    write_code(Path(folder), _code[digest])
    return folder


def _import(module: str, digest: str) -> ModuleType:
    """One process may meet several versions of a module, as when it is edited in a notebook."""
    if (module, digest) not in _modules:
        folder, names = _folder_of(digest), top_level_names(_code[digest])
        for name, loaded in list(sys.modules.items()):
            if name.partition(".")[0] in names and not (getattr(loaded, "__file__", None) or "").startswith(folder):
                del sys.modules[name]
        sys.path[:] = [folder, *(entry for entry in sys.path if entry != folder)]
        _modules[module, digest] = importlib.import_module(module)
    return _modules[module, digest]


def installed_spec(name: str) -> ModuleSpec | None:
    """Of a top-level module, unless it is one of the copies that this process made for another study."""
    spec = find_spec(name)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return None if any(_FOLDER_PREFIX in place for place in places) else spec


def installed_digest(name: str) -> str | None:
    """Of a top-level module's or package's source."""
    spec = installed_spec(name)
    places = list(map(Path, spec.submodule_search_locations or filter(None, [spec.origin]))) if spec else []
    files = ((place, file) for place in places for file in (place, *place.rglob("*.py")) if file.is_file())
    return (
        digest_of({file.relative_to(place.parent).as_posix(): file.read_bytes() for place, file in files})
        if places
        else None
    )


def _forget(names: Collection[str]) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in names]:
        del sys.modules[name]


@contextmanager
def imports_undone() -> Iterator[None]:
    """Afterwards, a notebook's `import mine` gives its own file again, and not the copy that a study ran."""
    before, path, known = dict(sys.modules), list(sys.path), dict(_modules)
    try:
        yield
    finally:
        names = set().union(*(top_level_names(_code[digest]) for _, digest in _modules.keys() - known.keys()))
        _forget(names)
        sys.modules |= {name: module for name, module in before.items() if name.partition(".")[0] in names}
        sys.path[:] = [entry for entry in sys.path if entry in path or _FOLDER_PREFIX not in entry]
        for key in _modules.keys() - known.keys():
            del _modules[key]


def resolve(path: str, found: Found | None = None) -> Callable[..., Any]:
    """It runs the module's code."""
    name, _, attribute = path.partition(":")
    if (
        found
        and found.is_installed
        and _imported_as.setdefault(top := name.partition(".")[0], found.code) != found.code
    ):
        _imported_as[top] = found.code  # it was edited since this process imported it
        _forget({top})
    module = _import(name, found.code) if found and not found.is_installed else importlib.import_module(name)
    if not callable(component := getattr(module, attribute, None)):
        own = (key for key, value in vars(module).items() if getattr(value, "__module__", None) == name)
        raise InputError(f"{path}: {unknown_name('class or function', attribute, own)}")
    return component  # type: ignore[no-any-return]


def bind(config: Settings, built_in: str | None = None, **offered: Any) -> Callable[..., Any]:
    """A component with its settings: an instance of a class, or a function that lacks only its input.

    `built_in` is the path of one that `config` does not name itself. It also gets those `offered` that it asks for.
    """
    if built_in:
        asked = inspect.signature(component := resolve(built_in)).parameters
        arguments = {"config": config} | {name: value for name, value in offered.items() if name in asked}
    else:
        from sed_core.base.plugin_settings import arguments_of

        assert isinstance(config, Plugin)
        arguments = arguments_of(component := resolve(config.kind, config.found), config, offered)
    return component(**arguments) if inspect.isclass(component) else partial(component, **arguments)  # type: ignore[return-value]
