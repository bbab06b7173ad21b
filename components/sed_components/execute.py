"""The one way in which a job runs, wherever it was started."""

import errno
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sed_components.job import Context, Input, Job
from sed_components.provenance import software
from sed_components.stores.base import DamagedOutputError, Outcome, Output, Store
from sed_components.stores.checkpoints import Checkpoints
from sed_components.tracking.tracker import INTERRUPTED, Tracker
from sed_core.base.errors import InputError, JobError


def execute(job: Job, store: Store, tracker: Tracker) -> Output:
    """Take the job's output from the store, or fetch its inputs, run it and commit. Either way, log it."""
    output = stored_output(job, store)
    cached = output is not None
    if output is None:
        tracker.started(job)
        try:
            output = _run(job, store, tracker)
        except BaseException as error:
            tracker.failed(job, INTERRUPTED if isinstance(error, KeyboardInterrupt) else _reason(error))
            raise
    tracker.finished(job, output, cached)
    return output


def _reason(error: BaseException) -> str:
    is_explained = isinstance(error, InputError | JobError | OSError)
    return str(error) if is_explained and str(error) else f"{type(error).__name__}: {error}"


def stored_output(job: Job, store: Store) -> Output | None:
    try:
        return store.find(job.step.name, job.key)
    except DamagedOutputError:
        if not job.step.is_rebuilt:
            raise
        store.discard(job.step.name, job.key)
        return None


def _fetched(given: Input, reader: Job, store: Store, tracker: Tracker) -> Path:
    try:
        return store.fetch(given.output, given.names)
    except DamagedOutputError:
        if not ((maker := given.made_by) and maker.step.is_rebuilt):
            raise
    tracker.note(reader, f"the output of {maker.title} is damaged, so it is made again")
    with _staged(maker, reader, store, tracker) as (folder, _):
        if store.mend(given.output, folder):
            return store.fetch(given.output, given.names)
    # Another CPU or library rounds differently, and what reads the new bytes has another key.
    store.discard(maker.step.name, maker.key)
    raise JobError(f"the output of {maker.title} was damaged, and comes out differently here. Run again.")


@contextmanager
def _staged(job: Job, told_as: Job, store: Store, tracker: Tracker) -> Iterator[tuple[Path, Outcome]]:
    inputs = {name: _fetched(given, told_as, store, tracker) for name, given in job.inputs.items()}
    with store.stage(job.step.name) as folder:
        telling = partial(tracker.progress, told_as), partial(tracker.note, told_as)
        checkpoints = Checkpoints(store, job.step.name, job.key)
        yield folder, job.step.run(job.config, Context(inputs, folder, store.scratch, *telling, checkpoints))


def _run(job: Job, store: Store, tracker: Tracker) -> Output:
    began = time.monotonic()
    try:
        with _staged(job, job, store, tracker) as (folder, outcome):
            provenance = {
                **software(),
                "step_version": job.step.identity,
                "device": "CPU",
                "made": datetime.now(UTC).isoformat(timespec="seconds"),
                "seconds": round(time.monotonic() - began, 2),
                **outcome.provenance,
            }
            output = store.commit(job.step.name, job.key, folder, replace(outcome, provenance=provenance))
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        advice = "Nothing is damaged. Free some space, as `sedlab gc` may, and run again."
        raise JobError(f"the disk of {store.scratch.parent} is full. {advice}") from error
    Checkpoints(store, job.step.name, job.key).clear()
    return output
