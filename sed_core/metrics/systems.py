"""Two systems, each with one or more seeds, compared on the clips that all of them have."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np

from sed_core.base.errors import InputError, some_of
from sed_core.base.timegrid import Ints
from sed_core.corpus.clips import LabelledSpan
from sed_core.corpus.events import Reference
from sed_core.corpus.names import clip_id
from sed_core.metrics.comparison import RESAMPLES, Difference, Replicates, differences, group_numbers, resample
from sed_core.metrics.config import FEWEST_CLIPS, require_metrics
from sed_core.metrics.evaluation import Evaluation

if TYPE_CHECKING:
    from pandas import DataFrame

ONE_SEED = "With one seed the interval covers the choice of clips only: training variance is not covered."


@dataclass(frozen=True)
class Comparison:
    """`metrics[name]` is the overall `Difference` of b from a, and `by_class[name][class]` a class's."""

    metrics: dict[str, Difference]
    by_class: dict[str, dict[str, Difference]]
    clips: int
    seeds: tuple[int, int]
    notes: list[str]

    @property
    def results(self) -> "DataFrame":
        """A row for each metric overall, with an empty `class`, and then for each of its classes."""
        from pandas import DataFrame

        every = {metric: {"": overall} | self.by_class.get(metric, {}) for metric, overall in self.metrics.items()}
        return DataFrame(
            [
                {"metric": metric, "class": name} | asdict(found)
                for metric, own in every.items()
                for name, found in own.items()
            ]
        )


def spans_by_clip(reference: Reference) -> dict[str, list[LabelledSpan]]:
    spans: dict[str, list[LabelledSpan]] = {clip: [] for clip in reference.clips}
    for clip, label, onset, offset in reference.events.rows.tolist():
        spans[reference.clips[clip]].append((reference.classes[label], onset, offset))
    return spans


def from_replicates(
    a: Mapping[int, Mapping[str, Replicates]], b: Mapping[int, Mapping[str, Replicates]], clips: int
) -> Comparison:
    """By seed and metric. Seeds are paired when both systems have the same ones."""
    paired, overall, by_class = a.keys() == b.keys(), {}, dict[str, dict[str, Difference]]()
    for metric in next(iter(a.values())):
        first, second = ([side[seed][metric] for seed in sorted(side)] for side in (a, b))
        found = differences(first, second, paired)
        overall[metric] = found.pop("")
        by_class |= {metric: found} if found else {}
    notes = [ONE_SEED] if 1 in (len(a), len(b)) else []
    every = [[each for seed in side.values() for each in seed.values()] for side in (a, b)]
    if (groups := every[0][0].groups) < clips:
        few = f" That is too few for a verdict, which takes {FEWEST_CLIPS}." if groups < FEWEST_CLIPS else ""
        notes.append(f"The {clips} clips come in {groups} groups, and the groups are resampled.{few}")
    if sum(not any(each.has_detections for each in side) for side in every) == 1:
        notes.append("One of the two systems detected nothing at its thresholds.")
    if rare := sorted(set().union(*(each.rare for each in every[0]))):
        few = f"Fewer than {FEWEST_CLIPS} {'groups' if groups < clips else 'clips'} hold {some_of(rare, 10)}"
        notes.append(f"{few}: such a class gets no verdict, and intervals of class means may be too narrow.")
    return Comparison(overall, by_class, clips, (len(a), len(b)), notes)


def compare_systems(
    a: Mapping[int, Evaluation], b: Mapping[int, Evaluation], metrics: Sequence[str] = (), resamples: int = RESAMPLES
) -> Comparison:
    """By seed. Without `metrics`, on all that both systems' outputs allow."""
    require_metrics(metrics)
    if resamples < 100:
        raise InputError("it takes at least 100 resamples.")
    every = [*a.values(), *b.values()]
    possible = [metric for metric in every[0].metrics if all(metric in each.metrics for each in every)]
    # A PSDS over fewer operating points is lower, whatever the system.
    if len({len(each.operating_points) for each in every}) > 1:
        possible = [metric for metric in possible if metric not in ("psds1", "psds2")]
    if (impossible := [metric for metric in metrics if metric not in possible]) or not possible:
        cause = "" if possible else " Were they scored on the same kind of labels?"
        raise InputError(
            f"the two systems' outputs do not allow comparing {some_of(impossible) or 'any metric'}.{cause}"
        )
    # Names with folders tell a corpus's clips apart. Files' own names are what systems from elsewhere share.
    same_names = all(each.reference.clips == every[0].reference.clips for each in every)
    name_of: Callable[[str], str] = str if same_names else clip_id
    truths = [{name_of(clip): spans for clip, spans in spans_by_clip(each.reference).items()} for each in every]
    if any(len(truth) < len(each.reference.clips) for truth, each in zip(truths, every, strict=True)):
        raise InputError("clips in different folders have the same name, so the systems' clips cannot be matched.")
    shared = sorted(set(truths[0]).intersection(*truths))
    if len(shared) < FEWEST_CLIPS or not any(truths[0][clip] for clip in shared):
        need = f"It takes at least {FEWEST_CLIPS}, and some events. Score both on the same split of the same data"
        raise InputError(f"too few clips: the systems share {len(shared)} clips. {need}.")
    if disputed := [clip for clip in shared if any(truth[clip] != truths[0][clip] for truth in truths)]:
        raise InputError(f"the systems were scored against different labels for {some_of(disputed)}.")

    def positions(evaluation: Evaluation) -> Ints:
        position = {name_of(clip): i for i, clip in enumerate(evaluation.reference.clips)}
        return np.array([position[clip] for clip in shared])

    groups = group_numbers([each.reference for each in every], list(map(positions, every)))
    first, second = (
        {seed: resample(each, metrics or possible, positions(each), resamples, groups) for seed, each in side.items()}
        for side in (a, b)
    )
    comparison = from_replicates(first, second, len(shared))
    if (total := len(set().union(*truths))) > len(shared):
        comparison.notes.append(
            f"The systems were scored on different clips: only the {len(shared)} of {total} that they share count."
        )
    return comparison
