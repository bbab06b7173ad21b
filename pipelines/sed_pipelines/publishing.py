"""The last part of every run: the report, copied to where the user wants it."""

import os
import shutil
from pathlib import Path

from sed_components.execute import execute
from sed_components.steps.report import TEXT
from sed_components.steps.train import MODEL
from sed_components.stores.base import Store, intact
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import Tracker
from sed_core import formats
from sed_core.errors import InputError
from sed_core.files import replacing
from sed_core.report.markup import write_csv
from sed_core.settings import plain
from sed_pipelines.report_job import report_job
from sed_pipelines.study import Study
from sed_pipelines.workflow import Workflow

DEFAULT_OUT, STUDY_RECORD = Path("sedlab-out"), "study.json"
_WRITTEN = ".sedlab-files"


def write_study(path: Path, study: Study, store: Store, finished: list[dict[str, object]]) -> None:
    """Every setting and the data's digests; and the finished cells' keys, which a later release would compute anew."""
    formats.write_json(path, "plan", {"study": plain(study), "store": store.uri, "finished": finished})


def prepare_out(out: Path) -> None:
    """Called before any work, so that a bad folder does not cost a day's wait."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / _WRITTEN).touch()
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}. Choose another --out.") from error


def publish(workflow: Workflow, tracker: Tracker, mlflow: MlflowTracker | None, out: Path) -> str:
    """Fill `out`, and return the report as text."""
    store, output = workflow.store, execute(report_job(workflow), workflow.store, tracker)
    folder = store.fetch(output, output.files)
    missing = set(workflow.missing())
    cells = [cell for cell in workflow.study.cells if cell not in missing]
    rows, outputs = list(map(workflow.row, cells)), [workflow.output(workflow.postprocess(cell)) for cell in cells]
    run_ids = (mlflow and mlflow.ask(lambda runs: runs.run_ids(rows))) or [""] * len(cells)
    prepare_out(out)
    names, earlier = [name for name in output.files if name != TEXT], (out / _WRITTEN).read_text(encoding="utf-8")
    # Files of an earlier run would pass for this one's, also if this one is killed among them.
    for name in map(os.path.basename, earlier.splitlines()):
        if name not in names or not intact(output, out, name):
            (out / name).unlink(missing_ok=True)
    with replacing(out / _WRITTEN) as draft:
        draft.write_text("\n".join(names), encoding="utf-8")
    models = (f"{store.locate(each)}/{MODEL}" for each in outputs)
    records = ((c.dataset, c.arm, c.seed, *rest) for c, *rest in zip(cells, models, run_ids, strict=True))
    with replacing(out / "runs.csv") as draft:
        write_csv(draft, [("dataset", "arm", "seed", "model", "mlflow_run_id"), *records])
    finished = [
        vars(cell) | {"download": workflow.corpus(cell.dataset).key, "postprocess": each.key}
        for cell, each in zip(cells, outputs, strict=True)
    ]
    with replacing(out / STUDY_RECORD) as draft:
        write_study(draft, workflow.study, store, finished)
    for name in sorted(names, key=lambda name: name == "results.csv"):
        with replacing(out / name) as draft:
            shutil.copyfile(folder / name, draft)
    return (folder / TEXT).read_text(encoding="utf-8")
