"""The last part of every run: the report, copied to where the user wants it."""

import shutil
from functools import partial
from pathlib import Path

from sed_components.execute import execute
from sed_components.steps.files import MODEL, TEXT
from sed_components.stores.base import Store
from sed_components.tracking.mlflow_tracker import MlflowTracker
from sed_components.tracking.tracker import Tracker
from sed_core.base import formats
from sed_core.base.settings import plain
from sed_core.report.markup import write_csv
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.graph.report_job import report_job
from sed_pipelines.results.derived_study import file_names, with_derived_arms, write_study_file
from sed_pipelines.results.out_folder import RUNS, STUDY_RECORD, OutFolder
from sed_pipelines.study.settings import Study


def write_study(path: Path, study: Study, store: Store, finished: list[dict[str, object]]) -> None:
    """Every setting and the data's digests; and the finished cells' keys, which a later release would compute anew."""
    formats.write_json(path, "plan", {"study": plain(study), "store": store.uri, "finished": finished})


def publish(graph: StudyGraph, tracker: Tracker, mlflow: MlflowTracker | None, out: OutFolder) -> str:
    """Fill `out`, and return the report as text."""
    store, output = graph.store, execute(report_job(graph), graph.store, tracker)
    folder = store.fetch(output, output.files)
    missing = set(graph.missing())
    cells = [cell for cell in graph.study.cells if cell not in missing]
    rows, outputs = list(map(graph.row, cells)), [graph.output(graph.postprocess(cell)) for cell in cells]
    run_ids = (mlflow and mlflow.ask(lambda runs: runs.run_ids(rows))) or [""] * len(cells)
    models = (f"{store.locate(each)}/{MODEL}" for each in outputs)
    records = ((c.dataset, c.arm, c.seed, *rest) for c, *rest in zip(cells, models, run_ids, strict=True))
    finished = [
        vars(cell) | {"split": graph.output(graph.split(cell.dataset)).key, "postprocess": each.key}
        for cell, each in zip(cells, outputs, strict=True)
    ]
    out.fill(
        {
            RUNS: lambda path: write_csv(path, [("dataset", "arm", "seed", "model", "mlflow_run_id"), *records]),
            STUDY_RECORD: lambda path: write_study(path, with_derived_arms(graph), store, finished),
            **{
                name: partial(write_study_file, graph=graph, dataset=dataset)
                for dataset, name in file_names(graph.study).items()
                if graph.arms.decided(dataset)
            },
            **{name: partial(shutil.copyfile, folder / name) for name in output.files if name != TEXT},
        }
    )
    return (folder / TEXT).read_text(encoding="utf-8")
