"""What `mlflow.pyfunc.load_model` calls. Stored models name this module, so it stays here."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from sed_core.data.detections import TSV_COLUMNS
from sed_core.detection import Detector
from sed_core.errors import InputError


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
    return _Model(Detector.load(folder))
