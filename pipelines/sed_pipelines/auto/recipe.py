"""The rules for the batch, the network, the training and the post-processing."""

import math
from statistics import median

from sed_core.models.config import CrnnConfig
from sed_pipelines.auto.derivation import Derivation, duration

# The work of a budget of 1, in frames through the narrowest network: four to eight minutes of one core.
_WORK = 10_000_000
# By the network's width, what a frame costs.
_COSTS = {1: 1, 2: 2, 4: 6}
# A wider network needs this many frames of labelled audio for each unit of width, and the work for so many passes.
_FRAMES_FOR_WIDTH, _PASSES_FOR_WIDTH = 100_000, 15
# A member has had enough after this many passes over the labelled audio, and at least this many frames.
_PASSES, _LEAST_FRAMES = 25, 1_600_000
_USUAL_MEMBERS, _MOST_MEMBERS = 3, 8
# A tag tells less than times do, so a step on tags takes more frames.
_FRAMES_IN_STEP, _FRAMES_IN_TAGGED_STEP, _WINDOWS_IN_STEP = 2400, 3600, (6, 32)
_BANDS_LEFT, _LONG_WINDOW, MOST_POOLED_FRAMES = 4, 256, 4
_RARE, _SPARSE, _PRIORS = 0.1, 0.5, (0.002, 0.02)
_BOX_FRAMES, _CLOSE_FRAMES = (4, 7, 10, 20), 4


def _window_frames(arm: Derivation) -> int:
    return int(arm["features.clip_seconds"] * arm["features.sample_rate"] / arm["features.hop"]) + 1


def _shares_of_windows(arm: Derivation) -> list[float]:
    """For each class, roughly how many of the training windows hold it."""
    seconds = sum(arm.corpus.seconds.get(kind, 0) for kind in ("strong", "weak"))
    window = arm["features.clip_seconds"]
    found = (max(each.training_events, each.training_clips) * window / seconds for each in arm.corpus.classes)
    return [min(1, max(share, each.density)) for share, each in zip(found, arm.corpus.classes, strict=True)]


def _kinds_read(arm: Derivation) -> list[str]:
    """Without weak clips, an arm that takes no times learns from the strong clips' tags."""
    kinds: list[str] = [kind for kind in ("strong", "weak") if kind in arm.corpus.seconds]
    return list(filter(arm.reads, kinds)) or kinds


def _labelled_frames(arm: Derivation) -> float:
    seconds = sum(arm.corpus.seconds[kind] for kind in _kinds_read(arm))
    return float(seconds * arm["features.sample_rate"] / arm["features.hop"])


def _width(arm: Derivation) -> int:
    """The widest that the corpus can feed and the budget can train. A budget to spare widens it for any corpus."""
    frames, work = _labelled_frames(arm), arm.config.budget * _WORK

    def suits(width: int) -> bool:
        is_fed = frames >= _FRAMES_FOR_WIDTH * width or arm.config.budget >= _COSTS[width] ** 2
        return is_fed and work / _COSTS[width] >= _PASSES_FOR_WIDTH * width / 2 * frames

    return max([1, *filter(suits, _COSTS)])


