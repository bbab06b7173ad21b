"""Frame scores as systems write them."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors import SafetensorError

from sed_core.base.errors import InputError
from sed_core.base.timegrid import LONGEST_SECONDS, Ints, microseconds
from sed_core.corpus.config import DataConfig
from sed_core.corpus.names import clip_id
from sed_core.corpus.scores import Scores
from sed_core.labels.tables import read_table, tables_in

SCORE_SUFFIXES = (".npz", ".safetensors")
# Frame times that were float32 meet only this closely, relative to their size.
_ROUNDING = 2e-7
_FRAME_RULE = "each frame must start at 0 s or later, where the one before ends, and end after it starts."


class _ClipScores(NamedTuple):
    origin: str
    classes: list[str]
    values: NDArray[np.float64]
    edges: Ints


def read_scores(path: Path, config: DataConfig = DataConfig()) -> Scores:
    """A folder with one table a clip, an `.npz`, or sedlab's own file."""
    if path.is_dir():
        return _read_folder(path, config)
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.suffix not in SCORE_SUFFIXES:
        raise InputError(f"{path}: scores are a folder with one table a clip, an .npz, or sedlab's .safetensors.")
    try:
        return _read_npz(path) if path.suffix == ".npz" else Scores.load(path)
    except InputError:
        raise
    except (SafetensorError, zipfile.BadZipFile, ValueError, TypeError, EOFError) as error:
        raise InputError(f"{path} cannot be read as scores: {error}") from error


def scores_from_arrays(
    frames: Mapping[str, ArrayLike] | Iterable[tuple[str, ArrayLike]], classes: Sequence[str], frame_seconds: float
) -> Scores:
    """From each clip's (frame, class) array. Frame i starts at i * `frame_seconds`."""
    pairs = [(str(clip), np.asarray(x)) for clip, x in (frames.items() if isinstance(frames, Mapping) else frames)]
    if not pairs:
        raise InputError("there are no clips among the scores.")
    for clip, values in pairs:
        if values.ndim != 2 or values.shape[1] != len(classes) or not len(values) or values.dtype.kind not in "biuf":
            raise InputError(
                f"the scores of {clip} have the shape {values.shape}, not (frames, {len(classes)}) numbers."
            )
    longest = max(len(values) for _, values in pairs)
    if not 1e-6 <= frame_seconds <= LONGEST_SECONDS / longest:
        raise InputError(f"frame_seconds is {frame_seconds}. Give the length of a frame in seconds.")
    edges, (clips, arrays) = microseconds(np.arange(longest + 1) * frame_seconds), zip(*pairs, strict=True)
    exact = [values.astype(np.result_type(values, np.float32), copy=False) for values in arrays]
    return Scores.from_clips(clips, list(map(str, classes)), exact, [edges[: len(values) + 1] for values in arrays])


def _read_npz(path: Path) -> Scores:
    with np.load(path, allow_pickle=False) as file:
        if missing := {"scores", "filenames", "classes", "frame_seconds"} - set(file):
            needed = "scores (clip, frame, class), filenames, classes and frame_seconds"
            raise InputError(f"{path} lacks {', '.join(sorted(missing))}. It needs {needed}.")
        scores, clips, classes = file["scores"], file["filenames"].astype(str), file["classes"].astype(str)
        if len(scores) != len(clips):
            raise InputError(f"{path} has scores for {len(scores)} clips, but {len(clips)} filenames.")
        # Through text, so that a float32 0.064 is 0.064.
        return scores_from_arrays(zip(clips, scores, strict=True), classes, float(str(file["frame_seconds"].flat[0])))


def scores_from_tables(tables: Mapping[str, Any]) -> Scores:
    """From sed_scores_eval's form: for each clip, a DataFrame with onset, offset and a column a class."""
    return _joined([(str(clip), _of_data_frame(f"the scores of {clip}", table)) for clip, table in tables.items()])


def _of_data_frame(origin: str, table: Any) -> _ClipScores:
    names = list(map(str, getattr(table, "columns", ())))
    if not {"onset", "offset"} < set(names) or not len(table):
        raise InputError(f"{origin} need the columns onset, offset and one a class, with a row a frame.")
    try:
        numbers = table.to_numpy(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{origin} are not all numbers: {error}.") from error
    onset, offset = (numbers[:, names.index(name)] for name in ("onset", "offset"))
    if (row := _first_wrong_frame(onset, offset)) is not None:
        raise InputError(f"{origin}, row {row}: {_FRAME_RULE}")
    columns = [i for i, name in enumerate(names) if name not in ("onset", "offset")]
    return _ClipScores(
        origin, [names[i] for i in columns], numbers[:, columns], microseconds(np.append(onset, offset[-1]))
    )


def _read_folder(folder: Path, config: DataConfig) -> Scores:
    paths = tables_in(folder)
    return _joined([(clip_id(path.stem), _read_clip(path, config)) for path in paths])


def _joined(clips: Sequence[tuple[str, _ClipScores]]) -> Scores:
    if not clips:
        raise InputError("there are no clips among the scores.")
    first, frames = clips[0][1], []
    for _, (origin, names, values, _) in clips:
        if sorted(names) != sorted(first.classes):
            odd = min(set(names) ^ set(first.classes), default="a repeated one")
            raise InputError(f"{origin} and {first.origin} differ in their classes, such as {odd!r}. Use the same.")
        frames.append(values if names == first.classes else values[:, [names.index(name) for name in first.classes]])
    return Scores.from_clips([clip for clip, _ in clips], first.classes, frames, [own.edges for _, own in clips])


def _first_wrong_frame(onset: NDArray[np.float64], offset: NDArray[np.float64]) -> int | None:
    joined = abs(onset - np.r_[onset[0], offset[:-1]]) <= 1.5e-6 + _ROUNDING * onset
    valid = joined & (onset >= 0) & (offset - onset > 1e-6) & (offset <= LONGEST_SECONDS)
    return None if valid.all() else int(valid.argmin())


def _read_clip(path: Path, config: DataConfig) -> _ClipScores:
    table = read_table(path, config)
    table.headings.require("onset", "offset")
    times = [table.columns["onset"], table.columns["offset"]]
    # A class may have a name that heads labels elsewhere, such as Event.
    columns = sorted({*table.headings.unread, *table.columns.values()} - {*times})
    numbers = table.numbers([*times, *columns])
    if not len(numbers) or not columns:
        raise InputError(f"{path} has no scores. It needs onset, offset and a column a class, with a row a frame.")
    onset, offset = (numbers[:, i] / table.per_second(column, config.time_unit) for i, column in enumerate(times))
    if (row := _first_wrong_frame(onset, offset)) is not None:
        raise table.error(table.rows[row][0], _FRAME_RULE)
    classes = [table.headings.names[i] for i in columns]
    return _ClipScores(str(path), classes, numbers[:, 2:], microseconds(np.append(onset, offset[-1])))
