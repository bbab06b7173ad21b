"""Labelled parts and their audio become a checked `Corpus`. Every layout ends here."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sed_core.data.config import option
from sed_core.data.corpus import Clip, Corpus, Missing, Split
from sed_core.data.events import Events
from sed_core.data.labels import Labels, ordered_classes
from sed_core.errors import InputError, Problems, some_of
from sed_core.timegrid import SECOND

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


class CorpusError(InputError):
    """`corpus` is what could be read in spite of the problems."""

    corpus: Corpus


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
            if (path := part.audio.get(clip)) is None:
                lacking.append(Missing(subset, clip, part.absent.get(clip, "no such file")))
                continue
            try:
                duration = files.duration_of(path)
            except InputError as error:
                problems += [] if skip_broken else error.problems
                lacking.append(Missing(subset, clip, "its audio is empty or cannot be decoded"))
                continue
            if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in path):
                problems.append(
                    f"{files.root}: the name {path!a} holds a control character, or is not UTF-8. Rename it."
                )
            if duration > LONGEST_RECORDING_HOURS * 3600 * SECOND:
                limit = f"over {LONGEST_RECORDING_HOURS} hours, the limit for a corpus"
                problems.append(f"{files.root / path} lasts {limit}. Cut it into parts.")
            tags, events = tuple(sorted(labels.tags[clip])), tuple(sorted(labels.events[clip]))
            present.append(Clip(path, files.hashes[path], duration, part.split, labels.supervision, tags, events))
        clips, missing = clips + present, missing + lacking
        found += _notes(part, present, lacking, classes)
    corpus = Corpus(classes, tuple(clips), (*found, *notes), tuple(missing), readings=tuple(readings)).without_leaks()
    problems += _misplaced(clips, files.root)
    # Without the files that could not be read, what is left may well be too little.
    if not problems:
        with problems.caught():
            return _checked(corpus, files.root)
    refusal = CorpusError(*problems)
    refusal.corpus = corpus
    raise refusal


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


def _checked(corpus: Corpus, root: Path) -> Corpus:
    if not corpus.subset("strong", "weak"):
        raise InputError(f"{root} has no labelled training clips, apart from copies of scored ones.")
    if not corpus.scored_splits:
        raise InputError(f"{root} has nothing to score. Add validation or test clips.")
    notes = [] if corpus.is_timed else ["no scored label has times, so the metrics are those of whole clips"]
    weak = corpus.subset("weak") if "strong" not in corpus.sizes else []
    if weak and (constant := [name for name in corpus.classes if all(name in clip.tags for clip in weak)]):
        notes.append(f"every training clip holds {some_of(constant)}, so it cannot be learnt; add clips without it")
    trained = {tag for clip in corpus.subset("weak") for tag in clip.tags}
    trained |= {label for clip in corpus.subset("strong") for label, onset, offset in clip.events if onset < offset}
    if untrained := [name for name in corpus.classes if name not in trained]:
        notes.append(f"no training clip holds {some_of(untrained, 10)}")
    for split in corpus.scored_splits:
        counts = corpus.reference(split).events.counts.sum(axis=0)
        if not counts.any():
            raise InputError(f"{root}: the {split} split has no events, so nothing can be scored on it.")
        if absent := [name for name, count in zip(corpus.classes, counts, strict=True) if not count]:
            notes.append(f"the {split} split has no events of {some_of(absent, 10)}, so its class means leave them out")
    return replace(corpus, notes=(*corpus.notes, *notes))
