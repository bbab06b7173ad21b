"""The GPU tests and the training benchmark: `python -m benchmarks.gpu`.

It runs from a checkout on a host that has only torch, Triton, numpy, safetensors and pytest.
"""

import subprocess
import sys
from pathlib import Path

import torch

from benchmarks import training

if __name__ == "__main__":
    if not torch.cuda.is_available():
        sys.exit("There is no CUDA device.")
    tests = [sys.executable, "-m", "pytest", "-q", "--disable-warnings", "--show-capture=no", "tests/gpu"]
    subprocess.run(tests, cwd=Path(__file__).parents[1], check=True)
    training.main([])
