"""A run's plan, which pods find in the store under the run's id. They share nothing else."""

from typing import Any

from sed_components.stores.base import Outcome, Store
from sed_core.base import formats, plugins
from sed_core.base.errors import JobError
from sed_core.base.parsing import parse
from sed_core.base.settings import fingerprint
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.results.out_folder import STUDY_RECORD
from sed_pipelines.results.publishing import write_study
from sed_pipelines.study.settings import Study

_STEP, _CODE = "plan", "code"


def save_plan(store: Store, run_id: str, study: Study) -> None:
    with store.stage(_STEP) as folder:
        write_study(folder / STUDY_RECORD, study.pinned(store.scratch), store, [])
        for digest in plugins.own_code_digests(study):
            plugins.write_code(folder / _CODE / digest, plugins.provided(digest))
        store.commit(_STEP, fingerprint(run_id), folder, Outcome())


def load_plan(store: Store, run_id: str) -> StudyGraph:
    if (output := store.find(_STEP, fingerprint(run_id))) is None:
        raise JobError(f"{store.uri} has no plan for this run. See the plan step; a folder must be on a shared volume.")
    record = formats.read_json((folder := store.fetch(output, output.files)) / STUDY_RECORD, "plan")
    for code in folder.glob(f"{_CODE}/*"):
        plugins.provide(plugins.read_code(code))
    return StudyGraph(parse(Study, record["study"], "the plan"), store)


def settled(store: Store, name: list[str], batches: list[list[int]]) -> Any:
    """A stage's batches as they were first drawn up, so that all its pods agree however much is done meanwhile."""
    if (output := store.find(_STEP, key := fingerprint(name))) is None:
        with store.stage(_STEP) as folder:
            output = store.commit(_STEP, key, folder, Outcome({"batches": batches}))
    return output.outcome.facts["batches"]
