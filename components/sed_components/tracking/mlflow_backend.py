"""Where MLflow keeps its runs: on a server, or in a SQLite file in the store."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from filelock import FileLock

from sed_components.redaction import without_credentials
from sed_components.stores.base import Store
from sed_core.base.files import replacing

if TYPE_CHECKING:
    from sed_components.tracking.mlflow_runs import MlflowRuns

# Unless the user says otherwise: no telemetry, no links on standard output, and seconds of retries, not minutes.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "30",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
    "GIT_PYTHON_REFRESH": "quiet",
}
_DATABASE, _PROBE_SECONDS = "mlflow.db", 5


def _sqlite(path: Path) -> str:
    return f"sqlite:///{quote(str(path))}"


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
        return cls(_sqlite(folder / _DATABASE), folder)

    @property
    def address(self) -> str:
        """Where a browser finds the server, or nothing if `sedlab ui` must start one."""
        public = os.environ.get("SEDLAB_MLFLOW_URL") or self.uri
        return without_credentials(public).rstrip("/") if self.uri.startswith(("http://", "https://")) else ""

    def lock(self) -> AbstractContextManager[object]:
        """SQLite takes one writer at a time, and gives up on the others after seconds."""
        return FileLock(self.folder / "lock") if self.folder else nullcontext()

    def is_silent(self) -> bool:
        """Whether a server lets a request go unanswered. Any answer or refusal shows that it need not be waited for."""
        if not self.address:
            return False
        import httpx

        try:
            # Nothing secret is sent, and the answer is not read.
            httpx.get(f"{without_credentials(self.uri).rstrip('/')}/health", timeout=_PROBE_SECONDS, verify=False)
        except httpx.HTTPError as error:
            return isinstance(error, httpx.TimeoutException)
        return False

    def connect(self, store: Store | None = None) -> "MlflowRuns":
        os.environ.update(ENVIRONMENT | dict(os.environ))
        from sed_components.tracking.mlflow_runs import MlflowRuns

        artifacts = (self.folder / "artifacts").as_uri() if self.folder else None
        if self.folder and not (self.folder / _DATABASE).exists():
            # Killed among its migrations, MLflow would leave a database that it cannot open again.
            with replacing(self.folder / _DATABASE) as draft:
                MlflowRuns(_sqlite(draft), artifacts).greet()
        return MlflowRuns(self.uri, artifacts, store)