def choose_network(arm: Derivation) -> int:
    """Returns what a frame costs."""
    width = _width(arm)
    is_long, excess = _window_frames(arm) > _LONG_WINDOW, max(1, arm["features.mels"] // _BANDS_LEFT)
    halvings = int(math.log2(excess))
    in_frequency = [2 ** ((halvings + later) // 3) for later in (2, 1, 0)]
    in_time = (arm["model.subframes"] or 1, 1) if arm.is_kept("model.subframes") else (2, 2 if is_long else 1)
    pools = [list(pool) for pool in zip((*in_time, 1, 1), (*in_frequency, 1), strict=True)]
    pools = arm.unless_kept("model.pools", pools)
    channels = [width * (32 if block == len(pools) - 1 else min(64, 16 * 2**block)) for block in range(len(pools))]
    settings = {"model.channels": channels, "model.pools": pools, "model.gru_width": 32 + 32 * width}
    frames = f"{_labelled_frames(arm) / 1e3:,.0f} k labelled frames"
    reason = f"{frames} and a budget of {arm.config.budget:g} suit a CRNN of width {width}"
    arm.choose("Network", reason, settings | {"model.subframes": math.prod(time for time, _ in pools)})
    return _COSTS[width]


def choose_length(arm: Derivation, frame_cost: int) -> None:
    """The batch, the steps and the ensemble, which share the budget."""
    corpus, budget, window = arm.corpus, arm.config.budget, _window_frames(arm)
    frames_in_step = _FRAMES_IN_TAGGED_STEP if arm.leans_on_tags else _FRAMES_IN_STEP
    windows = min(max(round(frames_in_step / window), _WINDOWS_IN_STEP[0]), _WINDOWS_IN_STEP[1])
    enough = max(_LEAST_FRAMES, _PASSES * _labelled_frames(arm))
    work, most = budget * _WORK / frame_cost, min(_MOST_MEMBERS, max(_USUAL_MEMBERS, int(_USUAL_MEMBERS * budget)))
    kept_sizes = (arm[key] for key in ("train.batch.strong", "train.batch.weak") if arm.is_kept(key))
    most, members, settings = min([most, *(max(1, size // _WINDOWS_IN_STEP[0]) for size in kept_sizes if size)]), 1, {}
    if isinstance(arm.given.model, CrnnConfig):
        settings["model.members"] = members = arm.unless_kept("model.members", min(most, max(1, int(work / enough))))

    # Half the batch for each kind of label, unless few clips have times. Fitting sees to few tags.
    timed = 0 if not arm.reads("strong") else max(1, round(windows * min(0.5, 2 * (1 - arm.tagged_share))))
    timed = windows if timed and not arm.reads("weak") else timed
    sizes = {"train.batch.strong": timed * members, "train.batch.weak": (windows - timed) * members}
    held = ", ".join(f"{duration(corpus.seconds[kind])} {kind}" for kind in _kinds_read(arm))
    reason = f"a step takes about {frames_in_step:,} frames for each network, and the audio is {held}"
    arm.choose("Batch", reason, sizes)

    frames = min(work / members, 1.5 * enough * math.sqrt(max(1, budget)))
    in_step = window * (arm["train.batch.strong"] + arm["train.batch.weak"]) / members
    reason = f"the budget pays for {work / 1e6:.3g} M frames, and a network has learnt most after {enough / 1e6:.3g} M"
    arm.choose("Training", reason, {"train.steps": max(1, round(frames / max(1, in_step)))} | settings)


def choose_sampling(arm: Derivation) -> None:
    shares = _shares_of_windows(arm)
    by_class = 0.5 if min(shares) < _RARE else None
    reason = f"the rarest class is in about {min(shares):.1%} of the windows, and under {_RARE:.0%} is rare"
    arm.choose("Sampling", reason, {"train.batch.by_class": by_class})


def choose_augmentation(arm: Derivation) -> None:
    events = f"the median class has {arm.corpus.typical_events:,.0f} training events"
    settings: dict[str, object] = {"shift": None, "stretch": None, "pitch": 0.06}
    reason = f"{events}, which is plenty, and a circular shift would break their rhythm"
    if arm.is_scarce:
        shift = {"std_seconds": round(arm["features.clip_seconds"] / 2, 4)}
        settings, reason = {"shift": shift, "stretch": 1.28, "pitch": 0.1}, f"{events}, so it must make up more"
    if arm["features.mels"] < 16:
        settings["filter"] = None
    arm.choose("Augmentation", reason, {f"train.augment.{name}": value for name, value in settings.items()})


def choose_targets(arm: Derivation) -> None:
    arm.choose(
        "Targets", "events that nearly touch must not merge", {"train.targets": "nearest", "train.target_gap": 2}
    )
    is_sparse = (share := median(_shares_of_windows(arm))) < _SPARSE
    reason = f"the median class is in about {share:.0%} of the windows, so a window's own score tells "
    settings: dict[str, object] = {
        "train.loss.supervised.strong_tags": 0.1 * is_sparse,
        "postprocess.mask_with_clip": is_sparse,
    }
    if isinstance(arm.given.model, CrnnConfig):
        density = median(arm.corpus.of_classes("density")) or _PRIORS[1]
        settings["model.prior"] = round(min(max(density, _PRIORS[0]), _PRIORS[1]), 3) if is_sparse else None
    arm.choose("Tags of windows", reason + ("much" if is_sparse else "little"), settings)


def choose_postprocessing(arm: Derivation, time_pool: int) -> None:
    frame = arm["features.hop"] * time_pool / arm["features.sample_rate"]
    gap = min(arm.corpus.of_classes("short_gap"), default=math.inf)
    settings: dict[str, object] = {"threshold": "search", "median": 1}
    if not arm.corpus.is_validation_timed:
        is_brief = min(arm.corpus.of_classes("short_event"), default=math.inf) < _CLOSE_FRAMES * frame
        reason = "no validation clip has times to tune on"
        settings = {"threshold": 0.5, "median": 1 if is_brief else 3, "boxes": None}
    elif arm.is_kept("postprocess.median"):
        reason = "bounding boxes would take the median filter's place"
        settings["boxes"] = None
    elif gap < _CLOSE_FRAMES * frame and not arm.is_scarce:
        reason = f"events follow each other within {duration(gap)}, and bounding boxes would join them"
        settings |= {"median": "search", "boxes": None}
    else:
        reason = "each class gets bounding boxes or a median filter, and a threshold, on validation"
        settings["boxes"] = {"seconds": [min(600, round(frames * frame, 6)) for frames in _BOX_FRAMES]}
    arm.choose("Post-processing", reason, {f"postprocess.{name}": value for name, value in settings.items()})
