"""Seeded splits in which no group is on two sides, and each class is on all sides as far as it can be."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping


def merged_groups(keys: Mapping[str, Iterable[object]]) -> dict[str, list[str]]:
    """Clips that share any key, such as a group's name or their audio's hash, under the first clip of each group."""
    parent: dict[object, object] = {}

    def root(key: object) -> object:
        while parent.setdefault(key, key) != key:
            parent[key] = key = parent[parent[key]]
        return key

    for clip, own in keys.items():
        for key in own:
            parent[root(("key", key))] = root(clip)
    groups: dict[object, list[str]] = {}
    for clip in sorted(keys):
        groups.setdefault(root(clip), []).append(clip)
    return {clips[0]: clips for clips in groups.values()}


def deal(classes: Mapping[str, set[str]], shares: Mapping[str, float], seed: int) -> dict[str, str]:
    """A split for each group, given its classes. Where groups are too few, the first of `shares` are served first.

    Groups with rare classes go first, each to the split that has least of its due of that class (after Sechidis et
    al., 2011).
    """
    held = {group: own or {""} for group, own in classes.items()}
    total = Counter(name for own in held.values() for name in own)
    rarest = {group: min(own, key=lambda name: (total[name], name)) for group, own in held.items()}
    have, dealt = {split: Counter[str]() for split, share in shares.items() if share}, {}

    def turn(group: str) -> tuple[int, bytes]:
        return total[rarest[group]], hashlib.sha256(f"{seed}/{group}".encode(errors="replace")).digest()

    for group in sorted(held, key=turn):
        # Once the training clips have a class, a split without any group comes before all else.
        due = {s: (own[rarest[group]] / shares[s], own.total() / shares[s]) for s, own in have.items()}
        first, *others = have
        empty = [split for split in others if not have[split]] if have[first][rarest[group]] else []
        lacking = [] if have[first][rarest[group]] else [first]
        dealt[group] = split = next(iter(lacking + empty), min(due, key=due.__getitem__))
        have[split].update(held[group])
    return dealt
