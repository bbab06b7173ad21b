"""From an ingested corpus, whose clips have the splits that were given, to one that can be trained on and scored."""

from dataclasses import replace
from typing import cast

from sed_core.base.errors import InputError, some_of
from sed_core.corpus.clips import SCORED_SPLITS, Clip, Corpus, CorpusError, Missing, Split
from sed_core.corpus.config import DataConfig, option
from sed_core.corpus.splits import cover_classes, draw, group_keys, merged_groups, pattern_group

# With fewer clips than this on one side, whether events or tags should be scored is the user's choice.
_PLAINLY_ENOUGH = 10


def split_corpus(ingested: Corpus, config: DataConfig, origin: object) -> Corpus:
    """Raises CorpusError."""
    corpus, pattern = ingested, config.group_pattern
    # A clip without its group could land on the other side from the rest of it.
    grouped = ingested.clips if ingested.is_own_layout and pattern else ()
    try:
        if lacking := [clip.path for clip in grouped if pattern_group(clip.path, pattern) is None]:
            raise InputError(f"data.group_pattern, {pattern}, does not match {some_of(lacking)}.")
        groups = _groups(ingested, config)
        if ingested.is_own_layout:
            corpus = _Drawing(ingested, groups, config).corpus()
        elif config.for_splitting() != DataConfig(group_pattern=pattern):
            corpus = replace(corpus, notes=(*corpus.notes, "DESED's layout has its own splits, so none are drawn"))
        corpus = corpus.without_leaks().with_groups(groups.values())
        return replace(corpus, notes=(*corpus.notes, *_checked_notes(corpus, origin)))
    except InputError as error:
        raise CorpusError.of(corpus, error.problems) from None


def _groups(corpus: Corpus, config: DataConfig) -> dict[str, list[str]]:
    """A group's name sorts before a hash. Without one, a file's split follows its content, not its name."""
    keys = {
        each.clip: [*group_keys(each.clip, each.groups, config), f"sha256 of {each.clip}"] for each in corpus.missing
    }
    keys |= {clip.path: [*group_keys(clip.path, clip.groups, config), f"sha256 {clip.sha256}"] for clip in corpus.clips}
    return merged_groups(keys)


