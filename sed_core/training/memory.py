"""Saying what to change when a training runs out of memory."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from sed_core.base.errors import JobError
from sed_core.training.config import Recipe


@contextmanager
def explaining_memory(recipe: Recipe) -> Iterator[None]:
    """A smaller batch would give other results, so that choice is the user's."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        on_gpu = isinstance(error, torch.OutOfMemoryError) or bool(re.search("out of memory|_ALLOC_FAILED", str(error)))
        if not (on_gpu or isinstance(error, MemoryError) or re.search("can't allocate memory|bad_alloc", str(error))):
            raise
        batch = ", ".join(f"train.batch.{kind} ({size})" for kind, size in recipe.train.batch.sizes.items())
        lower = f"{batch} or features.clip_seconds ({recipe.features.clip_seconds:g})"
        where = "the GPU" if on_gpu else "the machine"
        raise JobError(
            f"{where} ran out of memory. Lower {lower}, or run fewer trainings at once with --jobs."
        ) from error
