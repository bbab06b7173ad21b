"""Progress on standard error: bars on a terminal, plain lines in pods and logs."""

import time
from dataclasses import dataclass
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from sed_components.job import Job
from sed_components.stores.base import Output
from sed_components.tracking.tracker import INTERRUPTED, Tracker

_SECONDS_BETWEEN_LINES = 20


@dataclass
class _Running:
    bar: TaskID
    printed: float
    # The time and count of the first report. Timing from there leaves start-up out of the estimate.
    first: tuple[float, int] | None = None


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A pre-empted pod loses its reader first, and must still save its training."""
        self.quiet = True


class ConsoleTracker(Tracker):
    def __init__(self) -> None:
        self._console = _Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[state]}")
        self._bars = Progress(*columns, console=self._console, transient=True, disable=not self._console.is_terminal)
        self._running: dict[str, _Running] = {}

    def __enter__(self) -> "ConsoleTracker":
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bars.stop()

    def say(self, text: str) -> None:
        self._console.print(text)

    def started(self, job: Job) -> None:
        self._running[job.key] = _Running(self._bars.add_task(job.title, total=None, state=""), 0)

    def progress(self, job: Job, done: int, total: int, values: dict[str, float]) -> None:
        running, now = self._running[job.key], time.monotonic()
        if running.first and done < running.first[1]:  # a download has gone on to its next part
            running.first = None
        running.first = since, done_then = running.first or (now, done)
        if done == done_then:
            return
        left = timedelta(seconds=round((now - since) / (done - done_then) * (total - done)))
        state = f"step {done}/{total}, loss {values['loss']:.4f}" if values else f"{done:,} of {total:,}"
        state += f", ETA {left}"
        self._bars.update(running.bar, completed=done, total=total, state=state)
        if not self._console.is_terminal and now - running.printed > _SECONDS_BETWEEN_LINES:
            running.printed = now
            self.say(f"{job.title}: {state}")

    def note(self, job: Job, text: str) -> None:
        self.say(f"{job.title}: {text}")

    def finished(self, job: Job, output: Output, cached: bool) -> None:
        if not cached:
            self._end(job, f"done in {output.outcome.provenance['seconds']:.1f} s")
        elif job.step.name == "train":
            self._end(job, "cached")

    def failed(self, job: Job, reason: str) -> None:
        self._end(job, reason if reason == INTERRUPTED else "FAILED")

    def _end(self, job: Job, state: str) -> None:
        if running := self._running.pop(job.key, None):
            self._bars.remove_task(running.bar)
        self.say(f"{job.title}: {state}")
