"""Anybody's labels and outputs, checked and lined up for scoring."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from sed_core.base.errors import InputError, some_of
from sed_core.corpus.config import DataConfig
from sed_core.corpus.events import Events, Reference
from sed_core.corpus.names import clip_id
from sed_core.corpus.scores import Scores
from sed_core.corpus.splits import group_keys, merged_groups, pattern_group
from sed_core.labels.reading import ordered_classes
from sed_core.metrics.config import FIFTY_THRESHOLDS, MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.outputs.event_lists import EventList
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.postprocessing.postprocessor import fit_postprocessor


@dataclass
class Aligner:
    """Makes an `Evaluation` of one system's output. `notes` gathers what it repaired or assumed."""

    truth: EventList
    durations: Mapping[str, int] | None
    config: MetricsConfig
    data: DataConfig = DataConfig()
    notes: list[str] = field(default_factory=list)

    def scores(self, given: Scores, postprocess: PostprocessConfig, origin: str, partial: bool = False) -> Evaluation:
        """With `partial`, clips without scores are left out, not refused."""
        ids = list(map(clip_id, given.clips))
        for kind, names in (("clip", ids), ("class", given.classes)):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise InputError(f"{origin} has the {kind} {some_of(repeated)} more than once. Keep one.")
        self._refuse_strangers(ids, origin)
        if (missing := sorted(self.truth.events.keys() - set(ids))) and not partial:
            problem = f"has no scores for {len(missing)} clips of {self.truth.origin}: {some_of(missing)}"
            raise InputError(f"{origin} {problem}. Add them, or cut the truth to the clips that were scored.")
        if missing:
            self.notes.append(f"{origin} has no scores for {len(missing)} clips of the truth, which are left out")
        ends = given.edges[given.starts[1:] + np.arange(len(ids))]
        if self.durations is None:
            self.notes.append("no durations were given, so each clip lasts until its last frame ends")
        reference = self._reference(ids, given.classes, self.durations or dict(zip(ids, ends.tolist(), strict=True)))
        # Scores may go on past a short clip, as those of padded audio do, but not those of most clips.
        margin = 0.1 * reference.durations + 500_000
        if short := [ids[clip] for clip in np.flatnonzero(ends < reference.durations - margin)]:
            self.notes.append(f"the scores of {len(short)} clips end well before their duration: {some_of(short)}")
        if np.mean(ends > reference.durations + margin) > 0.5:
            self.notes.append("most clips' scores go on well past their duration; check the frame length")
        if given.values.max() > 1 or ((given.values < 0) & (given.values > -np.inf)).any():
            self.notes.append("some scores lie outside 0 to 1; only psds1 and psds2 are independent of their scale")
        scores = Scores(reference.clips, given.classes, given.values, given.starts, given.edges).with_classes(
            reference.classes
        )
        postprocessor = fit_postprocessor(postprocess, len(reference.classes), None, self.config.event)
        filtered, detections = postprocessor.apply(scores)
        if not len(detections):
            self.notes.append(f"nothing detected: no score is above the threshold of {postprocess.threshold}")
        return Evaluation(reference, detections, filtered, config=self.config)

    def detections(self, tables: Sequence[EventList], threshold: float) -> Evaluation:
        """One table, or one for each operating point."""
        for table in tables:
            self._refuse_strangers(table.events, table.origin)
        if self.durations is None and (len(tables) > 1 or self.config.segment.cut_to_duration):
            raise InputError("the clips' durations are needed. Give --durations: a table of filename and duration.")
        named = [table for table in tables if table.threshold is not None]
        for table in (table for table in tables if len(tables) > 1):
            if (named and table.threshold is None) or Path(table.origin).resolve() == Path(self.truth.origin).resolve():
                raise InputError(
                    f"{table.origin} does not look like detections at a threshold. Move it out of the folder."
                )
        if len(tables) == 1 and threshold not in (0.5, tables[0].threshold):
            raise InputError("a threshold needs frame scores or several tables. All rows of one table count.")
        clips, classes = sorted(self.truth.events), set().union(*(table.classes for table in tables))
        reference = self._reference(clips, classes, self.durations or dict.fromkeys(clips, 0))
        points = [self._events(table, reference.clips, reference.classes) for table in tables]
        chosen = [i for i, table in enumerate(tables) if len(tables) == 1 or table.threshold == threshold]
        if len(chosen) != 1:
            self.notes.append(f"F1 needs one table with the threshold {threshold:g} in its name; see --threshold")
        elif absent := [clip for clip in clips if clip not in tables[chosen[0]].events]:
            self.notes.append(f"{tables[chosen[0]].origin} omits {len(absent)} clips, whose events count as missed")
        if len(tables) == 1:
            self.notes.append("PSDS needs scores, or tables at several thresholds")
        evaluation = Evaluation(reference, points[chosen[0]] if len(chosen) == 1 else None, config=self.config)
        if len(tables) == 1:
            return evaluation
        self.notes.append(f"PSDS is over the {len(tables)} operating points given, so it is lower than over all")
        fifty = sorted(table.threshold or 0 for table in tables) == list(FIFTY_THRESHOLDS)
        return replace(evaluation, operating_points=points, at_fifty_thresholds=fifty)

    def _refuse_strangers(self, clips: Iterable[str], origin: str) -> None:
        if strangers := [clip for clip in clips if clip not in self.truth.events]:
            raise InputError(
                f"{origin} has {len(strangers)} clips that {self.truth.origin} does not: {some_of(strangers)}. "
                "List a clip without events there on a row of its own, or leave it out here."
            )

    def _reference(self, clips: Sequence[str], offered: Iterable[str], durations: Mapping[str, int]) -> Reference:
        if undated := [clip for clip in clips if clip not in durations]:
            raise InputError(f"the durations lack {len(undated)} clips of {self.truth.origin}: {some_of(undated)}.")
        truth = replace(self.truth, events={clip: self.truth.events[clip] for clip in clips})
        labelled, offered = truth.classes, set(offered)
        classes = ordered_classes(labelled | offered, f"{truth.origin} and the system's output")
        events = self._events(truth, clips, classes)
        if not len(events):
            raise InputError(f"{truth.origin} has no events in the scored clips, so there is nothing to score.")
        if offered and not offered & self.truth.classes:
            raise InputError(
                f"no class of the output ({some_of(sorted(offered))}) is in {truth.origin}. Use its names."
            )
        counts = dict(zip(classes, events.counts.sum(axis=0), strict=True))
        if unreferenced := [name for name in classes if not counts[name]]:
            self.notes.append(f"no references of {some_of(unreferenced, 10)}: left out of class means, kept in micro")
        if not offered:
            self.notes.append("nothing detected: the output holds no event")
        elif undetected := sorted(labelled - offered):
            self.notes.append(f"the output never has {some_of(undetected, 10)}, which scores 0")
        lengths = np.array([durations[clip] for clip in clips], np.int64)
        if self.durations and (late := np.count_nonzero(events.offset > lengths[events.clip])):
            self.notes.append(f"{truth.origin}: {late} events end after their clip, and are kept whole")
        if self.durations and (unused := len(self.durations.keys() - self.truth.events.keys())):
            self.notes.append(f"the durations list {unused} clips that the truth does not; their time does not count")
        if lengths.min() > 100 * events.offset.max():
            raise InputError(f"every duration is over 100 times the last offset in {truth.origin}. Give seconds.")
        return Reference(tuple(clips), classes, lengths, events, group_of=self._groups(clips))

    def _groups(self, clips: Sequence[str]) -> dict[str, str]:
        pattern = self.data.group_pattern
        if pattern and (lacking := [clip for clip in clips if pattern_group(clip, pattern) is None]):
            raise InputError(f"data.group_pattern, {pattern}, does not match {some_of(lacking)}.")
        if self.data.group_column and not self.truth.groups:
            raise InputError(f"{self.truth.origin} has no column {self.data.group_column!r}.")
        keys = {clip: own for clip in clips if (own := group_keys(clip, self.truth.groups.get(clip, ()), self.data))}
        return {clip: group for group, members in merged_groups(keys).items() for clip in members}

    def _events(self, given: EventList, clips: Sequence[str], classes: Sequence[str]) -> Events:
        index = {name: i for i, name in enumerate(classes)}
        rows = [(i, index[name], *span) for i, clip in enumerate(clips) for name, *span in given.events.get(clip, ())]
        events, repairs = Events.repaired(len(clips), len(classes), rows)
        self.notes += repairs.notes(given.origin)
        return events
