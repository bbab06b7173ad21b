"""Reference material that lies beside the checkout, in `../shared`."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def shared(relative):
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path
