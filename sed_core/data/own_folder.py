"""Any folder of audio with labels becomes a corpus."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from sed_core.data.assembly import Files, Part, assemble
from sed_core.data.config import DataConfig
from sed_core.data.corpus import Corpus, Split
from sed_core.data.desed_layout import is_desed_layout, load_desed_layout
from sed_core.data.folder_labels import FolderLabels, Said
from sed_core.data.labels import Labels
from sed_core.data.names import UNREADABLE_SUFFIXES, clip_id, is_audio
from sed_core.data.recordings import Recordings
from sed_core.data.splits import deal, merged_groups
from sed_core.errors import InputError, Problems, some_of


def load_corpus(files: Files, config: DataConfig) -> Corpus:
    """Raises CorpusError, with every problem that there is."""
    unreadable = [path for path in files.hashes if path.lower().endswith(UNREADABLE_SUFFIXES)]
    notes = [f"left out {len(unreadable)} files in formats that cannot be read; convert them: {some_of(unreadable)}"]
    notes = notes if unreadable else []
    if is_desed_layout(files.hashes):
        if config != DataConfig():
            notes.append("DESED's layout has its own splits and columns, so the settings under `data` do not apply")
        return load_desed_layout(files, notes)
    if not (recordings := Recordings(filter(is_audio, files.hashes))).paths:
        raise InputError(". It ".join([f"{files.root} holds no audio files", *notes]) + ".")
    found = FolderLabels(files.root, recordings, files.hashes, config)
    said, problems, notes = found.said, found.problems, notes + found.notes
    if not problems and not any(each.tags for each in said.values()):
        ways = "Add a table with filename and event_label, a label file beside each recording, or a folder a class."
        problems.append("\n".join([f"{files.root} has no labels for its audio. {ways}", *notes]))
    if bare := [clip for clip, each in said.items() if each.tags is None]:
        notes.append(f"{len(bare)} recordings have no labels, and count as unlabelled, not as silent: {some_of(bare)}")
    if partly := [clip for clip, each in said.items() if each.events is not None and each.supervision == "weak"]:
        notes.append(f"{len(partly)} recordings have a tag without times, so only their tags count: {some_of(partly)}")
    notes += _share_tags(said, files.hashes)
    names = {clip: _groups(clip, each, config) for clip, each in said.items()}
    groups = merged_groups({clip: [files.hashes[clip], *own] for clip, own in names.items()})
    problems += [] if problems else _ungrouped(said, names, config)
    splits = _splits(said, groups, config, problems, notes)
    corpus = assemble(_parts(said, splits, notes), files, notes, problems=problems)
    rates = {files.rate_of(clip.path) for clip in corpus.clips} if files.rate_of else set()
    return replace(corpus, is_own_layout=True, rates=tuple(sorted(rates)))


def _share_tags(said: dict[str, Said], hashes: Mapping[str, str]) -> Iterator[str]:
    """With a folder a class, a copy in a second folder is the only way to give a recording two tags."""
    copies: dict[object, list[str]] = {}
    for clip, each in said.items():
        if each.supervision == "weak":
            copies.setdefault((hashes[clip], *sorted(each.splits)), []).append(clip)
    changed = []
    for clips in copies.values():
        tags = {tag for clip in clips for tag in said[clip].tags or ()}
        for clip in (clip for clip in clips if said[clip].tags != tags):
            said[clip].tags = tags
            changed.append(clip)
    if changed:
        yield f"{len(changed)} files have copies with other tags, and get the tags of all: {some_of(changed)}"


def _groups(clip: str, said: Said, config: DataConfig) -> list[tuple[str, str]]:
    names, pattern = [("column", name) for name in said.groups], config.group_pattern
    found = pattern and re.search(pattern, clip if "/" in pattern else clip_id(clip))
    return [*names, ("pattern", found[found.lastindex or 0])] if found else names


def _ungrouped(said: dict[str, Said], names: dict[str, list[tuple[str, str]]], config: DataConfig) -> Iterator[str]:
    """A clip without its group could land on the other side from the rest of it."""
    lacking = [clip for clip, each in said.items() if each.tags is not None and not each.groups]
    if lacking and (config.group_column or any(each.groups for each in said.values())):
        yield f"the column {config.group_column or 'group'!r} is empty for {some_of(lacking)}. Fill it on every row."
    if config.group_pattern and (lacking := [clip for clip in said if "pattern" not in dict(names[clip])]):
        yield f"data.group_pattern, {config.group_pattern}, does not match {some_of(lacking)}."


def _splits(
    said: dict[str, Said], groups: dict[str, list[str]], config: DataConfig, problems: Problems, notes: list[str]
) -> dict[str, str]:
    """The given ones stay. Without a test split both scored ones are made, and with one, validation if it lacks."""
    for clip in (clip for clip, each in said.items() if len(each.splits) > 1):
        problems.append(f"{clip} is in the splits {' and '.join(sorted(said[clip].splits))}. Keep one.")
    splits = {clip: min(each.splits, default="train") for clip, each in said.items()}
    given = set(splits.values()) - {"train"}
    sides = {group: {splits[clip] for clip in clips} for group, clips in groups.items()}
    has_groups = config.group_pattern or any(each.groups for each in said.values())
    if has_groups and (torn := [group for group, own in sides.items() if len(own) > 1]):
        notes.append(f"the given splits tear {len(torn)} groups apart, which flatters the scores: {some_of(torn)}")
    timed = _timed_splits(said, splits)
    has_validation = "validation" in (timed if "test" in timed else given)
    shares = {"test": 0 if given else config.test, "validation": 0 if has_validation else config.validation}
    if not (made := {split: share for split, share in shares.items() if share}):
        return splits

    def holding(kind: str) -> dict[str, set[str]]:
        """The classes of each training group that has clips of this kind."""
        chosen = {
            group: [said[clip] for clip in clips if said[clip].supervision == kind] for group, clips in groups.items()
        }
        return {
            group: {tag for each in own for tag in each.tags or ()}
            for group, own in chosen.items()
            if own and sides[group] == {"train"}
        }

    is_timed = given & timed if given else sum(map(bool, holding("strong").values())) > len(made)
    eligible = holding("strong") if is_timed else holding("strong") | holding("weak")
    if len(eligible) <= len(made) and not given and not problems:
        unit, remedy = ("groups", "Make them finer") if has_groups else ("recordings", "Cut long ones into parts")
        problems.append(f"the splits take {len(made) + 1} labelled {unit}, and it has {len(eligible)}. {remedy}.")
    dealt = deal(eligible, {"train": 1 - sum(made.values()), **made}, config.seed)
    for group, split in dealt.items():
        splits |= dict.fromkeys(groups[group], split)
    unit = "group" if has_groups else "file (set data.group_pattern if several come from one recording)"
    if drawn := [split for split in made if split in dealt.values()]:
        notes.append(f"{' and '.join(drawn)} clips were drawn with data.seed={config.seed}, by {unit}")
    elif given:
        notes.append(f"too few training clips have {'times' if is_timed else 'labels'} to draw validation clips")
    return splits


def _timed_splits(said: dict[str, Said], splits: dict[str, str]) -> set[str]:
    return {splits[clip] for clip, each in said.items() if each.supervision == "strong" and each.tags}


def _parts(said: dict[str, Said], splits: dict[str, str], notes: list[str]) -> list[Part]:
    """Events are scored if the last scored split has some. Otherwise tags are."""
    timed = _timed_splits(said, splits)
    is_timed = ("test" if "test" in splits.values() else "validation") in timed
    if not is_timed and "validation" in timed:
        notes.append("the test clips have no times, so those of the validation clips are not used either")
    parts, unfit = dict[tuple[str, str], Labels](), []
    for clip, each in said.items():
        kind, is_scored = each.supervision, splits[clip] != "train"
        if is_scored and (kind == "unlabelled" or (is_timed and (kind == "weak" or splits[clip] not in timed))):
            unfit.append(clip)
            continue
        kind = "weak" if is_scored and not is_timed else kind
        labels = parts.setdefault((splits[clip], kind), Labels(kind))
        labels.events[clip], labels.tags[clip] = each.events or [] if kind == "strong" else [], each.tags or set()
    if unfit:
        notes.append(f"left out {len(unfit)} clips of the scored splits that lack the labels for it: {some_of(unfit)}")
    return [
        Part(f"{split} clips", cast(Split, split), labels, {clip: clip for clip in labels.events})
        for (split, _), labels in sorted(parts.items())
    ]
