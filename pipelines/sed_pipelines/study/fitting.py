"""An arm's settings that depend on its corpus. Every change is reported."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

from sed_core.base.errors import InputError, some_of
from sed_core.base.settings import Settings, require
from sed_core.corpus.clips import Corpus
from sed_core.corpus.facts import CorpusFacts
from sed_core.frontends.resolution import band_notes, resolution_notes
from sed_core.models.config import EsaNetConfig
from sed_core.postprocessing.config import PostprocessConfig
from sed_pipelines.study.settings import Arm
from sed_pipelines.study.user_components import with_real_sizes

# Clips up to this long are taken whole. A corpus with longer ones gets windows.
LONGEST_WHOLE_SECONDS, WINDOW_SECONDS = 12, 10.0
# The papers' way pads every clip to the longest, and attention grows with the square of that.
LONGEST_PADDED_SECONDS = 60
# Weak clips are scarce if each would be drawn over four times as often as a strong one.
SCARCE_TAGS = 0.25
CLICK_SECONDS = 0.02
_DERIVED_FRAMES = "run the study `auto`, or give this arm a derived front end with --set auto=front-end"
_FINER_FRAMES = "if they matter, lower features.hop or postprocess.median, or set train.target_gap"


class UnfitError(InputError):
    """An arm cannot run on a corpus."""


def window_stride(arm: Arm, facts: CorpusFacts) -> int | None:
    """In the features' frames, or None if each clip is one window. The margin is for rounding in the resampler."""
    features = arm.features
    is_long = facts.longest_seconds * features.sample_rate > features.samples + 0.4
    return arm.output_stride * arm.model.time_pool if is_long and features.pad == "window" else None


def _fit_length(arm: Arm, longest: float) -> tuple[Arm, list[str]]:
    features = arm.features
    if features.clip_seconds is None and features.pad == "window":
        whole = max(longest, features.grid.pooled(arm.model.pooled_frames).frame_seconds)
        features = replace(features, clip_seconds=whole if longest <= LONGEST_WHOLE_SECONDS else WINDOW_SECONDS)
    elif features.clip_seconds is None:
        if longest > LONGEST_PADDED_SECONDS:
            raise InputError(
                f"the longest clip lasts {longest:.1f} s, and the limit is {LONGEST_PADDED_SECONDS} s. "
                "Set features.pad=window"
            )
        features = replace(features, clip_seconds=longest)
    arm = replace(arm, features=features)
    if longest <= (seconds := features.clip_seconds or 0) + features.grid.frame_seconds:
        return arm, []
    clips = f"clips of up to {longest:.1f} s"
    if features.pad == "window":
        return arm, [f"{clips} are taken in overlapping windows of {seconds:g} s"]
    return arm, [f"{clips} are cut at features.clip_seconds ({seconds:g} s), and later events count as missed"]


def _fit_batch(arm: Arm, sizes: dict[str, int], is_own_layout: bool) -> tuple[Arm, list[str]]:
    batch, notes = arm.train.batch, []
    if batch.strong_as_weak is None:
        would_lose = not batch.strong and "strong" in sizes and (is_own_layout or "weak" not in sizes)
        batch = replace(batch, strong_as_weak=would_lose)
        if would_lose:
            notes.append("it trains on tags, so it takes the strong clips' too")
    absent = [kind for kind in batch.sizes if not sizes.keys() & batch.kinds_read(kind)]
    try:
        train = replace(arm.train, batch=replace(batch, **dict.fromkeys(absent, 0)))  # type: ignore[arg-type]
    except InputError as error:
        raise InputError(f"there are no {' or '.join(absent)} clips, and {error}") from None
    return replace(arm, train=train), notes + [
        f"there are no {kind} clips, so its batches hold none" for kind in absent
    ]


def _fit_scarce_tags(arm: Arm, seconds: dict[str, float]) -> tuple[Arm, list[str]]:
    """A few tagged clips in every batch are learnt by heart, and their losses outweigh all the strong clips'."""
    batch, loss = arm.train.batch, arm.train.loss
    if not (batch.follow_corpus and batch.strong and batch.weak) or batch.strong_as_weak:
        return arm, []
    # How much of an arm's usual attention to tags the corpus can fill.
    filled = (seconds["weak"] / seconds["strong"]) / (batch.weak / batch.strong)
    if filled >= SCARCE_TAGS:
        return arm, []
    weak = max(arm.model.members, round(batch.weak * filled))
    # Batch norm needs more than a clip or two.
    batch = replace(batch, strong=batch.strong + batch.weak - weak, weak=weak, separate=False)
    loss = replace(
        loss,
        supervised=replace(loss.supervised, weak_tags=loss.supervised.weak_tags * filled),
        fpsl=loss.fpsl and replace(loss.fpsl, weight=loss.fpsl.weight * filled),
        foreground=loss.foreground and replace(loss.foreground, weight=loss.foreground.weight * filled),
    )
    note = (
        f"few clips have tags alone, so a batch holds {weak} of them, and their losses have {filled:.1%} of the weight"
    )
    return replace(arm, train=replace(arm.train, batch=batch, loss=loss)), [note]


def _fit_clicks(arm: Arm, typical_lengths: list[float]) -> tuple[Arm, list[str]]:
    if not (arm.train.augment.clicks and any(0 < length < CLICK_SECONDS for length in typical_lengths)):
        return arm, []
    train = replace(arm.train, augment=replace(arm.train.augment, clicks=None))
    return replace(arm, train=train), ["some events are as short as a click, so it does not learn to ignore clicks"]


