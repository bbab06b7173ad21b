"""Any folder of audio with labels becomes a corpus."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from sed_core.data.assembly import Files, Part, assemble
from sed_core.data.config import DataConfig
from sed_core.data.corpus import Corpus, Split
from sed_core.data.desed_layout import is_desed_layout, load_desed_layout
from sed_core.data.folder_labels import FolderLabels, RecordingLabels
from sed_core.data.folder_splits import FolderSplits
from sed_core.data.label_origins import LabelOrigins
from sed_core.data.labels import Labels
from sed_core.data.names import UNREADABLE_SUFFIXES, is_audio
from sed_core.errors import InputError, some_of


def load_corpus(files: Files, config: DataConfig) -> Corpus:
    """Raises CorpusError, with every problem that there is."""
    files = replace(files, hashes={path: each for path, each in files.hashes.items() if not config.ignores(path)})
    origins = LabelOrigins.of(files.root, files.hashes, config)
    notes = list(origins.notes)
    if unreadable := [path for path in files.hashes if path.lower().endswith(UNREADABLE_SUFFIXES)]:
        notes.append(
            f"left out {len(unreadable)} files in formats that cannot be read; convert them: {some_of(unreadable)}"
        )
    if not any(map(is_audio, files.hashes)):
        raise InputError(". It ".join([f"{files.root} holds no audio files", *notes]) + ".")
    corpus = (load_desed_layout if is_desed_layout(files.hashes) else _load_own_layout)(files, origins, config, notes)
    for name in (name for name in (*config.classes, *config.rename.values()) if config.keeps(name)):
        if name not in corpus.classes:
            raise InputError(
                f"data.classes or data.rename names {name!r}, but no label in {files.root} does. Check its spelling."
            )
    return corpus


def _load_own_layout(files: Files, origins: LabelOrigins, config: DataConfig, notes: list[str]) -> Corpus:
    found = FolderLabels(files, origins, config)
    problems, notes = found.problems, notes + found.notes
    present = {clip: each for clip, each in found.of_clip.items() if clip in files.hashes and is_audio(clip)}
    if not problems and not any(each.tags for each in present.values()):
        ways = "Add a table with filename and event_label, a label file beside each recording, or a folder a class."
        problems.append("\n".join([f"{files.root} has no labels for its audio. {ways}", *notes]))
    if bare := [clip for clip, each in present.items() if each.tags is None]:
        notes.append(f"{len(bare)} recordings have no labels, and count as unlabelled, not as silent: {some_of(bare)}")
    if partly := [clip for clip, each in present.items() if each.events is not None and each.supervision == "weak"]:
        notes.append(f"{len(partly)} recordings have a tag without times, so only their tags count: {some_of(partly)}")
    notes += _share_tags(present, files.hashes)
    splits = FolderSplits(found.of_clip, {clip: files.hashes[clip] for clip in present}, config)
    notes += splits.notes
    parts = _parts(found.of_clip, present, splits, notes)
    corpus = assemble(parts, files, notes, problems=problems or splits.problems, readings=found.readings)
    rates = {files.rate_of(clip.path) for clip in corpus.clips} if files.rate_of else set()
    return replace(corpus, is_own_layout=True, rates=tuple(sorted(rates))).with_groups(splits.groups.values())


def _share_tags(labels: Mapping[str, RecordingLabels], hashes: Mapping[str, str]) -> Iterator[str]:
    """With a folder a class, a copy in a second folder is one way to give a recording two tags."""
    copies: dict[object, list[str]] = {}
    for clip, each in labels.items():
        if each.supervision == "weak":
            copies.setdefault((hashes[clip], *sorted(each.splits)), []).append(clip)
    changed = []
    for clips in copies.values():
        tags = {tag for clip in clips for tag in labels[clip].tags or ()}
        for clip in (clip for clip in clips if labels[clip].tags != tags):
            labels[clip].tags = tags
            changed.append(clip)
    if changed:
        yield f"{len(changed)} files have copies with other tags, and get the tags of all: {some_of(changed)}"


def _parts(
    labels: Mapping[str, RecordingLabels],
    present: Mapping[str, RecordingLabels],
    splits: FolderSplits,
    notes: list[str],
) -> list[Part]:
    """Events are scored if the last scored split has some. Otherwise tags are."""
    timed = splits.splits_with("strong")
    is_timed = ("test" if "test" in splits.splits_with("strong", "weak") else "validation") in timed
    if not is_timed and "validation" in timed:
        notes.append("the test clips have no times, so those of the validation clips are not used either")
    parts, unfit = dict[tuple[str, str], Labels](), []
    for clip, each in labels.items():
        kind, split = each.supervision, splits.of_clip[clip]
        lacks_times = is_timed and (kind == "weak" or split not in timed)
        if split != "train" and (kind == "unlabelled" or each.is_pseudo or lacks_times or clip in splits.unscorable):
            unfit += [clip] * (clip in present)
            continue
        kind = "weak" if split != "train" and not is_timed else kind
        part, own = parts.setdefault((split, kind), Labels(kind)), present.get(clip, RecordingLabels())
        part.events[clip], part.tags[clip] = own.events or [] if kind == "strong" else [], own.tags or set()
    if unfit:
        notes.append(f"left out {len(unfit)} clips of the scored splits that lack the labels for it: {some_of(unfit)}")
    return [
        Part(f"{split} clips", cast(Split, split), part, {clip: clip for clip in part.events if clip in present})
        for (split, _), part in sorted(parts.items())
    ]
