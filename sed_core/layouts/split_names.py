"""Splits that are given by name: in a column, or by folders and tables such as test/ or train.csv."""

import re
from collections.abc import Collection, Mapping

from sed_core.base.errors import InputError
from sed_core.corpus.config import DataConfig, option
from sed_core.layouts.recordings import folders_of

_WORDS = {"train": "train training", "validation": "validation validate valid val"}
_WORDS["test"] = "test testing eval evaluation holdout"
_SPLIT_OF = {word: split for split, words in _WORDS.items() for word in words.split()}
_ABOUT = "(?:set|split|data|audio|clips|files|recordings|sounds|wavs?|labels|annotations|meta|[ _.-])*"
_ONLY_A_SPLIT = re.compile(f"{_ABOUT}({'|'.join(_SPLIT_OF)}){_ABOUT}")
_SPLIT_WORD = re.compile(rf"(?<![^\W_])({'|'.join(_SPLIT_OF)})(?![^\W_])")


def split_names(config: DataConfig) -> dict[str, str]:
    given = {name.casefold().rstrip("/"): split for name, split in config.splits.items()}
    return {name: split for name, split in (_SPLIT_OF | given).items() if split != "none"}


def _table_split(path: str, tables: Mapping[str, Collection[str]], config: DataConfig) -> str | None:
    """`valid_calls.csv` is a split beside `train_calls.csv`. Without that it may as well list the valid calls."""
    name = path.rpartition("/")[2]
    if given := config.splits.get(path) or config.splits.get(name):
        return None if given == "none" else given
    if len(words := _SPLIT_WORD.findall(stem := name.rpartition(".")[0].casefold())) != 1:
        return None
    stems = {other.rpartition("/")[2].rpartition(".")[0].casefold() for other in tables} - {stem}
    has_sibling = _SPLIT_WORD.sub("", stem) in {_SPLIT_WORD.sub("", other) for other in stems}
    if has_sibling or _ONLY_A_SPLIT.fullmatch(stem) or _SPLIT_OF[words[0]] == "train":
        return _SPLIT_OF[words[0]]
    if set().union(*tables.values()) <= set(tables[path]):
        return None
    remedy = f"If it is, give {option(splits={name: _SPLIT_OF[words[0]]})}; if not, {option(splits={name: 'none'})}"
    raise InputError(f"{path} may or may not be the {_SPLIT_OF[words[0]]} split. {remedy}.")


def named_splits(
    clips: Collection[str], files: Mapping[str, Collection[str]], sidecars: Collection[str], config: DataConfig
) -> tuple[dict[str, set[str]], dict[str, str]]:
    """Each clip's splits, or nothing unless some are set apart for scoring; and the split of each name that counts.

    `files` has the clips that each label file lists. Folders such as test_audio/ count only if plainer names give no
    splits, one of them is for training, and they leave no recording out: test_sounds/ may be a class.
    """
    tables = {path: listed for path, listed in files.items() if path not in sidecars}
    if any(files[path] for path in sidecars):
        tables[""] = {clip for path in sidecars for clip in files[path]}
    of_table = {path: _table_split(path, tables, config) for path in tables}

    def by_names(split_of: dict[str, str]) -> dict[str, set[str]]:
        def of_folders(path: str) -> set[str]:
            # In test/train/a.wav, the second folder is a class.
            return set([split_of[name] for name in folders_of(path.casefold()) if name in split_of][:1])

        named = {clip: of_folders(clip) for clip in clips}
        for path, listed in files.items():
            for clip in listed:
                named[clip] |= {split} if (split := of_table.get(path)) else of_folders(path)
        scored = {"validation", "test"} & (set().union(*named.values()) - set.intersection(*named.values()))
        return named if scored else {}

    if named := by_names(plain := split_names(config)):
        return named, plain
    shared = set.intersection(*(set(folders_of(clip.casefold())) for clip in clips))
    folders = {name for path in (*clips, *files) for name in folders_of(path.casefold())} - shared
    folders -= {name.casefold().rstrip("/") for name in config.splits}
    loose = {name: _SPLIT_OF[found[1]] for name in folders if (found := _ONLY_A_SPLIT.fullmatch(name))}
    named = by_names(loose) if "train" in loose.values() else {}
    return (named, loose) if named and all(named.values()) else ({}, plain)
