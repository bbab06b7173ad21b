"""Asking YouTube no faster than it allows, and with the user's cookies."""

import os
import threading
import time
import warnings
from collections.abc import Callable
from http.cookiejar import Cookie, MozillaCookieJar

from sed_components.benchmark_data.catalogue import YOUTUBE_CLIPS_AN_HOUR
from sed_core.base.errors import InputError, JobError

# Seconds for which all requests pause after each refusal in a row. YouTube usually lifts a limit within an hour.
PAUSES = (60.0, 300.0, 900.0, *[3600.0] * 48)


class Pacer:
    """Shared by the threads of one download."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        text = os.environ.get("SEDLAB_YOUTUBE_CLIPS_AN_HOUR") or str(YOUTUBE_CLIPS_AN_HOUR)
        if not text.isdecimal() or not int(text):
            raise InputError(f"SEDLAB_YOUTUBE_CLIPS_AN_HOUR is {text!r}. Give a whole number above 0.")
        self.stopped, self._gap, self._tell, self._lock = threading.Event(), 3600 / int(text), tell, threading.Lock()
        self._next_turn = self._paused_at = 0.0
        self._refusals = 0

    def take_turn(self) -> float:
        """Waits for it, and returns its time."""
        while not self.stopped.is_set():
            with self._lock:
                if (early := self._next_turn - time.monotonic()) <= 0:
                    self._next_turn = time.monotonic() + self._gap
                    break
            self.stopped.wait(early)
        return time.monotonic()

    def note_answer(self, asked_at: float, refusal: str | None) -> None:
        with self._lock:
            if asked_at < self._paused_at:  # it was under way when the pause began
                return
            self._refusals = self._refusals + 1 if refusal else 0
            if self._refusals > len(PAUSES):
                remedy = "Run again later to resume, or sign in with SEDLAB_YOUTUBE_COOKIES"
                raise JobError(f"YouTube keeps limiting this address ({refusal}). {remedy}.")
            if refusal:
                self._paused_at, pause = time.monotonic(), PAUSES[self._refusals - 1]
                self._next_turn = self._paused_at + pause
                self._tell(f"YouTube is limiting this address, so the download pauses for {pause / 60:.0f} min")


def cookies() -> list[Cookie]:
    """Read here, since yt-dlp would write to the file, and print the lines that it cannot read."""
    if not (path := os.environ.get("SEDLAB_YOUTUBE_COOKIES")):
        return []
    jar = MozillaCookieJar()
    try:
        with warnings.catch_warnings(action="ignore"):
            jar.load(os.path.expanduser(path), ignore_discard=True, ignore_expires=True)
    except (OSError, ValueError):
        raise InputError("SEDLAB_YOUTUBE_COOKIES must be the path of a cookies file in Netscape's format.") from None
    for cookie in jar:
        cookie.expires = cookie.expires or None  # browsers write 0 for a session's
    return list(jar)
