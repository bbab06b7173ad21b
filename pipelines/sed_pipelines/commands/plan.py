"""`sedlab plan`"""

import json

from sed_core.base.settings import plain
from sed_core.report.markup import as_text
from sed_core.report.tables import Grid
from sed_pipelines.api.plan import Plan


def show(plan: Plan, as_json: bool) -> None:
    if as_json:
        names = (
            "trainings",
            "cached",
            "to_train",
            "downloads",
            "youtube_hours",
            "tables_without_youtube",
            "disk_bytes",
            "pods",
        )
        content = {"study": plan.study.name} | {name: getattr(plan, name) for name in names}
        print(json.dumps(content | {"cells": plan.rows, "arms": plain(plan.study.arms)}, indent=2))
        return
    rows = []
    for cell in plan.rows:
        shared = "" if cell["training_of"] == cell["arm"] else f" (same training as {cell['training_of']})"
        rows.append([cell["dataset"], cell["arm"], str(cell["seed"]), cell["state"] + shared])
    sizes = ", ".join(f"{name} {size / 1e9:.1f} GB" for name, size in plan.disk_bytes.items())
    totals = [f"To download, {what}" for what in plan.downloads]
    if plan.youtube_hours:
        hours = ", ".join(f"{name} {hours} hours" for name, hours in plan.youtube_hours.items())
        free = [name for name in plan.study.datasets if name not in plan.youtube_hours]
        totals.append(f"At the pace that YouTube allows a guest: {hours}.")
        totals.append(f"Tables that need no YouTube: {', '.join(plan.tables_without_youtube) or 'none'}.")
        totals += [f"The rows of {name} need none either: --only {name}" for name in free]
    totals += [
        f"On Kubeflow: at most {plan.pods} pods, with its drivers.",
        f"Trainings: {plan.trainings}, of which {plan.cached} cached.",
        f"Disk for the whole study, roughly: {sizes}.",
    ]
    print(as_text(Grid(f"Study {plan.study.name}", ["Data", "Arm", "Seed", "State"], rows, 4, totals)), end="")
