"""What no rule can decide safely. Each question has a guess, which a short trial may overturn."""

from collections.abc import Mapping
from dataclasses import dataclass

from sed_pipelines.auto.derivation import Derivation

GUESSES, TRIAL_BUDGET = "guesses", 0.1
_LEAST_BUDGET = 0.5
_MUCH_OVERLAP = 0.05
# A trial is short and has one seed. To win, it must remove this share of the guesses' errors, and gain this much.
_SHARE_OF_ERRORS, _LEAST_GAIN = 0.1, 0.005


@dataclass(frozen=True)
class Question:
    """Whether the setting `key` stays on, as the rules left it."""

    topic: str
    key: str
    guess: bool
    reason: str
    is_open: bool = True

    @property
    def variant(self) -> str:
        """The trial in which this answer alone is not the guess."""
        return f"{'without' if self.guess else 'with'} {self.topic.lower()}"


def _questions(arm: Derivation) -> list[Question]:
    tagged = f"{arm.tagged_share:.0%} of the labelled audio has tags alone"
    overlap = f"classes overlap in {arm.corpus.overlap:.0%} of the time with events"
    mixes = arm.leans_on_tags or arm.corpus.overlap >= _MUCH_OVERLAP
    return [
        Question("Mixup", "train.augment.mixup", mixes, tagged if arm.leans_on_tags else overlap),
        Question("Pitch shifts", "train.augment.pitch", True, "they help unless classes differ by their pitch alone"),
        Question("Labels from loudness", "train.loss.foreground", arm.leans_on_tags, tagged, arm.leans_on_tags),
    ]


def variants(arm: Derivation) -> list[str]:
    """The trials to run."""
    if arm.config.derive != "recipe" or arm.config.budget < _LEAST_BUDGET or not arm.corpus.is_validation_timed:
        return []
    asked = [each.variant for each in _questions(arm) if each.is_open and not arm.is_kept(each.key)]
    return [GUESSES, *asked] if asked else []


def answer(arm: Derivation, scores: Mapping[str, float], variant: str = GUESSES) -> None:
    """By the trials' `scores`, or for a trial itself by its `variant`."""
    for question in _questions(arm):
        is_on, reason = question.guess != (variant == question.variant), question.reason
        if question.variant in scores:
            guessed, other = scores[GUESSES], scores[question.variant]
            is_overturned = other - guessed >= max(_LEAST_GAIN, _SHARE_OF_ERRORS * (1 - guessed))
            is_on, (on, off) = question.guess != is_overturned, (guessed, other)[:: 1 if question.guess else -1]
            reason += f"; in short trials, frame mAP was {on:.3f} with it and {off:.3f} without"
            reason += ", which overturns the guess" if is_overturned else ", so the guess stands"
        arm.choose(question.topic, reason, {question.key: arm[question.key] if is_on else None})
