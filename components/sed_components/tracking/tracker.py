"""What `execute` says about a job."""

from collections.abc import Callable
from typing import Any

from sed_components.job import Job
from sed_components.stores.base import Output

# The reason that `failed` gives after Ctrl-C or SIGTERM.
INTERRUPTED = "interrupted"


class Tracker:
    """Hears of each job, and by default does nothing."""

    def started(self, job: Job) -> None: ...

    def progress(self, job: Job, done: int, total: int, values: dict[str, float]) -> None: ...

    def note(self, job: Job, text: str) -> None: ...

    def finished(self, job: Job, output: Output, cached: bool) -> None: ...

    def failed(self, job: Job, reason: str) -> None: ...


class Relay(Tracker):
    """Passes each call on as (method name, arguments): to several trackers, a thread or another process."""

    def __init__(self, send: Callable[[str, tuple[Any, ...]], object]) -> None:
        self._send = send

    @classmethod
    def to(cls, *trackers: Tracker) -> "Relay":
        return cls(lambda method, arguments: [getattr(tracker, method)(*arguments) for tracker in trackers])

    def started(self, job: Job) -> None:
        self._send("started", (job,))

    def progress(self, job: Job, done: int, total: int, values: dict[str, float]) -> None:
        self._send("progress", (job, done, total, values))

    def note(self, job: Job, text: str) -> None:
        self._send("note", (job, text))

    def finished(self, job: Job, output: Output, cached: bool) -> None:
        self._send("finished", (job, output, cached))

    def failed(self, job: Job, reason: str) -> None:
        self._send("failed", (job, reason))
