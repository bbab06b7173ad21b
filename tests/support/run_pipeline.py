"""Run a compiled pipeline through kfp.local: run_pipeline.py YAML ARGUMENTS_AS_JSON [DOCKER_OPTIONS_AS_JSON]

kfp.local keeps global state, so this is a program of its own.
"""

import json
import sys

from kfp import components, local

if len(sys.argv) > 3:
    local.init(runner=local.DockerRunner(**json.loads(sys.argv[3])))
else:
    local.init(runner=local.SubprocessRunner(use_venv=False))
components.load_component_from_file(sys.argv[1])(**json.loads(sys.argv[2]))