class _Drawing:
    """Given splits stay. Without a test split both scored ones are drawn, and with one, validation if it lacks."""

    def __init__(self, ingested: Corpus, groups: dict[str, list[str]], config: DataConfig) -> None:
        self._ingested, self._groups, self._config, self._notes = ingested, groups, config, list[str]()
        self._clips = {clip.path: clip for clip in ingested.clips}
        self._has_groups = bool(config.group_pattern) or any(clip.groups for clip in ingested.clips)
        self._splits = {
            each.clip: each.subset if each.subset in SCORED_SPLITS else "train" for each in ingested.missing
        }
        self._splits |= {clip.path: clip.split for clip in ingested.clips}
        # Of the clips that could be scored.
        self._kinds = {each.clip: each.subset for each in ingested.missing}
        self._kinds |= {clip.path: clip.supervision for clip in ingested.clips if not clip.is_pseudo}

    def corpus(self) -> Corpus:
        torn = [clips[0] for clips in self._groups.values() if len({self._splits[clip] for clip in clips}) > 1]
        if self._has_groups and torn:
            self._notes.append(
                f"the given splits tear {len(torn)} groups apart, which inflates the scores: {some_of(torn)}"
            )
        kinds = ("strong",) if (is_timed := self._scores_events()) else ("strong", "weak")
        given = self._splits_with(*kinds) - {"train"}
        # A given split with nothing to score is set aside, and a drawn one takes its place.
        aside = {clip for clip, split in self._splits.items() if split not in {"train", *given}}
        if not is_timed and "validation" in self._splits_with("strong") and self._config.scored is None:
            self._notes.append("the test clips have no times, so those of the validation clips are not used either")
        self._draw(given, kinds)
        clips = [replace(clip, split=cast(Split, self._splits[clip.path])) for clip in self._ingested.clips]
        aside |= {clip.path for clip in clips if clip.split != "train" and self._kinds.get(clip.path) not in kinds}
        if unfit := sorted(aside & self._clips.keys()):
            self._notes.append(
                f"left out {len(unfit)} clips of the scored splits that lack the labels for it: {some_of(unfit)}"
            )
        kept = (clip if is_timed else _with_tags_alone(clip) for clip in clips if clip.path not in aside)
        missing = (self._moved(each) for each in self._ingested.missing if each.clip not in aside)
        return replace(
            self._ingested,
            clips=tuple(sorted(kept, key=lambda clip: (clip.split, clip.supervision, clip.path))),
            missing=tuple(missing),
            notes=(*self._ingested.notes, *self._notes),
        )

    def _moved(self, missing: Missing) -> Missing:
        return missing if (split := self._splits[missing.clip]) == "train" else missing._replace(subset=split)

    def _splits_with(self, *kinds: str) -> set[str]:
        """The splits that have something to score in clips of these kinds."""
        return {
            self._splits[path] for path, clip in self._clips.items() if clip.tags and self._kinds.get(path) in kinds
        }

    def _classes(self, *kinds: str) -> dict[str, set[str]]:
        """Of each group that is wholly for training, and has clips of these kinds to score."""
        chosen = {
            group: [clip for clip in clips if self._kinds.get(clip) in kinds]
            for group, clips in self._groups.items()
            if all(self._splits[clip] == "train" for clip in clips)
        }
        present = self._clips
        return {
            group: {tag for c in own if c in present for tag in present[c].tags} for group, own in chosen.items() if own
        }

    def _scores_events(self) -> bool:
        """The last given split decides. Without one, events are scored if enough clips have times."""
        if self._config.scored:
            return self._config.scored == "events"
        timed, tagged = (sum(map(bool, self._classes(kind).values())) for kind in ("strong", "weak"))
        remedy = f"Give {option(scored='tags')} to score whole clips, or {option(scored='events')}"
        if last := min(self._splits_with("strong", "weak") - {"train"}, default=None):  # test sorts first
            size = sum(self._splits[clip] == last for clip in self._clips)
            if not (is_timed := last in self._splits_with("strong")) and size < _PLAINLY_ENOUGH <= timed:
                raise InputError(
                    f"the {last} split has {size} clips with tags alone, while {timed} others have times. {remedy}."
                )
            return is_timed
        is_timed = timed > bool(self._config.test) + bool(self._config.validation)
        if is_timed and timed < _PLAINLY_ENOUGH <= tagged:
            raise InputError(f"only {timed} recordings or groups have times, while {tagged} have tags alone. {remedy}.")
        return is_timed

    def _draw(self, given: set[str], kinds: tuple[str, ...]) -> None:
        config = self._config
        shares = {"test": 0 if given else config.test, "validation": 0 if "validation" in given else config.validation}
        if not (wanted := [split for split, share in shares.items() if share]):
            return
        classes = self._classes(*kinds)
        if (count := sum(map(bool, classes.values()))) <= len(wanted) and not given:
            unit, remedy = (
                ("groups", "Make them finer") if self._has_groups else ("recordings", "Cut long ones into parts")
            )
            raise InputError(f"the splits take {len(wanted) + 1} labelled {unit}, and it has {count}. {remedy}.")
        drawn = draw(classes, shares["test"], shares["validation"], config.seed)
        moves = cover_classes(drawn, classes, ["train", *wanted], config.seed)
        for group, split in (drawn := drawn | {group: split for group, (split, _) in moves.items()}).items():
            self._splits |= dict.fromkeys(self._groups[group], split)
        if made := [split for split in wanted if split in drawn.values()]:
            unit = "group" if self._has_groups else "file (set data.group_pattern if several come from one recording)"
            self._notes.append(f"{' and '.join(made)} clips were drawn with data.seed={config.seed}, by {unit}")
        elif given:
            lack = "labels" if "weak" in kinds else "times"
            self._notes.append(f"too few training clips have {lack} to draw validation clips")
        if moved := [f"{self._groups[group][0]} to {split} for {name!r}" for group, (split, name) in moves.items()]:
            reason = "to give a rare class its only clip in a split, and go back once the draw gives it another"
            self._notes.append(f"{len(moved)} recordings or groups were moved {reason}: {some_of(moved, 20)}")


def _with_tags_alone(clip: Clip) -> Clip:
    return clip if clip.split == "train" else replace(clip, supervision="weak", events=())


def _checked_notes(corpus: Corpus, root: object) -> list[str]:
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
    return notes
