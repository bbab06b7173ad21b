"""Starting a run through KFP's API, and following it."""

import contextlib
import io
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import kfp
import kfp_server_api
import urllib3
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

from sed_components.redaction import without_credentials
from sed_core.base.errors import InputError, JobError

_ENDED = ("SUCCEEDED", "FAILED", "CANCELED", "SKIPPED")
_LONGEST_SECONDS_BETWEEN_QUESTIONS, _PATIENCE_SECONDS = 30, 600


def _may_pass(error: BaseException) -> bool:
    is_away = isinstance(error, urllib3.exceptions.HTTPError | TimeoutError)
    return is_away or (isinstance(error, kfp_server_api.ApiException) and error.status >= 500)


class Api:
    def __init__(self, host: str, namespace: str | None, token: str | None) -> None:
        self.host, self._namespace = host.rstrip("/"), namespace
        if not host.startswith(("http://", "https://")) or without_credentials(host) != host:
            raise InputError("--host must start with http:// or https://, and hold no password.")
        with self._explained():
            # The client's own check retries a refusal for half a minute, with a traceback each time.
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            health = urllib3.request(
                "GET", f"{self.host}/apis/v2beta1/healthz", headers=headers, timeout=10, retries=False
            )
            if health.status != 200:
                raise kfp_server_api.ApiException(health.status, health.reason)
            self._client = kfp.Client(
                self.host, existing_token=token, **({"namespace": namespace} if namespace else {})
            )

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            # The client prints links and warns of old servers; the caller says what matters.
            with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                yield
        except kfp_server_api.ApiException as error:
            if error.status in (302, 401, 403):
                raise InputError(
                    f"{self.host} refused the run ({error.status}). Check the token and --namespace."
                ) from None
            answer = " ".join(str(error.body or error.reason).split())[:300]
            raise JobError(f"{self.host} answered {error.status}: {answer}") from None
        except (urllib3.exceptions.HTTPError, TimeoutError):
            raise InputError(f"there is no Kubeflow Pipelines API at {self.host}. Check --host.") from None

    def start(self, pipeline: Path, arguments: dict[str, Any], name: str) -> str:
        """Returns the run's id."""
        options = {"experiment_name": "sedlab", "namespace": self._namespace, "enable_caching": False}
        with self._explained():
            return str(
                self._client.create_run_from_pipeline_package(str(pipeline), arguments, run_name=name, **options).run_id
            )

    def follow(self, run_id: str, tell: Callable[[str], None]) -> None:
        """Tell each new state, until the run has ended."""
        patiently = Retrying(
            retry=retry_if_exception(_may_pass),
            stop=stop_after_delay(_PATIENCE_SECONDS),
            wait=wait_fixed(2),
            reraise=True,
        )
        last, pause = None, 0.0
        while last not in _ENDED:
            time.sleep(pause)
            with self._explained():
                state = patiently(self._client.get_run, run_id).state
            if state != last:
                tell(str(state))
            last, pause = state, min(pause + 1, _LONGEST_SECONDS_BETWEEN_QUESTIONS)
