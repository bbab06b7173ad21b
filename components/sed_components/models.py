"""Finding a model by its folder, its address in a store on S3, or its MLflow URI."""

import os
import tempfile
from pathlib import Path

from sed_components import DEFAULT_STORE
from sed_components.redaction import is_s3
from sed_components.stores import open_store
from sed_components.tracking.mlflow_backend import Backend
from sed_core.base.errors import InputError
from sed_core.detection import Detector
from sed_core.inference.model_folder import CODE, DESCRIPTION, WEIGHTS

_MLFLOW_SCHEMES = ("runs:/", "models:/", "mlflow-artifacts:/")


def load_detector(model: str | os.PathLike[str], store: str = DEFAULT_STORE, *, trust_code: bool = False) -> Detector:
    """Load a model with its post-processing, ready to detect.

    Args:
        model: A folder or an s3:// address from the column `model` of `runs.csv`, or `runs:/…` or `models:/…`.
        store: Whose MLflow database has such a URI, unless MLFLOW_TRACKING_URI names a server.
        trust_code: Allow a model with a user's network or front end to run that code.

    Returns:
        A `Detector`. `detect(audio)` gives events, `scores(audio)` frame probabilities, and `network` is plain torch.

    Raises:
        InputError: The model is missing or damaged, or needs `trust_code`.

    Example:
        >>> detector = sedlab.load(found.runs.model[0])
        >>> detector.detect("night.wav")[0].label
    """
    if not (model := os.fspath(model)).startswith(_MLFLOW_SCHEMES) and not is_s3(model):
        return Detector.load(os.path.expanduser(model), trust_code=trust_code)
    with tempfile.TemporaryDirectory() as copy:
        folder = _from_s3(model, Path(copy)) if model.startswith("s3:") else _from_mlflow(model, store, Path(copy))
        try:
            return Detector.load(folder, trust_code=trust_code)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), model)) from None


def _from_s3(model: str, copy: Path) -> Path:
    from sed_components.s3 import S3Folder

    (folder := S3Folder.at(model)).check()
    code = [name for name in folder.etags(f"{CODE}/") if ".." not in name.split("/")]
    folder.download({name: copy / name for name in (WEIGHTS, DESCRIPTION, *code)})
    return copy


def _from_mlflow(model: str, store: str, copy: Path) -> Path:
    backend = Backend.of(open_store(store))
    if backend.folder and not backend.folder.exists():
        raise InputError(f"the store {store} has no MLflow runs. Give --store, or set MLFLOW_TRACKING_URI.")
    return backend.connect().download(model, copy)
