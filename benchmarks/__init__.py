"""Speed measurements. Run them as modules from the checkout: `python -m benchmarks.training`."""

import sys
from pathlib import Path

# A bare GPU host has the checkout but no installed sedlab.
sys.path += [str(Path(__file__).parents[1] / root) for root in ("components", "pipelines")]
