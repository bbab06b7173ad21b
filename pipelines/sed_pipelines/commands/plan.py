"""`sedlab plan`"""

import json
from dataclasses import replace

from sed_components.stores import open_store
from sed_components.stores.base import Store
from sed_core.report.markup import as_text
from sed_core.report.tables import Grid
from sed_core.settings import plain
from sed_pipelines.planner import Request, plan_study
from sed_pipelines.study import Cell, Study
from sed_pipelines.workflow import Workflow, pin_data


def _states(study: Study, store: Store) -> dict[Cell, str]:
    given = {name: source for name, source in study.datasets.items() if source.path or source.generate}
    states = {cell: "to train" if cell.dataset in given else "needs --data" for cell in study.cells}
    if given and store.exists():
        workflow = Workflow(pin_data(replace(study, datasets=given), store), store)
        for cell in workflow.study.cells:
            if workflow.has(workflow.train, cell):
                states[cell] = "cached" if workflow.has(workflow.evaluate, cell) else "trained, to score"
    return states


def plan(request: Request, store_uri: str, as_json: bool) -> None:
    study = plan_study(request)
    states, trainings = _states(study, open_store(store_uri)), study.trainings()
    cached = sum(states[cells[0]] in ("cached", "trained, to score") for cells in trainings)
    owner = {cell: cells[0].arm for cells in trainings for cell in cells}
    if as_json:
        cells = [vars(cell) | {"state": states[cell], "training_of": owner[cell]} for cell in study.cells]
        counts = {"trainings": len(trainings), "cached": cached, "to_train": len(trainings) - cached}
        print(json.dumps({"study": study.name, **counts, "cells": cells, "arms": plain(study.arms)}, indent=2))
        return
    rows = []
    for cell in study.cells:
        shared = "" if owner[cell] == cell.arm else f" (same training as {owner[cell]})"
        rows.append([cell.dataset, cell.arm, str(cell.seed), states[cell] + shared])
    total = f"Trainings: {len(trainings)}, of which {cached} cached."
    print(as_text(Grid(f"Study {study.name}", ["Data", "Arm", "Seed", "State"], rows, 4, [total])), end="")
