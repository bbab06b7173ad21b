"""Splits that the names of folders and tables give, such as test/ or train.csv."""

import re
from collections.abc import Collection, Mapping

from sed_core.data.labels import Labels
from sed_core.data.recordings import folders_of

_SPLIT_WORDS = {
    "train": "train training",
    "validation": "validation validate valid val",
    "test": "test testing eval evaluation holdout",
}
SPLIT_OF = {word: split for split, words in _SPLIT_WORDS.items() for word in words.split()}
_ABOUT_A_SPLIT = "(?:set|split|data|audio|clips|files|recordings|sounds|wavs?|labels|annotations|metadata|[ _.-])*"
_SPLIT_FOLDER = re.compile(f"{_ABOUT_A_SPLIT}({'|'.join(SPLIT_OF)}){_ABOUT_A_SPLIT}")


def named_splits(clips: Collection[str], read: Mapping[str, Labels], split_of: dict[str, str]) -> dict[str, set[str]]:
    """By clip; or nothing, unless some clips are set apart for scoring. Alone, "train" may as well be a class."""

    def among(names: list[str]) -> list[str]:
        return [split_of[name.casefold()] for name in names if name.casefold() in split_of]

    # In test/train/a.wav, the second folder is a class.
    named = {clip: set(among(folders_of(clip))[:1]) for clip in clips}
    for path, labels in read.items():
        words = [] if labels.is_sidecar else re.split(r"[\W_]+", path)
        splits = set(among(words) or among(folders_of(path))[:1])
        for clip in labels.events.keys() & named.keys() if len(splits) == 1 else ():
            named[clip] |= splits
    return named if {"validation", "test"} & (set().union(*named.values()) - set.intersection(*named.values())) else {}


def loose_names(clips: Collection[str], read: Mapping[str, Labels]) -> dict[str, str]:
    """Folders such as test_audio/, if they leave no recording out and one of them is for training."""
    shared = set.intersection(*(set(folders_of(clip.casefold())) for clip in clips))
    folders = {name for path in (*clips, *read) for name in folders_of(path.casefold())} - shared
    loose = {name: SPLIT_OF[found[1]] for name in folders if (found := _SPLIT_FOLDER.fullmatch(name))}
    named = "train" in loose.values() and named_splits(clips, read, loose)
    return loose if named and all(named.values()) else {}
