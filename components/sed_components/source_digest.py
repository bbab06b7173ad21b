"""A digest of the source that a module can run: its own, and that of every sedlab module that it imports."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

from sed_core.base.plugins import digest_of

# Ten times as quick as parsing, and the formatter keeps every import in this form. Those in functions count too.
_OURS = rb"(sed_(?:core|components)\b[\w.]*)"
_IMPORT = re.compile(rb'(?m)^ *from %s import (\([^)]*\)|.*)|"%s:\w+"' % (_OURS, _OURS))


def _file_of(module: str) -> Path | None:
    top, *rest = module.split(".")
    base = Path(str(import_module(top).__file__)).parent.joinpath(*rest)
    return next(filter(Path.is_file, (base / "__init__.py", base.with_suffix(".py"))), None)


@cache
def _source_and_imports(module: str) -> tuple[dict[str, bytes], set[str]]:
    if (file := _file_of(module)) is None:
        return {}, set()
    source, imports = {module: (text := file.read_bytes())}, set[str]()
    for parent, names, named in (map(bytes.decode, found) for found in _IMPORT.findall(text)):
        imports |= {named} if named else {parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))}
    # Such as the report's template.
    beside = (file.with_name(name.decode()) for name in re.findall(rb'__file__\)\.with_name\("(.+?)"\)', text))
    return source | {f"{module}/{path.name}": path.read_bytes() for path in beside}, imports


def sources_of(module: str) -> dict[str, bytes]:
    sources, seen, waiting = dict[str, bytes](), {module}, [module]
    while waiting:
        own, imports = _source_and_imports(waiting.pop())
        sources |= own
        waiting += imports - seen
        seen |= imports
    return sources


@cache
def source_digest(module: str) -> str:
    return digest_of(sources_of(module))
