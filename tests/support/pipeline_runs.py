"""Running the compiled pipeline, and reading what it left."""

import json
import os
import subprocess
import sys

from support.shared import ROOT


def run_pipeline(folder, arguments, succeeds=True, env=None, docker=None, pipeline=ROOT / "pipelines/ablation.yaml"):
    """Returns the log, and the folder of the report's artifacts."""
    (folder / "local_outputs").mkdir(parents=True)  # or Docker would make it, for root alone
    command = [sys.executable, "-P", ROOT / "tests/support/run_pipeline.py", pipeline, json.dumps(arguments)]
    path = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": os.environ | path | (env or {})}
    result = subprocess.run(command + ([json.dumps(docker)] if docker else []), cwd=folder, text=True, **options)
    (folder / "log").write_text(result.stdout)
    assert (result.returncode == 0) == succeeds, result.stdout[-6000:]
    return result.stdout, next(folder.glob("local_outputs/*/report"))
