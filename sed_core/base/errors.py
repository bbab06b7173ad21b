"""The two failures that users see as a message instead of a traceback."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

MOST_SHOWN = 100


class InputError(ValueError):
    """Bad input. The message names the file, row or field, and the remedy. It may have several."""

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.args)))

    def __str__(self) -> str:
        if len(problems := self.problems) == 1:
            return problems[0]
        # A setting mends all the problems that name it, so a few of those stand for the rest.
        alike: dict[str, list[str]] = {}
        for problem in problems:
            alike.setdefault(remedy[0] if (remedy := re.search("--set .*", problem)) else problem, []).append(problem)
        shown = [
            line
            for same in alike.values()
            for line in (same if len(same) < 4 else [*same[:2], f"… and {len(same) - 2} more like these"])
        ]
        rest = [f"… and {len(shown) - MOST_SHOWN} more"] if len(shown) > MOST_SHOWN else []
        return "\n- ".join([f"{len(problems)} problems:", *shown[:MOST_SHOWN], *rest])


class JobError(RuntimeError):
    """A job could not finish although its input was valid."""


class Problems(list[str]):
    """Bad input gathered, so that one message can name it all."""

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.extend(error.problems)

    def refuse(self) -> None:
        if self:
            raise InputError(*self)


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
