"""Corpora in DESED's folder layout: `audio/<part>/…` beside `metadata/<part>.tsv`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from sed_core.data.corpus import Clip, Corpus, Split
from sed_core.data.events import Events
from sed_core.data.labels import Labels, ordered_classes, read_labels
from sed_core.data.names import clip_id, is_audio
from sed_core.errors import InputError, some_of

_SPLIT_OF: dict[str, Split] = {"train": "train", "validation": "validation", "eval": "test"}
_LAYOUT = "audio/train/<part>/, audio/validation/ and audio/eval/<part>/, with their tables under metadata/"


@dataclass(frozen=True)
class _Part:
    name: str
    split: Split
    audio: dict[str, str]


def load_desed_layout(root: Path, hashes: Mapping[str, str], duration_of: Callable[[str], int]) -> Corpus:
    """`hashes` has each file's SHA-256 by its relative path. Only the tables are read from `root`."""
    parts = _parts(root, hashes)
    if not parts:
        raise InputError(f"{root} is not in DESED's layout, which is {_LAYOUT}.")
    labelled = [(part, *_labels(root, part, hashes)) for part in parts]
    classes = ordered_classes((name for *_, labels in labelled for name in labels.classes), root)
    clips: list[Clip] = []
    notes: list[str] = []
    for part, table, labels in labelled:
        present = sorted(clip for clip in labels.events if clip in part.audio)
        if not present:
            example = next(iter(part.audio.values()))
            raise InputError(f"{root / table} names none of the files in audio/{part.name}, such as {example}.")
        new = []
        for clip in present:
            path, tags, events = part.audio[clip], sorted(labels.tags[clip]), sorted(labels.events[clip])
            duration = duration_of(path)
            new.append(Clip(path, hashes[path], duration, part.split, labels.supervision, tuple(tags), tuple(events)))
        clips += new
        notes += _notes(table, part, labels, new, classes)
    notes += _unused_tables(hashes, {table for _, table, _ in labelled}, {part.name for part in parts})
    return _checked(Corpus(classes, tuple(clips), tuple(notes)).without_leaks(), root)


def _parts(root: Path, hashes: Mapping[str, str]) -> list[_Part]:
    parts: dict[str, _Part] = {}
    for path in sorted(filter(is_audio, hashes)):
        top, *folders = path.split("/")[:-1] or [""]
        if top != "audio":
            continue
        if not folders or folders[0] not in _SPLIT_OF:
            raise InputError(f"{root / path} is in no split. DESED's layout is {_LAYOUT}.")
        name = "validation" if folders[0] == "validation" else "/".join(folders[:2])
        part = parts.setdefault(name, _Part(name, _SPLIT_OF[folders[0]], {}))
        if (other := part.audio.setdefault(clip_id(path), path)) != path:
            raise InputError(f"{root / path} and {other} have the same name in the label table. Rename or remove one.")
    return list(parts.values())


def _labels(root: Path, part: _Part, hashes: Mapping[str, str]) -> tuple[str, Labels]:
    last = part.name.rpartition("/")[2]
    stems = [part.name, f"{part.name}/{last}", f"{part.name}/soundscapes"]
    candidates = [f"metadata/{stem}{suffix}" for stem in stems for suffix in (".tsv", ".csv")]
    found = [table for table in candidates if table in hashes]
    if len(found) > 1:
        raise InputError(f"{root}: both {found[0]} and {found[1]} could label audio/{part.name}. Remove one.")
    if not found and part.split == "train" and last.startswith("unlabel"):
        return "", Labels("unlabelled", {clip: [] for clip in part.audio}, {clip: set() for clip in part.audio})
    if not found:
        usual = candidates[2 if part.name == "validation" else 0]
        raise InputError(f"{root}: audio/{part.name} has no label table. Add {usual}, or move the folder away.")
    labels = read_labels(root / found[0])
    if part.split != "train" and labels.supervision != "strong":
        raise InputError(f"{root / found[0]} needs onset and offset columns, since its clips are scored.")
    return found[0], labels


def _notes(table: str, part: _Part, labels: Labels, clips: list[Clip], classes: tuple[str, ...]) -> Iterator[str]:
    if missing := [clip for clip in labels.events if clip not in part.audio]:
        yield f"{table}: only {len(clips)} of its {len(labels.events)} clips have audio; missing: {some_of(missing)}"
    if unlisted := [clip for clip in part.audio if clip not in labels.events]:
        yield f"{table}: left out {len(unlisted)} audio files that it does not list: {some_of(unlisted)}"
    if late := [clip.path for clip in clips if any(offset > clip.duration + 1000 for *_, offset in clip.events)]:
        yield f"{table}: events end after the audio in {len(late)} clips, and are kept whole: {some_of(late)}"
    rows = [(i, classes.index(label), on, off) for i, clip in enumerate(clips) for label, on, off in clip.events]
    yield from Events.repaired(len(clips), len(classes), rows)[1].notes(table)


def _unused_tables(hashes: Mapping[str, str], used: set[str], parts: set[str]) -> list[str]:
    """Tables of training or test parts whose audio folder is absent."""
    tables = [path for path in sorted(hashes) if path.count("/") == 2 and path.startswith("metadata/")]
    orphans = [path for path in tables if path not in used and path.split("/")[1] not in parts]
    orphans = [path for path in orphans if not any(word in path for word in ("duration", "_meta"))]
    return [f"no audio was found for {some_of(orphans)}"] if orphans else []


def _checked(corpus: Corpus, root: Path) -> Corpus:
    if not corpus.subset("strong", "weak"):
        raise InputError(f"{root} has no labelled clips under audio/train/, apart from copies of scored ones.")
    if not corpus.scored_splits:
        raise InputError(f"{root} has nothing to score. Add audio/validation/ or audio/eval/public/.")
    notes = []
    trained = {tag for clip in corpus.subset("strong", "weak") for tag in clip.tags}
    if untrained := [name for name in corpus.classes if name not in trained]:
        notes.append(f"no training clip holds {some_of(untrained, 10)}")
    for split in corpus.scored_splits:
        counts = corpus.reference(split).events.counts.sum(axis=0)
        if not counts.any():
            raise InputError(f"{root}: the {split} split has no events, so nothing can be scored on it.")
        if absent := [name for name, count in zip(corpus.classes, counts, strict=True) if not count]:
            notes.append(f"the {split} split has no events of {some_of(absent, 10)}, so its class means leave them out")
    return Corpus(corpus.classes, corpus.clips, (*corpus.notes, *notes))
