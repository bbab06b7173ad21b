"""Scoring against sed_scores_eval and sed_eval, side by side, and how it grows.

    python -m benchmarks.scoring [--golden FOLDER] [--copies 1 10] [--parts toolkits command resampling growth]

Both sides get one core, except in `resampling`, which gets two. Every pair of results is checked to agree.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.scoring_inputs import FRAME_SECONDS, PSDS, Case, generated_case, golden_case
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.postprocessing.postprocessor import fit_postprocessor
from sed_core.scoring import Scored, compare, score, scores_from_arrays

PARTS = ("toolkits", "command", "resampling", "growth")


def timed(call: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """The median time, and the result."""
    seconds = []
    for _ in range(repeats):
        start, result = time.perf_counter(), call()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds)), result


def scored(case: Case, **options: Any) -> Scored:
    return score(
        case.truth, case.durations, scores=scores_from_arrays(case.frames, case.classes, FRAME_SECONDS), **options
    )


def from_scratch(evaluation: Evaluation, metric: str) -> float:
    """A copy has none of the original's counts."""
    return replace(evaluation).value(metric).overall


def side_by_side(name: str, ours: tuple[float, float], theirs: tuple[float, float], tolerance: float) -> None:
    assert abs(ours[1] - theirs[1]) < tolerance, (name, ours, theirs)
    print(f"  {name:34} toolkit {theirs[0]:8.3f} s   sedlab {ours[0]:7.4f} s   {theirs[0] / ours[0]:6.1f}x", flush=True)


def against_toolkits(case: Case) -> None:
    import sed_eval
    from sed_scores_eval import intersection_based, io

    evaluation, repeats = scored(case).evaluation, 3 if len(case.frames) < 5000 else 1
    edges = np.round(np.arange(len(next(iter(case.frames.values()))) + 1) * FRAME_SECONDS, 6)
    tables = {clip: io.create_score_dataframe(values, edges, case.classes) for clip, values in case.frames.items()}
    for name, parameters in PSDS.items():
        seconds, (value, *_) = timed(
            partial(intersection_based.psds, tables, case.truth, case.durations, **parameters), repeats
        )
        side_by_side(
            f"{name}, sed_scores_eval", timed(partial(from_scratch, evaluation, name), 7), (seconds, value), 1e-9
        )

    lists: list[tuple[list[Any], list[Any]]] = [([], []) for _ in case.frames]
    for side, events in enumerate((evaluation.reference.events, evaluation.detections)):
        for clip, label, onset, offset in events.rows.tolist():
            lists[clip][side].append({"onset": onset / 1e6, "offset": offset / 1e6, "event_label": case.classes[label]})

    def event_f1() -> float:
        metrics = sed_eval.sound_event.EventBasedMetrics(case.classes, t_collar=0.2, percentage_of_length=0.2)
        for truth, found in lists:
            metrics.evaluate(truth, found)
        return metrics.results_class_wise_average_metrics()["f_measure"]["f_measure"]

    ours = timed(partial(from_scratch, evaluation, "event_f1_macro"), 7)
    side_by_side("event F1, sed_eval", ours, timed(event_f1, repeats), 2e-3)


def whole_command(case: Case) -> None:
    def output(*arguments: object) -> Any:
        return json.loads(
            subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, check=True).stdout
        )

    with tempfile.TemporaryDirectory() as name:
        case.write(folder := Path(name))
        files = [
            f"--{option}={folder / file}"
            for option, file in (("truth", "truth.tsv"), ("durations", "durations.tsv"), ("scores", "scores"))
        ]
        ours = timed(lambda: output("-m", "sed_pipelines", "score", *files, "--json")["psds1"], 3)
        side_by_side(
            "whole command, on a table a clip",
            ours,
            timed(lambda: output("-m", "benchmarks.scoring_inputs", folder, 1), 1),
            1e-9,
        )


def resampling(case: Case) -> None:
    a, b = scored(case), scored(case, median=3)
    seconds, _ = timed(lambda: compare(a, b, metrics=["psds1"]), 3)
    print(f"  1,000 paired resamples of PSDS1    {seconds:.2f} s")
    search = PostprocessConfig(threshold="search", median="search", edges="zeros", inclusive=True)
    validation = a.evaluation.scores, a.evaluation.reference.events
    seconds, _ = timed(lambda: fit_postprocessor(search, len(case.classes), validation, CollarConfig()), 3)
    print(f"  threshold and median search        {seconds:.2f} s", flush=True)


def growth() -> None:
    print("All nine metrics with a median of 7, from arrays in memory, on generated scores")
    for clips, classes, length in [
        (1000, 10, 10),
        (10_000, 10, 10),
        (1000, 40, 10),
        (1000, 400, 10),
        (3, 10, 3600),
        (30, 10, 3600),
        (3, 400, 3600),
    ]:
        case = generated_case(clips, classes, length)
        cells = sum(values.size for values in case.frames.values())
        seconds, _ = timed(partial(scored, case, median=7), 3 if cells < 1e7 else 1)
        tracemalloc.start()
        scored(case, median=7)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        size = f"{clips:6} clips of {length:4} s, {classes:3} classes"
        each = f"{seconds / cells * 1e9:4.0f} ns, {peak / cells:3.0f} bytes"
        print(f"  {size} {seconds:6.2f} s {peak / 1e6:6.0f} MB   a score: {each}", flush=True)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--golden", type=Path, default=Path(__file__).parents[2] / "shared/golden/scores")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options, cores = parser.parse_args(arguments), sorted(os.sched_getaffinity(0))
    warnings.simplefilter("ignore")
    for copies in options.copies:
        golden = options.golden.exists()
        case = golden_case(options.golden, copies) if golden else generated_case(1168 * copies, 10, 10)
        if not golden:  # the toolkits refuse overlapping references
            case.truth = {
                clip: list({event[2]: event for event in events}.values()) for clip, events in case.truth.items()
            }
        print(f"{len(case.frames)} clips of {options.golden if golden else 'generated scores'}")
        for part, run, count in (
            ("toolkits", against_toolkits, 1),
            ("command", whole_command, 1),
            ("resampling", resampling, 2),
        ):
            if part in options.parts:
                os.sched_setaffinity(0, cores[:count])
                run(case)
    if "growth" in options.parts:
        os.sched_setaffinity(0, cores[:1])
        growth()
    os.sched_setaffinity(0, cores)


if __name__ == "__main__":
    main()
