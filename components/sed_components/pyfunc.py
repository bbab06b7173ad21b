"""What `mlflow.pyfunc.load_model` calls. Stored models name this module, so it stays here."""

import os
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from sed_core.base.errors import InputError
from sed_core.detection import Detector
from sed_core.labels.detections import TSV_COLUMNS


class _Model:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector

    def predict(self, model_input: Any) -> pd.DataFrame:
        """From one path, several, or a table with the column `filename`, to the table that `sedlab detect` writes."""
        is_table = isinstance(model_input, pd.DataFrame | dict) and "filename" in model_input
        paths = np.asarray(model_input["filename"] if is_table else model_input, object).ravel()
        if not all(isinstance(path, str | PathLike) for path in paths):
            raise InputError("give the paths of audio files: one, a list, or a table with the column filename.")
        rows = [(str(path), *found) for path in paths for found in self._detector.detect(path)]
        return pd.DataFrame(rows, columns=TSV_COLUMNS)


def _load_pyfunc(folder: str) -> _Model:
    """MLflow's `model_config` may come from the model's own files, so only the environment can grant trust."""
    try:
        return _Model(Detector.load(folder, trust_code=os.environ.get("SEDLAB_TRUST_CODE") == "1"))
    except InputError as error:
        raise InputError(str(error).replace("trust_code=True in Python", "SEDLAB_TRUST_CODE=1 for MLflow")) from None
