"""MLflow behind a thread of its own, so that a slow or absent server never holds up a job."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from sed_components.redaction import without_credentials
from sed_components.stores.base import Store
from sed_components.tracking.tracker import Relay

if TYPE_CHECKING:
    from sed_components.tracking.mlflow_runs import MlflowRuns

T = TypeVar("T")

# Unless the user says otherwise: no telemetry, no links on standard output, and seconds of retries, not minutes.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
    "GIT_PYTHON_REFRESH": "quiet",
}


@dataclass(frozen=True)
class Backend:
    """The server that MLFLOW_TRACKING_URI names, or else a SQLite file in `folder`."""

    uri: str
    folder: Path | None = None

    @classmethod
    def of(cls, store: Store) -> "Backend":
        if uri := os.environ.get("MLFLOW_TRACKING_URI"):
            return cls(uri)
        folder = store.scratch.parent / "mlflow"
        return cls(f"sqlite:///{quote(str(folder / 'mlflow.db'))}", folder)

    @property
    def address(self) -> str:
        """Where a browser finds the server, or nothing if `sedlab ui` must start one."""
        public = os.environ.get("SEDLAB_MLFLOW_URL") or self.uri
        return without_credentials(public).rstrip("/") if self.uri.startswith(("http://", "https://")) else ""

    def connect(self, store: Store | None = None) -> "MlflowRuns":
        os.environ.update(ENVIRONMENT | dict(os.environ))
        from sed_components.tracking.mlflow_runs import MlflowRuns

        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
        return MlflowRuns(self.uri, (self.folder / "artifacts").as_uri() if self.folder else None, store)


class MlflowTracker(Relay):
    """After a failure it warns and stops. The store has everything, and a later run logs what is missing."""

    def __init__(self, store: Store, warn: Callable[[str], None]) -> None:
        super().__init__(lambda method, arguments: self._submit(lambda runs: getattr(runs, method)(*arguments)))
        self.backend, self._warn, self._broken = Backend.of(store), warn, False
        self._thread = ThreadPoolExecutor(1, "mlflow")
        self._runs = self._thread.submit(self.backend.connect, store)

    def ask(self, question: Callable[["MlflowRuns"], T]) -> T | None:
        """Waits for all that was logged before. None if MLflow has failed."""
        answer: T | None = self._submit(question).result()
        return answer

    def close(self) -> None:
        self._thread.shutdown()

    def _submit(self, call: Callable[["MlflowRuns"], Any]) -> Future[Any]:
        def guarded() -> Any:
            try:
                return None if self._broken else call(self._runs.result())
            except Exception as error:
                self._broken = True
                reason = str(error).partition("\n")[0][:300]
                advice = "The results are safe in the store; run the study again to log them."
                self._warn(without_credentials(f"Warning: MLflow at {self.backend.uri} failed: {reason}. {advice}"))
                return None

        return self._thread.submit(guarded)
