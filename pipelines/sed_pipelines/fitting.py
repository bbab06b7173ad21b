"""An arm's settings that depend on its corpus. Every change is reported."""

from dataclasses import replace
from typing import Any

from sed_core.errors import InputError
from sed_core.timegrid import SECOND
from sed_pipelines.study import Arm

# Every clip is padded to the longest, and attention grows with the square of that.
LONGEST_WHOLE_CLIP_SECONDS = 60


class UnfitError(InputError):
    """An arm cannot run on a corpus."""


def fit_arm(arm: Arm, facts: dict[str, Any], where: str) -> tuple[Arm, list[str]]:
    """`facts` are the download step's. Returns the arm that runs, and notes on how it differs."""
    sizes, longest = facts["sizes"], facts["longest"] / SECOND
    features, batch, notes = arm.features, arm.train.batch, []
    if features.clip_seconds is None:
        if longest > LONGEST_WHOLE_CLIP_SECONDS:
            raise UnfitError(
                f"{where}: the longest clip lasts {longest:.1f} s, and the limit is {LONGEST_WHOLE_CLIP_SECONDS} s. "
                "Split the long recordings, or set features.clip_seconds."
            )
        features = replace(features, clip_seconds=longest)
    elif longest > features.clip_seconds + features.grid.frame_seconds:
        notes.append(
            f"clips of up to {longest:.1f} s are cut at features.clip_seconds ({features.clip_seconds:g} s), "
            "and later events count as missed"
        )
    if "validation" not in sizes and arm.is_tuned:
        raise UnfitError(
            f"{where}: it chooses weights or post-processing on the validation split, and there is none. "
            "Add audio/validation/, or set train.selection=null and numbers for postprocess.threshold and .median."
        )
    if batch.weak and not batch.strong and "weak" not in sizes and not batch.strong_as_weak:
        batch = replace(batch, strong_as_weak=True)
        notes.append("there are no weak clips, so it trains on the strong clips' tags")
    absent = [kind for kind in batch.sizes if not sizes.keys() & batch.kinds_read(kind)]
    try:
        train = replace(arm.train, batch=replace(batch, **dict.fromkeys(absent, 0)))  # type: ignore[arg-type]
        arm = replace(arm, features=features, train=train)
    except InputError as error:
        lacking = f"there are no {' or '.join(absent)} clips, and " if absent else ""
        raise UnfitError(f"{where}: {lacking}{error}.") from None
    return arm, notes + [f"there are no {kind} clips, so its batches hold none" for kind in absent]
