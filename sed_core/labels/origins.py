"""Which of a folder's label files are a detector's output. Scores against those only measure agreement with it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sed_core.base import written
from sed_core.base.errors import some_of
from sed_core.corpus.config import DataConfig, option
from sed_core.corpus.names import is_birdnet_output, is_label_file


@dataclass(frozen=True)
class LabelOrigins:
    """`label_files` are those to read. Those `of_detector` began as detections, and the `unedited` still are."""

    label_files: list[str]
    of_detector: set[str]
    unedited: set[str]
    notes: list[str]

    @classmethod
    def of(cls, root: Path, paths: Iterable[str], config: DataConfig) -> "LabelOrigins":
        path_of = {root / path: path for path in sorted(filter(is_label_file, paths))}
        ours = written.once_detections(path_of)
        birdnet = {path for path in path_of.values() if is_birdnet_output(path)}
        unedited_ours = {path_of[file] for file in written.unedited(ours)}
        # Nothing shows whether another program's files were edited.
        unedited = unedited_ours | (set() if config.corrected else birdnet)
        fate = "pseudo-labels, which are never scored against" if config.pseudo_labels else "no labels"
        notes = [
            f"{len(files)} files are {whose}, so they are {fate}: {some_of(sorted(files))}. {remedy}"
            for files, whose, remedy in (
                (unedited_ours, "sedlab's unedited detections", "Move a file that you have checked to another folder"),
                (
                    unedited - unedited_ours,
                    "the output of a detector, BirdNET",
                    f"If corrected: {option(corrected=True)}",
                ),
            )
            if files
        ]
        notes = [
            note + ("" if config.pseudo_labels else f". To train on them: {option(pseudo_labels=True)}")
            for note in notes
        ]
        wanted = [path for path in path_of.values() if config.pseudo_labels or path not in unedited]
        return cls(wanted, birdnet | {path_of[file] for file in ours}, unedited, notes)
