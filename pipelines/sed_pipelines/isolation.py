"""Running a job in a process of its own, so that a crash costs one job and its memory is given back."""

import multiprocessing
import signal
import traceback
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from sed_components.execute import execute
from sed_components.job import Job
from sed_components.stores import open_store
from sed_components.stores.base import Store
from sed_components.tracking.tracker import INTERRUPTED, Relay, Tracker
from sed_core.errors import InputError, JobError

_SPAWN = multiprocessing.get_context("spawn")


def _work(job: Job, store_uri: str, parent: Connection) -> None:
    # Ctrl-C reaches every process of the terminal; the parent answers it, and then ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    def send(method: str, arguments: tuple[object, ...]) -> None:
        try:
            parent.send((method, arguments[1:]))
        except BrokenPipeError:  # the parent was killed
            if method in ("started", "progress"):
                signal.raise_signal(signal.SIGTERM)

    try:
        execute(job, open_store(store_uri), Relay(send))
    except (InputError, JobError, KeyboardInterrupt):
        pass  # the parent has heard why, or is gone
    except Exception:
        traceback.print_exc()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # nothing is left to save


class Workers:
    def __init__(self, store: Store, tracker: Tracker) -> None:
        self._store, self._tracker = store, tracker
        self._processes: list[BaseProcess] = []
        self._stopped = False

    def execute(self, job: Job) -> None:
        """As `execute`, with the tracker told from this process. Any failure is a JobError."""
        if self._stopped:
            raise JobError(INTERRUPTED)
        if self._store.find(job.step.name, job.key):
            execute(job, self._store, self._tracker)
            return
        receiver, sender = _SPAWN.Pipe(duplex=False)
        process = _SPAWN.Process(target=_work, args=(job, self._store.uri, sender), daemon=False)
        process.start()
        self._processes.append(process)
        if self._stopped:
            process.terminate()
        sender.close()
        method, arguments = "", ("",)
        with receiver:
            while method not in ("finished", "failed"):
                try:
                    method, arguments = receiver.recv()
                except EOFError:
                    process.join()
                    hint = ", as it does when memory runs out" if process.exitcode == -signal.SIGKILL else ""
                    reason = f"its process ended with code {process.exitcode}{hint}"
                    method, arguments = "failed", (INTERRUPTED if self._stopped else reason,)
                getattr(self._tracker, method)(job, *arguments)
        if method == "failed":
            process.join()
            raise JobError(arguments[0])

    def stop(self) -> None:
        self._stopped = True
        for process in self._processes:
            process.terminate()
