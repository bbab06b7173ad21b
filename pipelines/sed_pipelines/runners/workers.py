"""Running jobs in processes of their own, so that a crash costs one job and its memory is given back.

They are not multiprocessing's, which would run the caller's script again and cannot start from a notebook.
"""

import json
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from queue import Empty, SimpleQueue

from sed_components.execute import execute
from sed_components.job import Job
from sed_components.steps.train import TRAIN
from sed_components.stores import open_store
from sed_components.stores.base import Store
from sed_components.tracking.tracker import INTERRUPTED, Relay, Tracker
from sed_core.base import plugins
from sed_core.base.errors import InputError, JobError

# Ctrl-C reaches every process of the terminal; the parent answers it, and then ends this one.
# What torch imports is never garbage, and searching it for some would take a second.
_START = f"""
import gc, json, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = json.loads(sys.argv[2])
gc.disable()
import torch
from {__name__} import serve
gc.freeze()
gc.enable()
serve(int(sys.argv[1]))
"""


def serve(descriptor: int) -> None:
    """Do the parent's jobs until one fails, or the parent hangs up."""
    # A training's checkpoints are saved, and reported on, by a thread.
    parent, sending = Connection(descriptor), threading.Lock()

    def send(method: str, arguments: tuple[object, ...]) -> None:
        try:
            with sending:
                parent.send((method, arguments[1:]))
        except OSError:  # the parent was killed
            if method in ("started", "progress"):
                signal.raise_signal(signal.SIGTERM)

    while True:
        try:
            job, store_uri, code = parent.recv()
        except (EOFError, OSError):
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            for each in code:
                plugins.provide(each)
            execute(job, open_store(store_uri), Relay(send))
        except (InputError, JobError, KeyboardInterrupt):
            return  # the parent has heard why, or is gone
        except Exception:
            traceback.print_exc()
            return
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)  # nothing is left to save


class _Worker:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-c", _START, str(theirs.fileno()), json.dumps(list(map(str, sys.path)))]
            # What a user's code prints is no result, so it goes to standard error.
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=2, pass_fds=[theirs.fileno()])

    def close(self) -> int:
        self.connection.close()
        return self.process.wait()


class Workers:
    """A process stays for the predictions that follow its training, since starting one takes seconds."""

    def __init__(self, store: Store, tracker: Tracker) -> None:
        self._store, self._tracker, self._stopped = store, tracker, False
        self._all, self._idle = list[_Worker](), SimpleQueue[_Worker]()

    def _worker_for(self, job: Job) -> _Worker:
        with suppress(Empty):
            idle = self._idle.get_nowait()
            if job.step.name != TRAIN.name and idle.process.poll() is None:
                return idle
            # A training gets a process of its own, so that no earlier job bears on its weights or its memory.
            idle.close()
        self._all.append(worker := _Worker())
        if self._stopped:
            worker.process.terminate()
        return worker

    def execute(self, job: Job) -> None:
        """As `execute`, with the tracker told from this process. Any failure is a JobError."""
        if self._stopped:
            raise JobError(INTERRUPTED)
        worker, method, arguments = self._worker_for(job), "", ("",)
        with suppress(OSError):  # its end shows below
            worker.connection.send(
                (job, self._store.uri, list(map(plugins.provided, plugins.own_code_digests(job.config))))
            )
        while method not in ("finished", "failed"):
            try:
                method, arguments = worker.connection.recv()
            except (EOFError, OSError):
                hint = ", as it does when memory runs out" if (code := worker.close()) == -signal.SIGKILL else ""
                method, arguments = (
                    "failed",
                    (INTERRUPTED if self._stopped else f"its process ended with code {code}{hint}",),
                )
            getattr(self._tracker, method)(job, *arguments)
        if method == "failed":
            worker.close()
            raise JobError(arguments[0])
        self._idle.put(worker)

    def stop(self) -> None:
        self._stopped = True
        for worker in self._all:
            worker.process.terminate()

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()
