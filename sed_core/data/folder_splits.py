"""The splits of a user's folder: those that it gives, and drawn ones for those that it lacks."""

from collections.abc import Iterator, Mapping

from sed_core.data.config import DataConfig
from sed_core.data.folder_labels import RecordingLabels
from sed_core.data.splits import cover_classes, draw, group_keys, merged_groups, pattern_group
from sed_core.errors import Problems, some_of


class FolderSplits:
    """`of_clip` is each clip's split, and `groups` the clips that belong together. `hashes` are of the audio."""

    def __init__(self, labels: Mapping[str, RecordingLabels], hashes: Mapping[str, str], config: DataConfig) -> None:
        self._labels, self._hashes, self._config = labels, hashes, config
        self._present = {clip: each for clip, each in labels.items() if clip in hashes}
        self._has_groups = bool(config.group_pattern) or any(each.groups for each in labels.values())
        self.problems, self.notes = Problems(self._contradictions()), list[str]()
        self.groups = merged_groups({clip: self._keys(clip) for clip in labels})
        self.of_clip = {clip: min(each.splits, default="train") for clip, each in labels.items()}
        if any(each.splits for each in labels.values()) and (
            rest := [c for c, e in self._present.items() if not e.splits]
        ):
            self.notes.append(
                f"{len(rest)} recordings are in no given split, so they are for training: {some_of(rest)}"
            )
        torn = [clips[0] for clips in self.groups.values() if len({self.of_clip[clip] for clip in clips}) > 1]
        if self._has_groups and torn:
            self.notes.append(
                f"the given splits tear {len(torn)} groups apart, which inflates the scores: {some_of(torn)}"
            )
        self._draw()

    def _keys(self, clip: str) -> list[str]:
        """A group's name sorts before a hash. Without one, a file's split follows its content, not its name."""
        return [*group_keys(clip, self._labels[clip].groups, self._config), f"sha256 {self._hashes.get(clip, clip)}"]

    def _contradictions(self) -> Iterator[str]:
        config, present = self._config, self._present
        for clip in (clip for clip, each in present.items() if len(each.splits) > 1):
            yield f"{clip} is in the splits {' and '.join(sorted(present[clip].splits))}. Keep one."
        # A clip without its group could land on the other side from the rest of it.
        lacking = [
            clip for clip, each in present.items() if each.tags is not None and not (each.groups or each.is_pseudo)
        ]
        if lacking and (config.group_column or any(each.groups for each in present.values())):
            column = config.group_column or "group"
            yield f"the column {column!r} is empty for {some_of(lacking)}. Fill it on every row."
        if config.group_pattern and (lacking := [c for c in present if pattern_group(c, config.group_pattern) is None]):
            yield f"data.group_pattern, {config.group_pattern}, does not match {some_of(lacking)}."

    def splits_with(self, *kinds: str) -> set[str]:
        """The splits that have something to score in clips of these kinds."""
        usable = (clip for clip, each in self._present.items() if each.tags and not each.is_pseudo)
        return {self.of_clip[clip] for clip in usable if self._labels[clip].supervision in kinds}

    def _classes(self, *kinds: str) -> dict[str, set[str]]:
        """Of each group that is wholly for training, and has clips of these kinds to score."""
        return {
            group: {tag for clip in clips if clip in self._hashes for tag in self._tags(clip, kinds)}
            for group, clips in self.groups.items()
            if all(self.of_clip[clip] == "train" for clip in clips)
            and any(self._labels[clip].supervision in kinds and not self._labels[clip].is_pseudo for clip in clips)
        }

    def _tags(self, clip: str, kinds: tuple[str, ...]) -> set[str]:
        own = self._labels[clip]
        return own.tags or set() if own.supervision in kinds and not own.is_pseudo else set()

    def _draw(self) -> None:
        """Without a test split both scored ones are drawn, and with one, validation if it lacks.

        A split that has no labels, such as a challenge's test/, is none that could be scored.
        """
        config, timed = self._config, self.splits_with("strong")
        given = self.splits_with("strong", "weak") - {"train"}
        has_validation = "validation" in (timed if "test" in timed else given)
        shares = {"test": 0 if given else config.test, "validation": 0 if has_validation else config.validation}
        self.unscorable = {clip for clip, split in self.of_clip.items() if split not in {"train", *given}}
        if not (wanted := [split for split, share in shares.items() if share]):
            return
        is_timed = given & timed if given else sum(map(bool, self._classes("strong").values())) > len(wanted)
        classes = self._classes("strong") if is_timed else self._classes("strong", "weak")
        if (count := sum(map(bool, classes.values()))) <= len(wanted) and not given:
            unit, remedy = (
                ("groups", "Make them finer") if self._has_groups else ("recordings", "Cut long ones into parts")
            )
            self.problems.append(f"the splits take {len(wanted) + 1} labelled {unit}, and it has {count}. {remedy}.")
        drawn = draw(classes, shares["test"], shares["validation"], config.seed)
        moves = cover_classes(drawn, classes, ["train", *wanted], config.seed)
        for group, split in (drawn := drawn | {group: split for group, (split, _) in moves.items()}).items():
            self.of_clip |= dict.fromkeys(self.groups[group], split)
        if made := [split for split in wanted if split in drawn.values()]:
            unit = "group" if self._has_groups else "file (set data.group_pattern if several come from one recording)"
            self.notes.append(f"{' and '.join(made)} clips were drawn with data.seed={config.seed}, by {unit}")
        elif given:
            self.notes.append(
                f"too few training clips have {'times' if is_timed else 'labels'} to draw validation clips"
            )
        if moved := [
            f"{some_of(self.groups[group], 1)} to {split} for {name!r}" for group, (split, name) in moves.items()
        ]:
            reason = "to give a rare class its only clip in a split, and go back once the draw gives it another"
            self.notes.append(f"{len(moved)} recordings or groups were moved {reason}: {some_of(moved, 20)}")
