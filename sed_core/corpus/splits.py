"""Drawn splits. A group's split follows from its own name and the seed, so other recordings may come and go."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from sed_core.corpus.config import DataConfig
from sed_core.corpus.names import clip_id


def pattern_group(clip: str, pattern: str | None) -> str | None:
    found = pattern and re.search(pattern, unicodedata.normalize("NFC", clip) if "/" in pattern else clip_id(clip))
    return found[found.lastindex or 0] if found else None


def group_keys(clip: str, in_column: Iterable[str], config: DataConfig) -> list[str]:
    """The names of a clip's groups, by the column and by the pattern."""
    matched = pattern_group(clip, config.group_pattern)
    return [*(f"column {name}" for name in in_column), *([] if matched is None else [f"pattern {matched}"])]


def merged_groups(keys: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Clips that share any key, such as a group's name or their audio's hash, under the least key of each group."""
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            parent[key] = key = parent[parent[key]]
        return key

    for own in keys.values():
        for key in (roots := {root(key) for key in own}):
            parent[key] = min(roots)
    groups: dict[str, list[str]] = {}
    for clip in sorted(keys):
        groups.setdefault(root(min(keys[clip])), []).append(clip)
    return groups


def _lot(group: str, seed: int) -> float:
    return int.from_bytes(hashlib.sha256(f"{seed}/{group}".encode(errors="replace")).digest()[:6]) / 2**48


def draw(groups: Iterable[str], test: float, validation: float, seed: int) -> dict[str, str]:
    """The two shares lie at opposite ends, so that changing one leaves the other's groups."""
    lots = {group: _lot(group, seed) for group in groups}
    return {g: "test" if lot < test else "validation" if lot >= 1 - validation else "train" for g, lot in lots.items()}


def cover_classes(
    drawn: Mapping[str, str], classes: Mapping[str, set[str]], splits: list[str], seed: int
) -> dict[str, tuple[str, str]]:
    """The groups to move so that no split lacks a class that it could have, each with its new split and that class.

    Where a class has too few groups, the first of `splits` are served first.
    """
    place, moves = {group: drawn[group] for group in classes}, {}
    held = Counter((place[group], name) for group, own in classes.items() for name in own)
    holders: dict[str, list[str]] = {}
    for group in sorted(classes, key=lambda group: _lot(group, seed + 1)):
        for name in classes[group]:
            holders.setdefault(name, []).append(group)

    def is_spare(group: str) -> bool:
        return all(held[place[group], name] > 1 for name in classes[group])

    for rank, split in enumerate(splits):
        for name in sorted(holders, key=lambda name: (len(holders[name]), name)):
            if held[split, name]:
                continue
            free = [group for group in holders[name] if is_spare(group) or splits.index(place[group]) > rank]
            # A training group is taken first, so that the other scored split stays as it is.
            for group in sorted(free, key=lambda group: (not is_spare(group), place[group] != "train"))[:1]:
                held.subtract((place[group], each) for each in classes[group])
                held.update((split, each) for each in classes[group])
                place[group], moves[group] = split, (split, name)
    return {group: move for group, move in moves.items() if move[0] != drawn[group]}
