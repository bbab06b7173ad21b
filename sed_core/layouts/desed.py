"""Corpora in DESED's folder layout: `audio/<part>/…` beside `metadata/<part>.tsv`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sed_core.base.errors import InputError, Problems, some_of
from sed_core.corpus.clips import Corpus, Split
from sed_core.corpus.config import DataConfig, option
from sed_core.corpus.names import clip_id, is_audio
from sed_core.labels.origins import LabelOrigins
from sed_core.labels.reading import Labels, Reading, caveat_notes, read_rows, settle_tags
from sed_core.layouts.assembly import Files, Part, assemble

_SPLIT_OF: dict[str, Split] = {"train": "train", "validation": "validation", "eval": "test", "test": "test"}
_LAYOUT = "audio/train/<part>/, audio/validation/ and audio/eval/<part>/, with their tables under metadata/"


@dataclass(frozen=True)
class _Folder:
    name: str
    split: Split
    audio: dict[str, str]


def is_desed_layout(paths: Iterable[str]) -> bool:
    tops = {
        match[0] for path in paths if (match := re.match(r"audio/(train|validation|eval)/|metadata/train[/.]", path))
    }
    return (
        "audio/train/" in tops
        and len({top[:6] for top in tops}) > 1
        and bool(tops & {"audio/validation/", "audio/eval/"})
    )


def load_desed_layout(files: Files, origins: LabelOrigins, config: DataConfig, notes: Sequence[str]) -> Corpus:
    root, folders, parts, problems = files.root, _folders(files.root, files.hashes), [], Problems()
    for folder in folders:
        with problems.caught():
            table, labels = _labels(files, folder, origins, config)
            if not labels.events.keys() & folder.audio.keys():
                example = next(iter(folder.audio.values()))
                raise InputError(f"{root / table} names none of the files in audio/{folder.name}, such as {example}.")
            parts.append(Part(table, folder.split, labels, folder.audio))
    settle_tags({root / (part.table or str(number)): part.labels for number, part in enumerate(parts)}, config)
    scored = {part.labels.supervision for part in parts if part.split != "train"}
    for part in parts:
        if part.split != "train" and part.labels.supervision != "strong" and scored != {"weak"}:
            problems.append(f"{root / part.table} needs onset and offset columns, since its clips are scored.")
    unused = _unused_tables(files.hashes, {part.table for part in parts}, {folder.name for folder in folders})
    notes = [*([] if problems else unused), *notes, *caveat_notes({part.table: part.labels for part in parts})]
    readings = [f"{part.table} as {part.labels.supervision} labels: {part.labels.how}" for part in parts if part.table]
    return assemble(parts, files, notes, problems=problems, readings=readings)


def _folders(root: Path, hashes: Mapping[str, str]) -> list[_Folder]:
    parts: dict[str, _Folder] = {}
    for path in sorted(filter(is_audio, hashes)):
        top, *folders = path.split("/")[:-1] or [""]
        if top != "audio":
            continue
        if not folders or folders[0] not in _SPLIT_OF:
            raise InputError(f"{root / path} is in no split. DESED's layout is {_LAYOUT}.")
        name = "validation" if folders[0] == "validation" else "/".join(folders[:2])
        part = parts.setdefault(name, _Folder(name, _SPLIT_OF[folders[0]], {}))
        if (other := part.audio.setdefault(clip_id(path), path)) != path:
            raise InputError(f"{root / path} and {other} have the same name in the label table. Rename or remove one.")
    return list(parts.values())


def _labels(files: Files, part: _Folder, origins: LabelOrigins, config: DataConfig) -> tuple[str, Labels]:
    root, hashes, last = files.root, files.hashes, part.name.rpartition("/")[2]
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
    if found[0] in origins.unedited and not (config.pseudo_labels and part.split == "train"):
        remedy = f"Give {option(pseudo_labels=True)}" if part.split == "train" else "They are never scored against"
        raise InputError(f"{root / found[0]} holds unedited detections, not labels. {remedy}.")

    def rate_of(clip: str) -> int:
        return files.rate_of(part.audio[clip]) if files.rate_of and clip in part.audio else 10**9

    reading = Reading(config, of_detector=found[0] in origins.of_detector, rate_of=rate_of)
    return found[0], read_rows(root / found[0], reading)


def _unused_tables(hashes: Mapping[str, str], used: set[str], parts: set[str]) -> list[str]:
    """Tables of training or test parts whose audio folder is absent."""
    tables = [path for path in sorted(hashes) if path.count("/") == 2 and path.startswith("metadata/")]
    orphans = [path for path in tables if path not in used and path.split("/")[1] not in parts]
    orphans = [path for path in orphans if not any(word in path for word in ("duration", "_meta"))]
    return [f"no audio was found for {some_of(orphans)}"] if orphans else []
