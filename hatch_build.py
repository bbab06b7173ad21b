"""Stamps a built package with its commit, which every output then records."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STAMP = "components/sed_components/commit.txt"


class CommitStamp(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install asks git itself, and a wheel built from an sdist has the sdist's stamp.
        if version == "editable" or Path(self.root, STAMP).exists():
            return
        commit = os.environ.get("SEDLAB_COMMIT") or "unknown"
        if Path(self.root, ".git").exists():
            describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            commit = subprocess.run(describe, cwd=self.root, capture_output=True, text=True).stdout.strip() or commit
        self._folder = tempfile.TemporaryDirectory()
        stamp = Path(self._folder.name, "commit.txt")
        stamp.write_text(commit)
        build_data["force_include"][str(stamp)] = STAMP
