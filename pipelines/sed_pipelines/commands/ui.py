"""`sedlab ui`"""

import os
import socket
import sys

from sed_components.stores import open_store
from sed_components.tracking.mlflow_backend import Backend
from sed_core.base.errors import InputError

_HOST = "127.0.0.1"


def ui(store_uri: str, port: int) -> None:
    backend = Backend.of(open_store(store_uri))
    if backend.address:
        print(f"MLFLOW_TRACKING_URI names a server, which has its own UI: {backend.address}")
        return
    if backend.folder and not backend.folder.exists():
        raise InputError(f"the store {store_uri} has no runs. Run a study first, or give --store.")
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise InputError(
            f"port {port} cannot be used ({os.strerror(error.errno or 0)}). Give another --port."
        ) from error
    view = backend.connect().latest_view_path()
    print(f"MLflow is starting at http://{_HOST}:{port}{view} (Ctrl-C stops it)", flush=True)
    # The database comes from the environment, where a password in its URI stays out of the process list.
    os.environ["MLFLOW_BACKEND_STORE_URI"] = backend.uri
    options = ["--host", _HOST, "--port", str(port), "--workers", "1", "--uvicorn-opts", "--log-level warning"]
    artifacts = ["--artifacts-destination", (backend.folder / "artifacts").as_uri()] if backend.folder else []
    os.execv(sys.executable, [sys.executable, "-m", "mlflow", "server", *options, *artifacts])
