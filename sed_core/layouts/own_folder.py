"""Any folder of audio with labels becomes a corpus."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from sed_core.base.errors import InputError, some_of
from sed_core.corpus.clips import Corpus, Split
from sed_core.corpus.config import DataConfig
from sed_core.corpus.names import UNREADABLE_SUFFIXES, is_audio
from sed_core.corpus.splitting import split_corpus
from sed_core.labels.origins import LabelOrigins
from sed_core.labels.reading import Labels
from sed_core.layouts.assembly import Files, Part, assemble
from sed_core.layouts.desed import is_desed_layout, load_desed_layout
from sed_core.layouts.folder_labels import FolderLabels, RecordingLabels


def load_corpus(files: Files, config: DataConfig) -> Corpus:
    """Read and split, as a study's first two jobs do."""
    return split_corpus(read_folder(files, config), config, files.root)


def read_folder(files: Files, config: DataConfig) -> Corpus:
    """With the splits that the folder gives. Raises CorpusError, with every problem that there is."""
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
    problems += [] if problems else _contradictions(present, config)
    parts = _parts(found.of_clip, present, notes)
    corpus = assemble(parts, files, notes, problems=problems, readings=found.readings)
    rates = {files.rate_of(clip.path) for clip in corpus.clips} if files.rate_of else set()
    return replace(corpus, is_own_layout=True, rates=tuple(sorted(rates)))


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


def _contradictions(labels: Mapping[str, RecordingLabels], config: DataConfig) -> Iterator[str]:
    for clip in (clip for clip, each in labels.items() if len(each.splits) > 1):
        yield f"{clip} is in the splits {' and '.join(sorted(labels[clip].splits))}. Keep one."
    # A clip without its group could land on the other side from the rest of it.
    lacking = [clip for clip, each in labels.items() if each.tags is not None and not (each.groups or each.is_pseudo)]
    if lacking and (config.group_column or any(each.groups for each in labels.values())):
        column = config.group_column or "group"
        yield f"the column {column!r} is empty for {some_of(lacking)}. Fill it on every row."


def _parts(
    labels: Mapping[str, RecordingLabels], present: Mapping[str, RecordingLabels], notes: list[str]
) -> list[Part]:
    is_given = any(each.splits for each in labels.values())
    if is_given and (rest := [clip for clip, each in present.items() if not each.splits]):
        notes.append(f"{len(rest)} recordings are in no given split, so they are for training: {some_of(rest)}")
    parts, unfit = dict[tuple[str, str], Labels](), []
    for clip, each in labels.items():
        kind, split = each.supervision, min(each.splits, default="train")
        # As in a challenge's test/. They are not for training either.
        if split != "train" and (kind == "unlabelled" or each.is_pseudo):
            unfit += [clip] * (clip in present)
            continue
        part, own = parts.setdefault((split, kind), Labels(kind)), present.get(clip, RecordingLabels())
        part.events[clip], part.tags[clip] = own.events or [] if kind == "strong" else [], own.tags or set()
        part.groups[clip] = each.groups
    if unfit:
        notes.append(f"left out {len(unfit)} clips of the scored splits that have no labels: {some_of(unfit)}")
    pseudo = {clip for clip, each in present.items() if each.is_pseudo}
    return [
        Part(
            f"{split if is_given else kind} clips",
            cast(Split, split),
            part,
            {c: c for c in part.events if c in present},
            pseudo=pseudo,
        )
        for (split, kind), part in sorted(parts.items())
    ]
