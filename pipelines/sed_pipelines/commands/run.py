"""`sedlab run`"""

import shlex
from collections.abc import Callable

from sed_components import DEFAULT_STORE
from sed_pipelines.api.run import IncompleteStudyError, StudyResults
from sed_pipelines.runners.interrupts import interrupt_promptly


def run_and_show(run: Callable[[], StudyResults], store_uri: str) -> None:
    interrupt_promptly()
    try:
        _show(run(), store_uri)
    except IncompleteStudyError as error:
        _show(error.found, store_uri)
        raise


def _show(found: StudyResults, store_uri: str) -> None:
    print(f"\n{found.report}\nReport: {found.page}")
    if found.mlflow_view and found.mlflow_address:
        print(f"MLflow: {found.mlflow_address}{found.mlflow_view}")
    elif found.mlflow_view:
        option = "" if store_uri == DEFAULT_STORE else f" --store {shlex.quote(store_uri)}"
        print(f"MLflow: run `sedlab ui{option}`, then open http://127.0.0.1:5000{found.mlflow_view}")
