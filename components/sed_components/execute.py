"""The one way in which a job runs, wherever it was started."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from sed_components.job import Context, Job
from sed_components.provenance import software
from sed_components.stores.base import Output, Store
from sed_components.tracking.tracker import Tracker


def execute(job: Job, store: Store, tracker: Tracker) -> Output:
    """Take the job's output from the store, or fetch its inputs, run it and commit. Either way, log it."""
    output = store.find(job.step.name, job.key)
    cached = output is not None
    if output is None:
        tracker.started(job)
        try:
            output = _run(job, store, tracker)
        except BaseException as error:
            tracker.failed(job, str(error) or type(error).__name__)
            raise
    tracker.finished(job, output, cached)
    return output


def _run(job: Job, store: Store, tracker: Tracker) -> Output:
    began = time.monotonic()
    inputs = {name: store.fetch(given.output, given.names) for name, given in job.inputs.items()}
    with store.stage(job.step.name) as folder:
        outcome = job.step.run(job.config, Context(inputs, folder, store.scratch, partial(tracker.progress, job)))
        provenance = {
            **software(),
            "device": "CPU",
            "made": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - began, 2),
            **outcome.provenance,
        }
        return store.commit(job.step.name, job.key, folder, replace(outcome, provenance=provenance))
