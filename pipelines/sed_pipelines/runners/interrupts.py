"""Ctrl-C and SIGTERM as a KeyboardInterrupt that comes at once."""

import os
import signal
import threading
from functools import cache


@cache
def interrupt_promptly() -> None:
    """The kernel may hand a signal to any thread, and the main one, which must answer it, would then go on waiting."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGURG, lambda *_: None)
    arrivals, sender = os.pipe()
    os.set_blocking(sender, False)
    signal.set_wakeup_fd(sender)

    def wake(main: int) -> None:
        while True:
            if os.read(arrivals, 1)[0] != signal.SIGURG:
                signal.pthread_kill(main, signal.SIGURG)

    threading.Thread(target=wake, args=(threading.get_ident(),), name="interrupts", daemon=True).start()
