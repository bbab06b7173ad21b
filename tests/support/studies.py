"""A corpus and a study small enough to run in seconds."""

import csv
import os
import resource
import subprocess
import sys
from functools import partial

from sed_core.synthesis.config import MixConfig
from sed_core.synthesis.generated_sounds import generated_banks
from sed_core.synthesis.mixer import mix_corpus

TINY_STUDY = """
seeds: 1
defaults:
  features: {mels: 16}
  model: {channels: [4, 4], pools: [[2, 4], [1, 4]]}
  train: {steps: 6}
arms:
  crnn: {extends: demo/crnn, model: {gru_width: 4}}
  wide-filter: {extends: crnn, postprocess: {median: 9}}
  esa-net: {extends: demo/esa-net, model: {width: 8}, train: {selection: {every: 3}}}
"""


def write_corpus(root, **sizes):
    config = MixConfig(**{"strong": 8, "weak": 10, "unlabelled": 4, "validation": 12, "test": 14, "seconds": 3} | sizes)
    mix_corpus(generated_banks(config), config, root)
    return root


def sedlab(*arguments, cwd, code=0, env=None, given="", gigabytes=None):
    """`given` is its standard input, and `gigabytes` caps the memory that it may allocate."""
    command = [sys.executable, "-m", "sed_pipelines", *map(str, arguments)]
    cap = gigabytes and partial(resource.setrlimit, resource.RLIMIT_DATA, (int(gigabytes * 2**30),) * 2)
    options = {"cwd": cwd, "env": os.environ | (env or {}), "input": given, "preexec_fn": cap, "timeout": 1800}
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == code, result.stdout + result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result


def trained_in(result):
    """The labels of the trainings that a run really made."""
    lines = (line.partition(": ") for line in result.stderr.splitlines() if line.startswith("train "))
    return sorted(job.removeprefix("train ") for job, _, state in lines if state.startswith("done"))


def records(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
