"""Running the compiled pipeline, and reading what it left."""

import json
import os
import subprocess
import sys

import yaml

from support.shared import ROOT


def run_pipeline(folder, arguments, succeeds=True, env=None, docker=None, pipeline=ROOT / "pipelines/ablation.yaml"):
    """Returns the log, and the folder of the report's artifacts. As on stock KFP, no task that fails is repeated."""
    (folder / "local_outputs").mkdir(parents=True)  # or Docker would make it, for root alone
    spec, platform = yaml.safe_load_all(pipeline.read_text())
    for dag in (each["dag"] for each in (spec["root"], *spec["components"].values()) if "dag" in each):
        for task in dag["tasks"].values():
            task.pop("retryPolicy", None)
    (pipeline := folder / "pipeline.yaml").write_text(yaml.safe_dump_all([spec, platform]))
    command = [sys.executable, "-P", ROOT / "tests/support/run_pipeline.py", pipeline, json.dumps(arguments)]
    path = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": os.environ | path | (env or {})}
    result = subprocess.run(command + ([json.dumps(docker)] if docker else []), cwd=folder, text=True, **options)
    (folder / "log").write_text(result.stdout)
    assert succeeds in (None, result.returncode == 0), result.stdout[-6000:]
    return result.stdout, next(folder.glob("local_outputs/*/report"))
