"""Ending a process that has stopped making progress, so that it does not hold its GPU for ever."""

import faulthandler
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def watchdog() -> Iterator[Callable[[], None]]:
    """Unless what it yields is called within SEDLAB_STALL_SECONDS, print each thread's stack and exit with 1.

    faulthandler's timer needs no interpreter lock, so it also ends a call that hangs in a driver.
    """
    limit, fed_at = float(os.environ.get("SEDLAB_STALL_SECONDS") or 0), -math.inf

    def feed() -> None:
        nonlocal fed_at
        if limit and time.monotonic() - fed_at > limit / 100:
            fed_at = time.monotonic()
            faulthandler.dump_traceback_later(limit, exit=True)

    feed()
    try:
        yield feed
    finally:
        if limit:
            faulthandler.cancel_dump_traceback_later()
