"""A training between two steps, as a file. Batches, augmentation and schedules follow from the step's number."""

import copy
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch

from sed_core.base import formats
from sed_core.training.feeding import Tensors
from sed_core.training.loop import History
from sed_core.training.trainer import Trainer


def snapshot(trainer: Trainer, history: History, notes: Mapping[str, Any]) -> Callable[[Path], None]:
    """A function that writes the present state, also while the training goes on. `load_checkpoint` returns `notes`."""
    parts = trainer.state() | {"best": history.best, "loop": {"sums": history.sums}}
    arrays = {
        f"{part}/{name}": x.detach().to("cpu", copy=True).numpy()
        for part, own in parts.items()
        for name, x in own.items()
    }
    numbers = copy.deepcopy({name: value for name, value in vars(history).items() if name not in ("best", "sums")})
    return lambda path: formats.write_arrays(path, "checkpoint", arrays, {"history": numbers, "notes": notes})


def load_checkpoint(path: Path, trainer: Trainer) -> tuple[History, dict[str, Any]]:
    """Into a trainer that has taken no step."""
    (arrays, header), parts = formats.read_arrays(path, "checkpoint"), dict[str, Tensors]()
    for key, array in arrays.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = torch.from_numpy(array).clone()
    trainer.restore(parts)
    numbers = header["history"] | {"curves": {int(step): point for step, point in header["history"]["curves"].items()}}
    return History(**numbers, best=parts.get("best", {}), sums=parts["loop"]["sums"].to(trainer.device)), header[
        "notes"
    ]
