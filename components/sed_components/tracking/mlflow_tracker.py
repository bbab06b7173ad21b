"""MLflow behind a thread of its own, so that a slow or absent server never holds up a job."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from sed_components.redaction import without_credentials
from sed_components.stores.base import Store
from sed_components.tracking.mlflow_backend import Backend
from sed_components.tracking.tracker import Relay
from sed_core.base.errors import InputError

if TYPE_CHECKING:
    from sed_components.tracking.mlflow_runs import MlflowRuns

Call = Callable[["MlflowRuns"], Any]
# An event waits out a failure. A point of a curve need not, since the curves come whole with the finished training.
Kind = Literal["event", "point", "question"]

# After a call has taken this long, the server is asked whether it is there at all.
_SECONDS_BEFORE_PROBING = 1
_TRIES = 2
_SECONDS_BETWEEN_TRIES, _SECONDS_FOR_GREETING = 10, 6


def _in_background[T](work: Callable[[], T]) -> Future[T]:
    """In a thread that does not keep the process from ending, as an executor's would."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="mlflow", daemon=True).start()
    return future


def _reason(error: BaseException) -> str:
    return without_credentials(str(error).partition("\n")[0][:400])


class MlflowTracker(Relay):
    """While MLflow fails, what jobs report waits here. If it never comes back, a later run logs it from the store."""

    def __init__(self, store: Store, warn: Callable[[str], None]) -> None:
        super().__init__(self._tell)
        self.backend, self._store, self._warn = Backend.of(store), store, warn
        self._queue: queue.SimpleQueue[tuple[Call, Future[Any], Kind]] = queue.SimpleQueue()
        self._runs: MlflowRuns | None = None
        self._waiting: list[Call] = []
        self._next_try, self._is_silent = 0.0, False
        self._has_warned = self._has_dropped = self._is_refused = self._is_awaited = False
        _in_background(self._serve)
        self._first = self._submit(lambda runs: runs.greet(), "question")

    def require_access(self) -> None:
        """Refused credentials are a mistake that no later run mends. A server that is away is not."""
        self._is_awaited = True
        while self.backend.address and not self._runs and not wait([self._first], 0.05).done:
            pass  # on a busy machine, importing mlflow alone may outlast the greeting
        is_late = self.backend.address and not wait([self._first], _SECONDS_FOR_GREETING).done
        self._is_awaited = False
        if is_late:
            self._warn_once("it does not answer")
        if self._is_refused:
            names = "MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN"
            raise InputError(
                f"MLflow at {without_credentials(self.backend.uri)} refused the credentials. Check {names}."
            )

    def ask[T](self, question: Callable[["MlflowRuns"], T]) -> T | None:
        """Waits for all that was logged before. None if MLflow fails."""
        answer: T | None = self._submit(question, "question").result()
        return answer

    def close(self) -> None:
        self.ask(lambda _: None)

    def _tell(self, method: str, arguments: tuple[Any, ...]) -> None:
        self._submit(lambda runs: getattr(runs, method)(*arguments), "point" if method == "progress" else "event")

    def _submit(self, call: Call, kind: Kind) -> Future[Any]:
        self._queue.put((call, future := Future[Any](), kind))
        return future

    def _serve(self) -> None:
        while True:
            (call, future, kind), answer = self._queue.get(), None
            self._waiting += [call] if kind == "event" else []
            # A question may be the last chance to log what waits, and only a silent server makes a try costly.
            if time.monotonic() > self._next_try or (kind == "question" and not self._is_silent):
                try:
                    self._catch_up()
                    answer, self._next_try = None if kind == "event" else self._make(call), 0
                except Exception as error:
                    self._note_failure(error, is_first=future is getattr(self, "_first", future))
            future.set_result(answer)

    def _connected(self) -> "MlflowRuns":
        self._runs = self._runs or self._watched(partial(self.backend.connect, self._store))
        return self._runs

    def _make(self, call: Call) -> Any:
        return self._watched(partial(call, self._connected()))

    def _catch_up(self) -> None:
        """A call that keeps failing while the server answers is dropped, or it would block all after it."""
        failures = 0
        while self._waiting:
            runs = self._connected()
            try:
                self._make(self._waiting[0])
            except TimeoutError:
                raise
            except Exception as error:
                if not runs.is_lasting(error):
                    self._runs, failures = None, failures + 1
                    self._make(lambda runs: runs.greet())
                    if failures < _TRIES:
                        continue
                if not self._has_dropped:
                    self._warn(f"Warning: not everything could be logged to MLflow: {_reason(error)}")
                self._has_dropped = True
            failures = 0
            del self._waiting[0]

    def _watched[T](self, work: Callable[[], T]) -> T:
        """A long upload may take its time, but a server that answers nothing is given up within seconds."""

        def locked() -> T:
            with self.backend.lock():
                return work()

        future = _in_background(locked)
        while not wait([future], _SECONDS_BEFORE_PROBING).done:
            if self.backend.is_silent() and not future.done():
                raise TimeoutError("it does not answer")
        return future.result()

    def _note_failure(self, error: Exception, is_first: bool) -> None:
        # What it knew of the runs may be out of date by the time the server is back.
        self._runs, self._next_try = None, time.monotonic() + _SECONDS_BETWEEN_TRIES
        self._is_silent = isinstance(error, TimeoutError)
        self._is_refused = is_first and isinstance(error, PermissionError) and bool(self.backend.address)
        if not (self._is_refused and self._is_awaited):
            self._warn_once(_reason(error))

    def _warn_once(self, reason: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            advice = "The work goes on. What cannot be logged by its end, running the study again logs."
            self._warn(f"Warning: MLflow at {without_credentials(self.backend.uri)} failed: {reason}. {advice}")