def _fit_time_mask(arm: Arm) -> tuple[Arm, list[str]]:
    """The published mask hides up to a fifth of ten seconds, and would leave nothing of a short window."""
    mask, most = arm.train.augment.time_mask, (arm.features.clip_seconds or 0) / 5
    if not (mask and arm.train.batch.strong and arm.features.pad == "window" and mask.seconds[1] > most):
        return arm, []
    augment = replace(
        arm.train.augment, time_mask=replace(mask, seconds=(mask.seconds[0] * most / mask.seconds[1], most))
    )
    note = f"train.augment.time_mask is shortened to a fifth of a window, {most:g} s"
    return replace(arm, train=replace(arm.train, augment=augment)), [note]


def _fit_to_front_end(arm: Arm) -> tuple[Arm, list[str]]:
    """A user's features are in no known unit, so what assumes decibels in mel bands is switched off."""
    train, normalise, off = arm.train, arm.normalise, list[str]()

    def without[S: Settings](section: S, prefix: str, *names: str) -> S:
        off.extend(f"{prefix}.{name}" for name in names if getattr(section, name))
        return replace(section, **dict.fromkeys(names))

    if arm.features.is_log_mel:
        return arm, []
    normalise = without(normalise, "normalise", "clamp_db", "range_db")
    augment = without(train.augment, "train.augment", "noise", "filter", "clicks")
    train = replace(train, augment=augment, loss=without(train.loss, "train.loss", "foreground"))
    notes = [f"{arm.features.kind} gives no decibels, so these are off: {', '.join(off)}"] if off else []
    return replace(arm, normalise=normalise, train=train), notes


def _fit_branches(arm: Arm, facts: CorpusFacts) -> tuple[Arm, list[str]]:
    """The classes by their events' median length, cut into groups of equal size."""
    if not isinstance(model := arm.model, EsaNetConfig) or not (model.duration_groups or model.branch_of):
        return arm, []
    lengths = facts.typical_seconds
    if model.branch_of:
        require(
            len(model.branch_of) == len(lengths), f"model.branch_of needs an entry for each of {len(lengths)} classes"
        )
        return arm, []
    require(all(lengths), "model.duration_groups needs strong training labels of every class")
    order, groups = sorted(range(len(lengths)), key=lengths.__getitem__), min(model.duration_groups or 1, len(lengths))
    branch_of = tuple(order.index(label) * groups // len(order) for label in range(len(order)))
    return replace(arm, model=replace(model, branch_of=branch_of)), []


def _fit_postprocessing(arm: Arm, is_timed: bool) -> tuple[Arm, list[str]]:
    config, train, notes = arm.postprocess, arm.train, []
    if not is_timed and config.searches:
        searched = [name for name in ("threshold", "median") if getattr(config, name) == "search"]
        config = replace(config, boxes=None, **{name: getattr(PostprocessConfig(), name) for name in searched})
        notes.append("no scored label has times, so post-processing is not searched")
    weights = train.loss.supervised
    trains_tags = train.batch.weak * weights.weak_tags or train.batch.strong * weights.strong_tags
    if not trains_tags and arm.model.pooling_power is None:
        if not is_timed:
            raise InputError("whole clips are scored, and no loss trains their scores. Set train.batch.weak above 0")
        notes += ["no loss trains the clips' scores, so they do not mask the frames'"] * config.mask_with_clip
        config = replace(config, mask_with_clip=False)
    return replace(arm, postprocess=config), notes


def fit_arm(arm: Arm, facts: CorpusFacts, where: str) -> tuple[Arm, list[str]]:
    """Returns the arm that runs, and notes on how it differs."""
    notes = []
    try:
        for fit in (
            partial(_fit_length, longest=facts.longest_seconds),
            lambda arm: (with_real_sizes(arm, len(facts.typical_seconds)), list[str]()),
            partial(_fit_batch, sizes=facts.sizes, is_own_layout=facts.is_own_layout),
            partial(_fit_scarce_tags, seconds=facts.seconds),
            partial(_fit_clicks, typical_lengths=facts.typical_seconds),
            _fit_time_mask,
            _fit_to_front_end,
            partial(_fit_branches, facts=facts),
            partial(_fit_postprocessing, is_timed=facts.is_timed),
        ):
            arm, changes = fit(arm)
            notes += changes
    except InputError as error:
        raise UnfitError(f"{where}: {error}.") from None
    if "validation" not in facts.sizes and arm.is_tuned:
        raise UnfitError(
            f"{where}: it chooses weights or post-processing on the validation split, and there is none. "
            "Add validation clips, or set train.selection=null and numbers for postprocess.threshold and .median."
        )
    return arm, notes


def arm_notes(fitted: Mapping[str, tuple[Arm, list[str]]], corpus: Corpus) -> list[str]:
    """From `fit_arm`'s results: how the arms were fitted, and which events they cannot resolve."""
    arms_by_note: dict[str, list[str]] = {}
    unresolved = cache(lambda *setup: list(resolution_notes(corpus, *setup)))
    for name, (arm, notes) in fitted.items():
        median = 1 if arm.postprocess.median == "search" or arm.postprocess.boxes else arm.postprocess.median
        frames = unresolved(arm.features.grid, arm.model.time_pool, median, bool(arm.train.target_gap))
        remedy = _FINER_FRAMES if arm.auto else _DERIVED_FRAMES
        for note in (*notes, *band_notes(corpus, arm.features), *(f"{problem}; {remedy}" for problem in frames)):
            arms_by_note.setdefault(note, []).append(name)
    return [f"{some_of(arms, 6)}: {note}" for note, arms in arms_by_note.items()]
