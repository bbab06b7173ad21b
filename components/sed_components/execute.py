"""The one way in which a job runs, wherever it was started."""

import errno
import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from sed_components.job import Context, Job
from sed_components.provenance import software
from sed_components.stores.base import Output, Store
from sed_components.stores.checkpoints import Checkpoints
from sed_components.tracking.tracker import INTERRUPTED, Tracker
from sed_core.errors import JobError


def execute(job: Job, store: Store, tracker: Tracker) -> Output:
    """Take the job's output from the store, or fetch its inputs, run it and commit. Either way, log it."""
    output = store.find(job.step.name, job.key)
    cached = output is not None
    if output is None:
        tracker.started(job)
        try:
            output = _run(job, store, tracker)
        except BaseException as error:
            tracker.failed(job, INTERRUPTED if isinstance(error, KeyboardInterrupt) else str(error) or repr(error))
            raise
    tracker.finished(job, output, cached)
    return output


def _run(job: Job, store: Store, tracker: Tracker) -> Output:
    began, checkpoints = time.monotonic(), Checkpoints(store, job.step.name, job.key)
    try:
        inputs = {name: store.fetch(given.output, given.names) for name, given in job.inputs.items()}
        with store.stage(job.step.name) as folder:
            telling = partial(tracker.progress, job), partial(tracker.note, job)
            outcome = job.step.run(job.config, Context(inputs, folder, store.scratch, *telling, checkpoints))
            provenance = {
                **software(),
                "step_version": job.step.version,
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
    checkpoints.clear()
    return output
