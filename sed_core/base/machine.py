"""What this process may use of its machine."""

import atexit
import gc
import os
import shutil
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """Cores that this process may run on. A pod sees all of its node's, so its quota counts too."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota, period = _CPU_QUOTA.read_text().split() if _CPU_QUOTA.exists() else ("max", "")
    return cores if quota == "max" else max(1, min(cores, int(quota) // int(period)))


def scoring_threads() -> int:
    """More would only wait for Python's lock."""
    return min(usable_cores(), 4)


@cache
def has_triton() -> bool:
    """Triton builds its launchers with a C compiler, so it needs one too."""
    return bool(find_spec("triton") and shutil.which(os.environ.get("CC", "gcc")))


@cache
def has_numba() -> bool:
    """A bare GPU host may lack it."""
    return bool(find_spec("numba"))


def collect_garbage_rarely() -> None:
    """For a process that is ours. Searching for cycles slows the large libraries' imports by a third, and the exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
