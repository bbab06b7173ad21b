"""Inputs for the scoring benchmarks, and the toolkits' way of scoring them."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

COLLARS = {"onset_collar": 0.2, "offset_collar": 0.2, "offset_collar_rate": 0.2}
PSDS = {
    "psds1": {"dtc_threshold": 0.7, "gtc_threshold": 0.7, "alpha_st": 1},
    "psds2": {"dtc_threshold": 0.1, "gtc_threshold": 0.1, "cttc_threshold": 0.3, "alpha_ct": 0.5, "alpha_st": 1},
}
FRAME_SECONDS = 0.064


@dataclass
class Case:
    """Plain Python and numpy, by clip: (frame, class) scores, (onset, offset, class) events, and seconds."""

    classes: list[str]
    frames: dict[str, np.ndarray]
    truth: dict[str, list[tuple[float, float, str]]]
    durations: dict[str, float]

    def write(self, folder: Path) -> None:
        """As a DCASE system does: one table a clip."""
        (folder / "scores").mkdir()
        for clip, values in self.frames.items():
            edges = np.round(np.arange(len(values) + 1) * FRAME_SECONDS, 6)
            lines = [["onset", "offset", *self.classes], *np.column_stack([edges[:-1], edges[1:], values]).tolist()]
            (folder / f"scores/{clip}.tsv").write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
        rows = [(clip, *event) for clip, events in self.truth.items() for event in events or [("", "", "")]]
        truth = "".join("{}.wav\t{}\t{}\t{}\n".format(*row) for row in rows)
        (folder / "truth.tsv").write_text("filename\tonset\toffset\tevent_label\n" + truth)
        durations = "".join(f"{clip}.wav\t{seconds}\n" for clip, seconds in self.durations.items())
        (folder / "durations.tsv").write_text("filename\tduration\n" + durations)


def golden_case(folder: Path, copies: int) -> Case:
    """Scores for DESED's validation labels after a median of 7. Further copies are scaled, so they add new values."""
    from scipy.ndimage import median_filter

    from sed_core.corpus.names import clip_id
    from sed_core.labels.reading import read_durations, read_labels

    file = np.load(folder / "desed_validation_scores.npz")
    scores, ids = median_filter(file["scores"], (1, 7, 1)), list(map(clip_id, file["filenames"]))
    events, durations = read_labels(folder / "ground_truth.tsv").events, read_durations(folder / "durations.tsv")
    case = Case(list(map(str, file["classes"])), {}, {}, {})
    for copy in range(copies):
        for number, (clip, values) in enumerate(zip(ids, scores ** np.float32(1 + copy / 100), strict=True)):
            name = f"clip{copy}-{number}"
            case.frames[name], case.durations[name] = values, durations[clip] / 1e6
            case.truth[name] = [(onset / 1e6, offset / 1e6, label) for label, onset, offset in events[clip]]
    return case


def generated_case(clips: int, classes: int, seconds: float) -> Case:
    """Noisy scores around four events in every ten seconds."""
    rng, frames = np.random.default_rng(0), int(seconds / FRAME_SECONDS)
    case = Case([f"class{label}" for label in range(classes)], {}, {}, {})
    for clip in (f"clip{number}" for number in range(clips)):
        logits, case.truth[clip] = rng.standard_normal((frames, classes), np.float32) - 3, []
        for onset in rng.uniform(0, seconds - 2, round(0.4 * seconds)):
            offset, label = onset + rng.uniform(0.25, 2), rng.integers(classes)
            logits[int(onset / FRAME_SECONDS) : int(offset / FRAME_SECONDS), label] += rng.uniform(1, 6)
            case.truth[clip].append((round(onset, 3), round(offset, 3), case.classes[label]))
        case.frames[clip], case.durations[clip] = 1 / (1 + np.exp(-logits)), seconds
    return case


def toolkit_script(folder: Path, jobs: int) -> dict[str, Any]:
    """What a user of sed_scores_eval would write to get its metrics from files. It has no 50-threshold PSDS."""
    from sed_scores_eval import collar_based, intersection_based, io, segment_based

    scores = {path.stem: io.read_sed_scores(path) for path in (folder / "scores").iterdir()}
    truth, durations = (
        io.read_ground_truth_events(folder / "truth.tsv"),
        io.read_audio_durations(folder / "durations.tsv"),
    )
    values = {
        name: intersection_based.psds(scores, truth, durations, **each, num_jobs=jobs)[0] for name, each in PSDS.items()
    }
    f1 = {
        "event_f1_macro": collar_based.fscore(scores, truth, 0.5, **COLLARS, num_jobs=jobs),
        "segment_f1_macro": segment_based.fscore(scores, truth, durations, 0.5, segment_length=1.0, num_jobs=jobs),
        "intersection_f1": intersection_based.fscore(
            scores, truth, 0.5, dtc_threshold=0.5, gtc_threshold=0.5, num_jobs=jobs
        ),
    }
    return values | {name: result[0]["macro_average"] for name, result in f1.items()}


if __name__ == "__main__":
    print(toolkit_script(Path(sys.argv[1]), int(sys.argv[2]))["psds1"])
