"""Labelled parts and their audio become a `Corpus` that is not yet split. Every layout ends here."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sed_core.base.errors import InputError, Problems, some_of
from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import Clip, Corpus, CorpusError, Missing, Split
from sed_core.corpus.config import option
from sed_core.corpus.events import Events
from sed_core.labels.reading import Labels, ordered_classes

# A recording's windows go into one shard, which is made in memory.
LONGEST_RECORDING_HOURS = 24


@dataclass(frozen=True)
class Files:
    """A folder's files by relative path. Its tables can be read under `root`; its audio need not be there."""

    root: Path
    hashes: Mapping[str, str]
    duration_of: Callable[[str], int]
    rate_of: Callable[[str], int] | None = None


@dataclass(frozen=True)
class Part:
    """`audio` is each clip's path by its id, and `absent` says why a listed clip has none, where that is known."""

    table: str
    split: Split
    labels: Labels
    audio: Mapping[str, str]
    absent: Mapping[str, str] = field(default_factory=dict)
    # The clips whose labels are a detector's output.
    pseudo: set[str] = field(default_factory=set)


def assemble(
    parts: Sequence[Part],
    files: Files,
    notes: Sequence[str] = (),
    skip_broken: bool = False,
    problems: Sequence[str] = (),
    readings: Sequence[str] = (),
) -> Corpus:
    """With `skip_broken`, audio that cannot be decoded is missing, not a problem. `problems` are the caller's."""
    classes, problems = tuple(sorted({name for part in parts for name in part.labels.classes})), Problems(problems)
    with problems.caught():
        ordered_classes(classes, files.root)
    clips: list[Clip] = []
    missing: list[Missing] = []
    found: list[str] = []
    for part in parts:
        labels, present, lacking = part.labels, [], []
        subset = labels.supervision if part.split == "train" else part.split
        for clip in sorted(labels.events):
            groups = tuple(sorted(labels.groups.get(clip, ())))
            if (path := part.audio.get(clip)) is None:
                lacking.append(Missing(subset, clip, part.absent.get(clip, "no such file"), groups))
                continue
            try:
                duration = files.duration_of(path)
            except InputError as error:
                problems += [] if skip_broken else error.problems
                lacking.append(Missing(subset, clip, "its audio is empty or cannot be decoded", groups))
                continue
            if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in path):
                problems.append(
                    f"{files.root}: the name {path!a} holds a control character, or is not UTF-8. Rename it."
                )
            if duration > LONGEST_RECORDING_HOURS * 3600 * SECOND:
                limit = f"over {LONGEST_RECORDING_HOURS} hours, the limit for a corpus"
                problems.append(f"{files.root / path} lasts {limit}. Cut it into parts.")
            tags, events = tuple(sorted(labels.tags[clip])), tuple(sorted(labels.events[clip]))
            known = path, files.hashes[path], duration, part.split, labels.supervision
            present.append(Clip(*known, tags, events, groups, clip in part.pseudo))
        clips, missing = clips + present, missing + lacking
        found += _notes(part, present, lacking, classes)
    corpus = Corpus(classes, tuple(clips), (*found, *notes), tuple(missing), readings=tuple(readings))
    if refusals := [*problems, *_misplaced(clips, files.root)]:
        raise CorpusError.of(corpus, refusals)
    return corpus


def _misplaced(clips: list[Clip], root: Path) -> list[str]:
    late = [clip.path for clip in clips for _, onset, _ in clip.events if onset >= clip.duration]
    if 5 * len(late) <= sum(len(clip.events) for clip in clips):
        return []
    units = f"{option(time_unit='milliseconds')} or {option(time_unit='samples')}"
    remedy = f"Give the times in seconds from each file's start, or name their unit: {units}."
    return [f"{root}: many events start after their audio has ended, as in {late[0]}. {remedy}"]


def _notes(part: Part, clips: list[Clip], lacking: list[Missing], classes: tuple[str, ...]) -> Iterator[str]:
    table, listed = part.table, part.labels.events
    if lacking:
        names = some_of((each.clip for each in lacking), 10)
        yield f"{table}: only {len(clips)} of its {len(listed)} clips have audio; missing: {names}"
    if unlisted := [clip for clip in part.audio if clip not in listed]:
        yield f"{table}: left out {len(unlisted)} audio files that it does not list: {some_of(unlisted)}"
    if late := [clip.path for clip in clips if any(offset > clip.duration + 1000 for *_, offset in clip.events)]:
        yield f"{table}: events end after the audio in {len(late)} clips, and are kept whole: {some_of(late)}"
    if outside := [clip.path for clip in clips if any(onset >= clip.duration for _, onset, _ in clip.events)]:
        yield f"{table}: events start after the audio in {len(outside)} clips, and count as missed: {some_of(outside)}"
    rows = [(i, classes.index(label), on, off) for i, clip in enumerate(clips) for label, on, off in clip.events]
    yield from Events.repaired(len(clips), len(classes), rows)[1].notes(table)
