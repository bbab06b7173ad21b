"""Reproducible sound event detection experiments. docs/python.md is the manual of these names.

>>> import sedlab
>>> found = sedlab.run("quick", data="kitchen", only=["crnn"], seeds=1)
>>> sedlab.load(found.runs.model[0]).detect("night.wav")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sed_components.models import load_detector as load
    from sed_core.base.errors import InputError, JobError
    from sed_core.scoring import score
    from sed_pipelines.api.check import check
    from sed_pipelines.api.compare import compare
    from sed_pipelines.api.mix import mix
    from sed_pipelines.api.plan import plan
    from sed_pipelines.api.run import run

__all__ = ["InputError", "JobError", "check", "compare", "load", "mix", "plan", "run", "score"]

# Each is imported at its first use, so that scoring does not wait for torch.
_HOMES = {
    "InputError": "sed_core.base.errors:InputError",
    "JobError": "sed_core.base.errors:JobError",
    "check": "sed_pipelines.api.check:check",
    "compare": "sed_pipelines.api.compare:compare",
    "load": "sed_components.models:load_detector",
    "mix": "sed_pipelines.api.mix:mix",
    "plan": "sed_pipelines.api.plan:plan",
    "run": "sed_pipelines.api.run:run",
    "score": "sed_core.scoring:score",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("sedlab")
    if name not in _HOMES:
        raise AttributeError(f"module 'sedlab' has no attribute {name!r}")
    module, _, attribute = _HOMES[name].partition(":")
    return getattr(import_module(module), attribute)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
