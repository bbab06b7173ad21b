"""Finding the recording that a table's cell, or a label file's name, stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from sed_core.base.errors import InputError, some_of
from sed_core.base.text import NUMBER
from sed_core.corpus.names import clip_id, labelled_name
from sed_core.labels.columns import role_of


def folders_of(path: str) -> list[str]:
    return unicodedata.normalize("NFC", path).replace("\\", "/").split("/")[:-1]


def shared_depth(folders: Iterable[list[str]]) -> int:
    """How many leading names all the lists have in common."""
    return len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))


class Recordings:
    """A folder's audio files, by relative path."""

    def __init__(self, paths: Iterable[str], label_suffix: str | None = None) -> None:
        self._label_suffix = label_suffix
        self.paths, self._by_name = sorted(paths), defaultdict[str, list[str]](list)
        for path in self.paths:
            self._by_name[clip_id(path).casefold()].append(path)
        self._folders = {folder for path in self.paths for folder in folders_of(path)}

    def named(self, name: str, table: str) -> str | None:
        """For a cell of the file `table`. Of several files of that name, the one whose folders fit best."""
        given, found = folders_of(name), self._by_name.get(clip_id(name).casefold(), [])
        # Recorders at two sites write the same names, and one site's file may be missing.
        needed = self._folders.intersection(given or folders_of(table))
        found = [path for path in found if needed.issubset(folders_of(path))]
        if len(found) < 2:
            return next(iter(found), None)
        hints = {*folders_of(table), *re.split(r"[\W_]+", table.rpartition("/")[2])}

        def fit(path: str) -> tuple[int, ...]:
            own = folders_of(path)
            same_end = shared_depth([own[::-1], given[::-1]])
            beside = own == [*folders_of(table), *given] and bool(own)
            spelt = path.endswith(name.replace("\\", "/").rpartition("/")[2])
            return same_end, beside, len(hints.intersection(own)), clip_id(path) == clip_id(name), spelt

        best_fit = max(map(fit, found))
        best = [path for path in found if fit(path) == best_fit]
        if len(best) > 1:
            raise InputError(f"{name} could be any of {some_of(best)}. Give its folder and suffix, or rename one.")
        return best[0]

    def beside(self, label_file: str) -> str | None:
        """The recording that a label file is named after, in its own folder or in another."""
        *_, name = label_file.split("/")
        stems = (name.rpartition(".")[0], labelled_name(name, self._label_suffix))
        return next(filter(None, (self.named(stem, label_file) for stem in stems)), None)

    def are_listed_in(self, text: str) -> bool:
        """Whether about half of the lines name a recording, or half of the recordings are named."""
        lines = [re.split(r"[\t;,\"<>]", line) for line in text.splitlines() if line.strip()]
        # A number names a recording only under a heading for file names.
        named = {i for cells in lines[:10] for i, cell in enumerate(cells) if role_of(cell) == "filename"}
        names = [
            [cell for i, cell in enumerate(map(str.strip, cells)) if i in named or not NUMBER.fullmatch(cell)]
            for cells in lines
        ]
        listing = sum(any(clip_id(name).casefold() in self._by_name for name in own) for own in names)
        return listing > 0 and listing >= min(len(lines) // 2, len(self.paths) // 2)
