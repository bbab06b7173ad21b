"""Which code and libraries made an output."""

import platform
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGES = {"sedlab", "torch", "numpy", "scipy", "numba", "soundfile", "soxr", "safetensors"}


def _commit() -> str:
    here = Path(__file__).parent
    if (stamp := here / "commit.txt").exists():  # written when the wheel was built
        return stamp.read_text()
    if not (here.parent.parent / ".git").exists():
        return "unknown"
    describe = ["git", "-C", str(here), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(describe, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return "unknown"


@cache
def software() -> dict[str, str]:
    installed = [
        f"{each.name} {each.version}" for name in sorted(_PACKAGES) for each in metadata.distributions(name=name)
    ]
    return {"commit": _commit(), "packages": ", ".join([f"python {platform.python_version()}", *installed])}
