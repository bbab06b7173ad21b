"""`sedlab detect`"""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, cast

from rich.console import Console
from rich.progress import track

from sed_core.base import written
from sed_core.base.errors import InputError, Problems, some_of
from sed_core.base.formats import sha256_of
from sed_core.corpus.names import UNREADABLE_SUFFIXES, files_under, is_audio
from sed_core.labels import detections

if TYPE_CHECKING:
    from sed_core.detection import Detector
    from sed_core.frontends.config import Channel


@dataclass(frozen=True)
class Wanted:
    format: str
    out: Path | None
    # It was written with a slash at its end.
    out_is_folder: bool
    plots: Path | None
    threshold: float | None
    overwrite: bool
    bfloat16: bool
    channel: str | None
    trust_code: bool

    @property
    def folder(self) -> Path | None:
        return self.out if self.out and (self.out_is_folder or self.out.is_dir()) else None


def _recordings(given: Iterable[Path]) -> dict[Path, Path]:
    """Each file, with its path below the folder that all of them share."""
    files = []
    for path in given:
        if path.is_dir():
            names = [name for name in files_under(path) if is_audio(name) or name.lower().endswith(UNREADABLE_SUFFIXES)]
            if not names:
                raise InputError(f"{path} holds no audio files.")
            files += [path / name for name in names]
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"there is no file or folder {path}.")
    whole = {Path(os.path.abspath(file)): file for file in files}
    top = os.path.commonpath(
        [path if path.is_dir() else path.parent for path in map(Path, map(os.path.abspath, given))]
    )
    return {file: path.relative_to(top) for path, file in whole.items()}


def _targets(recordings: dict[Path, Path], folder: Path, ending: str) -> dict[Path, Path]:
    """A file for each recording. Where a.wav and a.flac lie together, their suffixes stay."""
    stems = Counter(name.with_suffix("") for name in recordings.values())
    return {
        audio: folder / f"{name if stems[name.with_suffix('')] > 1 else name.with_suffix('')}{ending}"
        for audio, name in recordings.items()
    }


def _label_files(recordings: dict[Path, Path], wanted: Wanted) -> dict[Path, Path | None]:
    """Where each recording's Raven or Audacity file goes. None is standard output."""
    if len(recordings) == 1 and (wanted.out is None or (wanted.out.suffix and not wanted.folder)):
        if wanted.out and wanted.out.suffix.lower() == ".csv":
            raise InputError(f"--format {wanted.format} has tabs, so {wanted.out} would be no CSV. End it in .txt.")
        return dict.fromkeys(recordings, wanted.out)
    if wanted.out is None or wanted.out.is_file():
        raise InputError(f"--format {wanted.format} writes a file for each recording. Give a folder as --out.")
    return dict(_targets(recordings, wanted.out, detections.ENDINGS[wanted.format]))


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    """Where the shell sends it to a file, that file goes on record as detections too, unless it held more before."""
    was_empty = (file := Path("/dev/stdout").resolve()).is_file() and not file.stat().st_size
    yield sys.stdout
    sys.stdout.flush()
    if was_empty:
        with suppress(OSError):
            written.record(file, sha256_of(file), "detections")


@contextmanager
def _writing(path: Path) -> Iterator[TextIO]:
    """The file appears only once it is whole."""
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(written.recording(path, "detections"))
            file = stack.enter_context(draft.open("w", encoding="utf-8", errors="surrogateescape", newline=""))
        except OSError as error:
            raise InputError(f"cannot write to {path}: {error.strerror}. Choose another --out.") from error
        yield file


def _require_free(labels: Iterable[Path | None], plots: Iterable[Path]) -> None:
    # They may be somebody's labels.
    if taken := [str(path) for path in labels if path and os.path.lexists(path)]:
        raise InputError(f"--out would replace {some_of(taken)}. Choose another, or give --overwrite.")
    written.require_replaceable(plots, "--plot")


def _detector(model: str, store: str, wanted: Wanted) -> "Detector":
    from sed_components.models import load_detector
    from sed_core.inference.device import prepare_process

    if not re.fullmatch(r"[1-9]\d*|auto|mean", channel := wanted.channel or "auto"):
        raise InputError(f"--channel {channel}: give a number from 1, mean or auto.")
    prepare_process(None)
    detector = replace(load_detector(model, store, trust_code=wanted.trust_code), bfloat16=wanted.bfloat16)
    if wanted.channel:
        detector = detector.with_channel(int(channel) if channel.isdigit() else cast("Channel", channel))
    return detector if wanted.threshold is None else detector.with_threshold(wanted.threshold)


def detect(model: str, audio: list[Path], store: str, wanted: Wanted) -> None:
    """A recording that cannot be read is named at the end, and costs none of the others."""
    recordings, is_table = _recordings(audio), wanted.format == "tsv"
    table = wanted.folder / "detections.tsv" if wanted.folder else wanted.out
    targets = {} if is_table else _label_files(recordings, wanted)
    plots = _targets(recordings, wanted.plots, ".png") if wanted.plots else {}
    if not wanted.overwrite:
        _require_free([table] if is_table else targets.values(), plots.values())

    from sed_core.audio.reading import audio_rate

    detector, problems, console, narrow = _detector(model, store, wanted), Problems(), Console(stderr=True), []
    features, delimiter = detector.model.recipe.features, "," if table and table.suffix.lower() == ".csv" else "\t"
    shows_bar = console.is_terminal and wanted.out is not None
    with _standard_output() if not table else _writing(table) if is_table else nullcontext(sys.stdout) as rows:
        rows.write(detections.line(detections.TSV_COLUMNS, delimiter) if is_table else "")
        for path in track(recordings, "Detecting", console=console, transient=True, disable=not shows_bar):
            with problems.caught():
                found = detector.detect(path)
                if audio_rate(path) / 2 < features.top_hz:
                    narrow.append(str(path))
                if is_table:
                    rows.writelines(detections.table_lines(str(path), found, delimiter))
                else:
                    raven = detections.raven_lines(found, features.min_hz, features.top_hz)
                    with _writing(target) if (target := targets[path]) else nullcontext(rows) as file:
                        file.writelines(raven if wanted.format == "raven" else detections.audacity_lines(found))
                if plots:
                    from sed_core.report.detection_plot import save_detection_plot

                    with written.recording(plots[path], "picture") as draft:
                        save_detection_plot(path, features, found, draft)
    if narrow:
        lack = f"lack part of the model's band, up to {features.top_hz / 1000:g} kHz"
        risk = "Unless it learnt from such audio, expect wrong classes"
        print(f"Warning: {len(narrow)} recordings {lack}: {some_of(narrow)}. {risk}.", file=sys.stderr)
    problems.refuse()
