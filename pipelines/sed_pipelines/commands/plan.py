"""`sedlab plan`"""

import json

from sed_core.base.settings import plain
from sed_core.report.markup import as_text
from sed_core.report.tables import Grid
from sed_pipelines.api.plan import Plan


def show(plan: Plan, as_json: bool) -> None:
    if as_json:
        names = ("trainings", "cached", "to_train", "downloads", "disk_bytes")
        content = {"study": plan.study.name} | {name: getattr(plan, name) for name in names}
        print(json.dumps(content | {"cells": plan.rows, "arms": plain(plan.study.arms)}, indent=2))
        return
    rows = []
    for cell in plan.rows:
        shared = "" if cell["training_of"] == cell["arm"] else f" (same training as {cell['training_of']})"
        rows.append([cell["dataset"], cell["arm"], str(cell["seed"]), cell["state"] + shared])
    sizes = ", ".join(f"{name} {size / 1e9:.1f} GB" for name, size in plan.disk_bytes.items())
    totals = [f"To download, {what}" for what in plan.downloads]
    totals += [
        f"Trainings: {plan.trainings}, of which {plan.cached} cached.",
        f"Disk for the whole study, roughly: {sizes}.",
    ]
    print(as_text(Grid(f"Study {plan.study.name}", ["Data", "Arm", "Seed", "State"], rows, 4, totals)), end="")
