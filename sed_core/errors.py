"""The two failures that users see as a message instead of a traceback."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the file, row or field, and the remedy."""


class JobError(RuntimeError):
    """A job could not finish although its input was valid."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    choices = list(valid)
    nearest = difflib.get_close_matches(name, choices, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(choices)}."
    return InputError(f"unknown {kind} {name!r}. {hint}")


def some_of(names: Iterable[str], shown: int = 3) -> str:
    """The first few names and a count of the rest, for a message."""
    every = list(names)
    rest = f" and {len(every) - shown} more" if len(every) > shown else ""
    return ", ".join(every[:shown]) + rest
