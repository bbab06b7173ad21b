"""`sedlab plan`"""

import json
import os
from dataclasses import replace

from sed_components.stores import open_store
from sed_components.stores.base import Store
from sed_core.data.names import is_audio
from sed_core.report.markup import as_text
from sed_core.report.tables import Grid
from sed_core.settings import plain
from sed_pipelines.estimates import disk_bytes, downloads
from sed_pipelines.planner import Request, plan_study
from sed_pipelines.study import Cell, Study
from sed_pipelines.workflow import Workflow, pin_data


def _survey(study: Study, store: Store) -> tuple[dict[Cell, str], set[str]]:
    """Each cell's state, and the data sets that the store has."""
    given = {name: source for name, source in study.datasets.items() if source.is_given}
    states = {cell: "to train" if cell.dataset in given else "needs --data" for cell in study.cells}
    if not (given and store.exists()):
        return states, set()
    known = replace(study, datasets=given, grid={name: study.grid[name] for name in given})
    workflow = Workflow(pin_data(known, store), store)
    for cell in known.cells:
        if workflow.has(workflow.train, cell):
            states[cell] = "cached" if workflow.has(workflow.evaluate, cell) else "trained, to score"
    return states, {name for name in given if store.find("download", workflow.download(name).key)}


def _clips_in(folder: str | None) -> int:
    """0 for a corpus on S3 or not given, which the estimate then leaves out."""
    return sum(is_audio(name) for *_, names in os.walk(folder, followlinks=True) for name in names) if folder else 0


def plan(request: Request, store_uri: str, as_json: bool) -> None:
    study = plan_study(request)
    (states, stored), trainings = _survey(study, open_store(store_uri)), study.trainings()
    wanted = {name: downloads(source) for name, source in study.datasets.items() if name not in stored}
    to_download = [f"{name}: {what}" for name, items in wanted.items() for what, _ in items]
    disk = disk_bytes(study, {name: _clips_in(source.path) for name, source in study.datasets.items()})
    cached = sum(states[cells[0]] in ("cached", "trained, to score") for cells in trainings)
    owner = {cell: cells[0].arm for cells in trainings for cell in cells}
    if as_json:
        cells = [vars(cell) | {"state": states[cell], "training_of": owner[cell]} for cell in study.cells]
        counts = {"trainings": len(trainings), "cached": cached, "to_train": len(trainings) - cached}
        needs = {"downloads": to_download, "disk_bytes": disk}
        print(json.dumps({"study": study.name, **counts, **needs, "cells": cells, "arms": plain(study.arms)}, indent=2))
        return
    rows = []
    for cell in study.cells:
        shared = "" if owner[cell] == cell.arm else f" (same training as {owner[cell]})"
        rows.append([cell.dataset, cell.arm, str(cell.seed), states[cell] + shared])
    sizes = ", ".join(f"{name} {size / 1e9:.1f} GB" for name, size in disk.items())
    totals = [f"To download, {what}" for what in to_download]
    totals += [
        f"Trainings: {len(trainings)}, of which {cached} cached.",
        f"Disk for the whole study, roughly: {sizes}.",
    ]
    print(as_text(Grid(f"Study {study.name}", ["Data", "Arm", "Seed", "State"], rows, 4, totals)), end="")
