"""Clips from YouTube. Each is kept as it comes, so that a stopped download goes on where it was."""

import logging
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt, wait_chain, wait_fixed

from sed_components.benchmark_data import seals
from sed_components.benchmark_data.transfer import Progress
from sed_components.benchmark_data.youtube_access import Pacer, cookies
from sed_core.base.errors import InputError, JobError, some_of
from sed_core.corpus.config import option

WATCH = "https://www.youtube.com/watch?v="
WORKERS = 6
# Seconds between tries.
WAITS = (2.0, 10.0)
# More failures than this, for no known reason, are the network's or yt-dlp's fault, not the videos'.
MOST_UNEXPLAINED = 0.01

_NAME = re.compile(r"Y?([\w-]{11})_(\d+(?:\.\d+)?)_(\d+(?:\.\d+)?)", re.ASCII)
# A rate limit also begins with "Video unavailable", so it is looked for first.
_LIMITED = re.compile(r"try again later|rate.limit|not a bot|captcha|\b429\b|content isn.t available", re.IGNORECASE)
_GONE = re.compile(
    r"video unavailable|video is (not |un|no longer )available|private video|video is private|been removed|terminated"
    r"|copyright|confirm your age|members.only|in your country|HTTP Error (404|410)",
    re.IGNORECASE,
)
_OUTAGE = re.compile(r"name resolution|failed to resolve|network is unreachable|no space left|quota", re.IGNORECASE)
_IS_GONE, _HAS_FAILED = "the video is gone", "the download failed"
_QUIET = logging.Logger("yt-dlp", logging.CRITICAL)


def require_tools() -> None:
    if not (find_spec("yt_dlp") and shutil.which("ffmpeg")):
        raise InputError(
            'clips from YouTube need ffmpeg on PATH, and yt-dlp: pip install ".[youtube]". Or give --data.'
        )
    cookies()


def _save(clip: str, path: Path) -> str:
    """Returns what went wrong, or nothing."""
    from yt_dlp import YoutubeDL
    from yt_dlp.utils import YoutubeDLError

    if (name := _NAME.fullmatch(clip)) is None:
        raise InputError(f"{clip!r} does not name a YouTube video with a start and an end. Check the label file.")
    video, start, end = name.groups()
    try:
        with YoutubeDL({"format": "bestaudio/best", "noplaylist": True, "logger": _QUIET, "color": "never"}) as ytdl:
            for cookie in cookies():
                ytdl.cookiejar.set_cookie(cookie)
            stream = ytdl.extract_info(WATCH + video, download=False)
    except YoutubeDLError as error:
        return str(error).removeprefix("ERROR: ")
    # YouTube refuses a stream until its advertisement would have played.
    time.sleep(max(0, (stream.get("available_at") or 0) - time.time()))
    # Decoding makes the cut exact. yt-dlp's own sections copy packets, which would shift the labels.
    headers = "".join(f"{key}: {value}\r\n" for key, value in stream.get("http_headers", {}).items())
    source = ["-protocol_whitelist", "http,https,tls,tcp,crypto", "-rw_timeout", "60000000", "-headers", headers]
    source += ["-ss", start, "-to", end, "-i", stream["url"]]
    draft = path.with_suffix(".part")
    target = [
        "-vn",
        "-ac",
        "1",
        "-sample_fmt",
        "s16",
        "-map_metadata",
        "-1",
        "-bitexact",
        "-f",
        "flac",
        f"file:{draft}",
    ]
    cut = subprocess.run(["ffmpeg", "-nostdin", "-y", "-v", "error", *source, *target], capture_output=True, text=True)
    # A connection that breaks gives a short clip and exit code 0, but not silence on standard error.
    if cut.returncode or re.search(r"premature|Input/output error|End of file|timed out", cut.stderr):
        return re.sub(r"https?://\S+", "the stream", cut.stderr.strip()) or "ffmpeg failed"
    seals.publish(draft, path)
    return ""


def _is_gone(problem: str) -> bool:
    return bool(_GONE.search(problem) and not _LIMITED.search(problem))


def _result(state: RetryCallState) -> str:
    return str(state.outcome and state.outcome.result())


def _in_turn(clip: str, path: Path, pacer: Pacer) -> str:
    """As `_save`, with a rate limit waited out."""
    while True:
        asked_at = pacer.take_turn()
        problem = "" if pacer.stopped.is_set() else " ".join(_save(clip, path).split())[:300]
        pacer.note_answer(asked_at, refusal := problem if _LIMITED.search(problem) else None)
        if not refusal:
            return problem


def _get(clip: str, folder: Path, pacer: Pacer) -> str:
    """Why the clip is missing, or nothing."""
    path, record = folder / f"{clip}.flac", folder / f"{clip}.gone"
    if seals.is_intact(path):
        return ""
    if record.exists() and (reason := record.read_text(encoding="utf-8", errors="replace")).startswith(_IS_GONE):
        return reason
    problem: str = Retrying(
        retry=retry_if_result(lambda problem: bool(problem) and not _is_gone(problem)),
        wait=wait_chain(*map(wait_fixed, WAITS)),
        stop=stop_after_attempt(len(WAITS) + 1),
        sleep=pacer.stopped.wait,  # type: ignore[arg-type]
        retry_error_callback=_result,
    )(_in_turn, clip, path, pacer)
    if _is_gone(problem):
        record.write_text(reason := f"{_IS_GONE}: {problem}", encoding="utf-8")
        return reason
    if _OUTAGE.search(problem) and "googlevideo" not in problem:  # one video's own host may be away
        raise JobError(f"{clip} could not be downloaded ({problem}). Mend that, and run again to resume.")
    return problem and f"{_HAS_FAILED}: {problem}"


def download_clips(
    clips: Sequence[str],
    folder: Path,
    progress: Progress,
    skip_failed: bool = False,
    tell: Callable[[str], None] = print,
) -> dict[str, str]:
    """Fill `folder` with `<clip>.flac`. Returns why each of the others is missing.

    A corpus is kept for good, so it lacks a clip only if the video is gone, or with `skip_failed`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    pacer, reasons, failed = Pacer(tell), dict[str, str](), list[str]()
    get = partial(_get, folder=folder, pacer=pacer)
    with ThreadPoolExecutor(WORKERS) as pool:
        try:
            for clip, reason in zip(clips, pool.map(get, clips), strict=True):
                reasons[clip] = reason
                failed += [clip] * reason.startswith(_HAS_FAILED)
                if len(failed) > MOST_UNEXPLAINED * len(clips):
                    raise JobError(f"{some_of(failed)}: {reason}. Upgrade yt-dlp, and run again to resume.")
                progress(len(reasons), len(clips))
            # A fault of a minute must not cost these clips for good.
            reasons.update(zip(failed, pool.map(get, failed), strict=True))
        finally:
            pacer.stopped.set()
    if not skip_failed and (failed := [clip for clip in failed if reasons[clip].startswith(_HAS_FAILED)]):
        remedy = f"Run again to retry them, or go on without them: {option(skip_failed_downloads=True)}"
        raise JobError(f"{len(failed)} clips are not gone, but {reasons[failed[0]]} ({some_of(failed)}). {remedy}.")
    return {clip: reason for clip, reason in reasons.items() if reason}
