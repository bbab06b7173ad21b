"""The last part of every run: the report, copied to where the user wants it."""

import shutil
from pathlib import Path

from sed_components.execute import execute
from sed_components.steps.report import TEXT
from sed_components.steps.train import MODEL
from sed_components.stores.base import Store
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import Tracker
from sed_core import formats
from sed_core.errors import InputError
from sed_core.report.markup import write_csv
from sed_core.settings import plain
from sed_pipelines.report_job import report_job
from sed_pipelines.study import Study
from sed_pipelines.workflow import Workflow

DEFAULT_OUT, STUDY_RECORD = Path("sedlab-out"), "study.json"
_WRITTEN = ".sedlab-files"


def write_study(path: Path, study: Study, store: Store) -> None:
    """Every setting, the data's digests and the store: all that it takes to find the study's jobs again."""
    formats.write_json(path, "plan", {"study": plain(study), "store": store.uri})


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
    prepare_out(out)
    # Tables of an earlier run would pass for this one's.
    for name in (out / _WRITTEN).read_text(encoding="utf-8").splitlines():
        (out / Path(name).name).unlink(missing_ok=True)
    names = [name for name in output.files if name != TEXT]
    (out / _WRITTEN).write_text("\n".join(names), encoding="utf-8")
    for name in names:
        shutil.copyfile(folder / name, out / name)
    write_study(out / STUDY_RECORD, workflow.study, store)
    missing = set(workflow.missing())
    cells = [cell for cell in workflow.study.cells if cell not in missing]
    rows = list(map(workflow.row, cells))
    run_ids = (mlflow and mlflow.ask(lambda runs: list(map(runs.run_id, rows)))) or [""] * len(cells)
    models = (f"{store.locate(workflow.output(workflow.postprocess(cell)))}/{MODEL}" for cell in cells)
    records = ((c.dataset, c.arm, c.seed, *rest) for c, *rest in zip(cells, models, run_ids, strict=True))
    write_csv(out / "runs.csv", [("dataset", "arm", "seed", "model", "mlflow_run_id"), *records])
    return (folder / TEXT).read_text(encoding="utf-8")
