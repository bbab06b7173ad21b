"""A model as users get it: the weights, the post-processing that was tuned for them, and MLflow's description."""

import platform
import shutil
from pathlib import Path

from sed_core.base import formats
from sed_core.base.errors import InputError
from sed_core.base.settings import fingerprint, plain
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.postprocessing.postprocessor import Postprocessor

WEIGHTS, DESCRIPTION, CODE = "model.safetensors", "model.json", "code"
_MLFLOW_MODEL = """\
flavors:
  python_function:
    loader_module: sed_components.pyfunc
    python_version: {python}
"""


def write_model(folder: Path, trained: Path, postprocessor: Postprocessor) -> None:
    """`trained` is the folder of a `TrainedModel`."""
    shutil.copytree(trained, folder, copy_function=shutil.copyfile)
    content = {"postprocess": plain(postprocessor.config), **plain(postprocessor.choices)}
    content["weights_sha256"] = formats.sha256_of(folder / WEIGHTS)
    formats.write_json(folder / DESCRIPTION, "detector", content | {"digest": fingerprint(content)})
    (folder / "MLmodel").write_text(_MLFLOW_MODEL.format(python=platform.python_version()))


def read_postprocessor(folder: Path) -> Postprocessor:
    """It also checks both files against their hashes."""
    from sed_core.base.parsing import parse

    for name in (WEIGHTS, DESCRIPTION):
        if not (folder / name).is_file():
            raise InputError(f"{folder} is no model: it has no {name}. Take one from the column `model` of runs.csv.")
    content = formats.read_json(folder / DESCRIPTION, "detector")
    is_whole = content.pop("digest", None) == fingerprint(content)
    if not is_whole or content.pop("weights_sha256") != formats.sha256_of(folder / WEIGHTS):
        raise InputError(f"{folder / (WEIGHTS if is_whole else DESCRIPTION)} is truncated or altered. Copy it again.")
    config = parse(PostprocessConfig, content.pop("postprocess"), str(folder))
    return Postprocessor(config, **{name: tuple(by_class) for name, by_class in content.items()})
