"""Finding a model by its folder, its address in a store on S3, or its MLflow URI."""

import os
import tempfile
from pathlib import Path

from sed_components import DEFAULT_STORE
from sed_components.redaction import is_s3
from sed_components.stores import open_store
from sed_components.tracking.mlflow_backend import Backend
from sed_core.detection import Detector
from sed_core.errors import InputError
from sed_core.model_folder import DESCRIPTION, WEIGHTS

_MLFLOW_SCHEMES = ("runs:/", "models:/", "mlflow-artifacts:/")


def load_detector(model: str | os.PathLike[str], store: str = DEFAULT_STORE) -> Detector:
    """An MLflow URI is looked up at MLFLOW_TRACKING_URI, or else in the store's own database."""
    if not (model := os.fspath(model)).startswith(_MLFLOW_SCHEMES) and not is_s3(model):
        return Detector.load(os.path.expanduser(model))
    with tempfile.TemporaryDirectory() as copy:
        folder = _from_s3(model, Path(copy)) if model.startswith("s3:") else _from_mlflow(model, store, Path(copy))
        try:
            return Detector.load(folder)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), model)) from None


def _from_s3(model: str, copy: Path) -> Path:
    from sed_components.s3 import S3Folder

    (folder := S3Folder.at(model)).check()
    folder.download({name: copy / name for name in (WEIGHTS, DESCRIPTION)})
    return copy


def _from_mlflow(model: str, store: str, copy: Path) -> Path:
    backend = Backend.of(open_store(store))
    if backend.folder and not backend.folder.exists():
        raise InputError(f"the store {store} has no MLflow runs. Give --store, or set MLFLOW_TRACKING_URI.")
    return backend.connect().download(model, copy)
