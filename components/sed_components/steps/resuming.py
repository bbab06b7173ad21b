"""Keeping a training's checkpoints: on a timer, and when it is told to stop."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from sed_components.job import Context
from sed_core.base.errors import JobError
from sed_core.inference.device import device_name
from sed_core.training.checkpoint import load_checkpoint, snapshot
from sed_core.training.loop import History
from sed_core.training.trainer import Trainer

# After this long the process ends even without its checkpoint, as when the store is away.
_SECONDS_TO_STOP = 120


class Resumable:
    def __init__(self, trainer: Trainer, context: Context) -> None:
        self._trainer, self._context = trainer, context
        self._saved_at, self._must_stop = time.monotonic(), False
        # What decides the last bits of the weights.
        self._here = {
            "device": device_name(trainer.device),
            "precision": trainer.precision,
            "kernels": trainer.kernels,
            "threads": torch.get_num_threads(),
            "torch": str(torch.__version__),
        }
        self._earlier: list[dict[str, Any]] = []
        self._upload: threading.Thread | None = None

    @property
    def provenance(self) -> dict[str, Any]:
        """`resumed` has each earlier attempt that counts: where it ran, and up to which step."""
        return self._here | ({"resumed": self._earlier} if self._earlier else {})

    def history(self) -> History:
        """From the newest intact checkpoint, which it loads into the trainer; or that of a new training."""
        with self._context.checkpoints.newest(self._context.note) as path:
            if path is None:
                return History()
            history, notes = load_checkpoint(path, self._trainer)
        self._earlier = notes["attempts"]
        before = self._earlier[-1]
        changes = [
            f"{name} was {before[name]} and is {now}"
            for name, now in self._here.items()
            if before.get(name, now) != now
        ]
        differently = f"; {', '.join(changes)}, so the weights may differ from an unbroken run's" if changes else ""
        self._context.note(f"resuming after step {history.step}{differently}")
        return history

    @contextmanager
    def deferring_signals(self) -> Iterator[None]:
        """In the middle of a step the state is not whole, so SIGTERM and Ctrl-C wait for `between_steps`."""

        def stop_soon(*_: object) -> None:
            self._must_stop = True
            signal.alarm(_SECONDS_TO_STOP)

        numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
        previous = {n: signal.signal(n, stop_soon) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
        try:
            yield
        finally:
            self._await_upload()
            if self._must_stop:
                signal.alarm(0)
            for number, handler in previous.items():
                signal.signal(number, handler)

    def between_steps(self, history: History) -> None:
        stops, is_uploading = self._must_stop, bool(self._upload and self._upload.is_alive())
        is_due = time.monotonic() - self._saved_at >= self._trainer.recipe.train.checkpoint_seconds
        if not stops and (is_uploading or not is_due):
            return
        # Resuming from NaN could only fail again, and would push out the last sound checkpoint.
        if all(each.isfinite().all() for each in (history.sums, *self._trainer.student.parameters())):
            notes = {"attempts": [*self._earlier, self._here | {"until_step": history.step}]}
            write = snapshot(self._trainer, history, notes)
            self._await_upload()
            self._upload = threading.Thread(target=self._save, args=(write, history.step, stops), name="checkpoint")
            self._upload.start()
        self._saved_at = time.monotonic()
        if stops:
            raise KeyboardInterrupt

    def _await_upload(self) -> None:
        if self._upload:
            self._upload.join()

    def _save(self, write: Callable[[Path], None], step: int, stops: bool) -> None:
        try:
            with self._context.checkpoints.adding(step) as path:
                write(path)
        except (JobError, OSError) as error:  # the store may be back before the training ends
            self._context.note(f"the checkpoint of step {step} was not saved: {error}")
        else:
            if stops:
                self._context.note(f"saved after step {step}; run it again to resume")
