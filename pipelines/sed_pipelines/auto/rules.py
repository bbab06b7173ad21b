"""The order of the rules."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from sed_core.base.errors import InputError
from sed_core.corpus.fingerprint import CorpusFingerprint
from sed_core.models.config import CrnnConfig
from sed_pipelines.auto import front_end, recipe, trials
from sed_pipelines.auto.derivation import Decision, Derivation
from sed_pipelines.study.fitting import UnfitError
from sed_pipelines.study.settings import Arm


def _apply_rules(arm: Derivation) -> None:
    model, is_whole = arm.given.model, arm.config.derive == "recipe"
    is_shaped = is_whole and isinstance(model, CrnnConfig)
    # The CRNN that the rules shape gives a frame for each of the front end's.
    time_pool = 1 if is_shaped and not all(map(arm.is_kept, ("model.subframes", "model.pools"))) else model.time_pool
    front_end.choose_band(arm)
    front_end.choose_frames(arm, time_pool, chooses_mels=is_shaped and not arm.is_kept("model.pools"))
    front_end.choose_window(arm, time_pool, max(model.pooled_frames, recipe.MOST_POOLED_FRAMES))
    if is_whole:
        recipe.choose_length(arm, frame_cost=recipe.choose_network(arm) if is_shaped else 1)
        recipe.choose_sampling(arm)
        recipe.choose_augmentation(arm)
        recipe.choose_targets(arm)
        recipe.choose_postprocessing(arm, time_pool)
        arm.choose("Precision", "bfloat16 is quicker where the device has it", {"train.precision": None})


@contextmanager
def _refused_as_unfit(where: str) -> Iterator[None]:
    """A setting of the user's may contradict a derived one."""
    try:
        yield
    except InputError as error:
        raise UnfitError(f"{where}: with the settings that auto derives: {str(error).removeprefix(': ')}") from None


def derive(
    given: Arm, corpus: CorpusFingerprint, collar: float, where: str, scores: Mapping[str, float] | None = None
) -> tuple[Arm, list[Decision]]:
    """`scores` are the trials'. Without them, the guesses stand."""
    with _refused_as_unfit(where):
        _apply_rules(arm := Derivation(given, corpus, collar))
        if arm.config.derive == "recipe":
            trials.answer(arm, scores or {})
        return arm.arm, arm.decisions


def trial_arms(given: Arm, corpus: CorpusFingerprint, collar: float, where: str) -> dict[str, Arm]:
    """By variant. They are the same for any budget that has trials, so a larger one finds them in the store."""
    assert given.auto is not None
    keep = tuple(key for key in given.auto.keep if key not in ("train.steps", "train.epochs"))
    short = replace(given, auto=replace(given.auto, budget=trials.TRIAL_BUDGET, keep=keep))
    most_steps, arms = len(keep) < len(given.auto.keep) and given.train.steps, {}
    for variant in trials.variants(Derivation(given, corpus, collar)):
        with _refused_as_unfit(where):
            _apply_rules(derivation := Derivation(short, corpus, collar))
            trials.answer(derivation, {}, variant)
            train = (arm := derivation.arm).train
        arms[variant] = replace(arm, train=replace(train, steps=min(filter(None, [train.steps, most_steps]))))
    return arms
