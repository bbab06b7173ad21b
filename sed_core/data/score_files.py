"""Frame scores as systems write them."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors import SafetensorError

from sed_core.data.config import DataConfig
from sed_core.data.names import clip_id
from sed_core.data.scores import Scores
from sed_core.data.tables import read_table, tables_in
from sed_core.errors import InputError
from sed_core.timegrid import LONGEST_SECONDS, Ints, microseconds

SCORE_SUFFIXES = (".npz", ".safetensors")
# Frame times that were float32 meet only this closely, relative to their size.
_ROUNDING = 2e-7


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


def _read_folder(folder: Path, config: DataConfig) -> Scores:
    paths, classes = tables_in(folder), list[str]()
    frames, edges = [], []
    for path in paths:
        names, values, times = _read_clip(path, config)
        classes = classes or names
        if sorted(names) != sorted(classes):
            odd = min(set(names) ^ set(classes), default="a repeated one")
            raise InputError(f"{path} and {paths[0].name} differ in their classes, such as {odd!r}. Use the same.")
        frames.append(values if names == classes else values[:, [names.index(name) for name in classes]])
        edges.append(times)
    return Scores.from_clips([clip_id(path.stem) for path in paths], classes, frames, edges)


def _read_clip(path: Path, config: DataConfig) -> tuple[list[str], NDArray[np.float64], Ints]:
    table = read_table(path, config)
    table.headings.require("onset", "offset")
    times = [table.columns["onset"], table.columns["offset"]]
    # A class may have a name that heads labels elsewhere, such as Event.
    columns = sorted({*table.headings.unread, *table.columns.values()} - {*times})
    numbers = table.numbers([*times, *columns])
    if not len(numbers) or not columns:
        raise InputError(f"{path} has no scores. It needs onset, offset and a column a class, with a row a frame.")
    onset, offset = (numbers[:, i] / table.per_second(column, config.time_unit) for i, column in enumerate(times))
    joined = abs(onset - np.r_[onset[0], offset[:-1]]) <= 1.5e-6 + _ROUNDING * onset
    valid = joined & (onset >= 0) & (offset - onset > 1e-6) & (offset <= LONGEST_SECONDS)
    if not valid.all():
        problem = "each frame must start at 0 s or later, where the one before ends, and end after it starts."
        raise table.error(table.rows[int(valid.argmin())][0], problem)
    return [table.headings.names[i] for i in columns], numbers[:, 2:], microseconds(np.append(onset, offset[-1]))
