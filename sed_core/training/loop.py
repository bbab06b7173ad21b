"""The training loop: updates, curves, and the choice of the weights to keep."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import torch

from sed_core.base.errors import JobError
from sed_core.training import schedule
from sed_core.training.feeding import Tensors
from sed_core.training.trainer import Trainer

CURVE_POINTS = 100
Report = Callable[[int, int, dict[str, float]], None]


@dataclass
class History:
    """All that the loop itself knows after `step`."""

    step: int = 0
    curves: dict[int, dict[str, float]] = field(default_factory=dict)
    kept_step: int = 0
    best_f1: float = -1.0
    checks_without_gain: int = 0
    # The weights of `kept_step`, and the loss terms summed since the curves' last point.
    best: Tensors = field(default_factory=dict)
    sums: torch.Tensor = field(default_factory=lambda: torch.zeros(()))


def train(
    trainer: Trainer,
    validate: Callable[[], float],
    report: Report,
    history: History | None = None,
    between_steps: Callable[[History], None] = lambda _: None,
) -> History:
    """Go on from `history`, or start, and leave the weights to keep in `trainer.scored`.

    `validate` gives their validation F1. `report` gets (step, steps, curve values), and is the only
    place where the loop waits for the device. `between_steps` is where a checkpoint can be taken.
    """
    config, steps, history = trainer.recipe.train, trainer.steps, history or History()
    selection, memory = config.selection, trainer.teacher_memory
    model = torch.nn.ModuleList([trainer.scored, trainer.normaliser])
    while history.step < steps and not (selection and history.checks_without_gain == selection.patience):
        history.step = step = history.step + 1
        scored_at = min(steps, math.ceil(step / selection.every) * selection.every) if selection else steps
        history.sums = history.sums + trainer.step(step, config.scored == "teacher" and scored_at - step < memory)
        if step == scored_at:
            trainer.prepare_for_scoring()
        if step % max(1, steps // CURVE_POINTS) == 0 or step == scored_at:
            point = _curve_point(trainer, step, (history.sums / (step - max(history.curves, default=0))).tolist())
            history.sums = torch.zeros(())
            if selection and step == scored_at:
                point["validation_event_f1"] = f1 = validate()
                history.checks_without_gain += 1
                if f1 > history.best_f1:
                    history.best_f1, history.kept_step, history.checks_without_gain = f1, step, 0
                    history.best = dict(copy.deepcopy(model.state_dict()))
            history.curves[step] = point
            report(step, steps, point)
        between_steps(history)
    if history.best:
        model.load_state_dict(history.best)
    else:
        history.kept_step = history.step
    return history


def _curve_point(trainer: Trainer, step: int, terms: list[float]) -> dict[str, float]:
    if not math.isfinite(sum(terms)):
        raise JobError(f"the loss was {sum(terms)} by step {step}. Lower train.optimiser.learning_rate.")
    return {
        **{f"loss_{name}": value for name, value in zip(trainer.term_names, terms, strict=True)},
        "learning_rate": schedule.learning_rate(trainer.recipe.train.optimiser, step, trainer.steps),
        "loss": sum(terms),
    }
