"""The training loop: updates, curves, and the choice of the weights to keep."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import torch

from sed_core.errors import JobError
from sed_core.training import schedule
from sed_core.training.trainer import Trainer

CURVE_POINTS = 100

Report = Callable[[int, int, dict[str, float]], None]


@dataclass
class History:
    curves: dict[int, dict[str, float]] = field(default_factory=dict)
    last_step: int = 0
    kept_step: int = 0


def train(trainer: Trainer, validate: Callable[[], float], report: Report) -> History:
    """Leave the weights to keep in `trainer.scored`.

    `validate` gives their validation event F1. `report` gets (step, steps, curve values), and is the only
    place where the loop waits for the device.
    """
    config, steps = trainer.recipe.train, trainer.steps
    selection, memory = config.selection, trainer.teacher_memory
    model = torch.nn.ModuleList([trainer.scored, trainer.normaliser])
    history, report_every = History(), max(1, steps // CURVE_POINTS)
    best_f1, best_state, checks_without_gain = -1.0, None, 0
    sums = torch.zeros(len(trainer.term_names), device=trainer.device)
    for step in range(1, steps + 1):
        scored_at = min(steps, math.ceil(step / selection.every) * selection.every) if selection else steps
        sums += trainer.step(step, config.scored == "teacher" and scored_at - step < memory)
        if step % report_every and step != scored_at:
            continue
        point = _curve_point(trainer, step, (sums / (step - history.last_step)).tolist())
        sums.zero_()
        if selection and step == scored_at:
            point["validation_event_f1"] = f1 = validate()
            checks_without_gain += 1
            if f1 > best_f1:
                best_f1, best_state, checks_without_gain = f1, copy.deepcopy(model.state_dict()), 0
                history.kept_step = step
        history.curves[step], history.last_step = point, step
        report(step, steps, point)
        if selection and checks_without_gain == selection.patience:
            break
    if best_state is None:
        history.kept_step = history.last_step
    else:
        model.load_state_dict(best_state)
    return history


def _curve_point(trainer: Trainer, step: int, terms: list[float]) -> dict[str, float]:
    if not math.isfinite(sum(terms)):
        raise JobError(f"the loss was {sum(terms)} by step {step}. Lower train.optimiser.learning_rate.")
    return {
        "loss": sum(terms),
        **{f"loss_{name}": value for name, value in zip(trainer.term_names, terms, strict=True)},
        "learning_rate": schedule.learning_rate(trainer.recipe.train.optimiser, step, trainer.steps),
    }
