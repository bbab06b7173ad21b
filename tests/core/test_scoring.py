"""The Python interface, on the inputs where the reference toolkits go wrong or refuse."""

import json

import numpy as np
import pytest

from sed_core.metrics.config import METRICS
from sed_core.outputs.score_files import read_scores
from sed_core.scoring import InputError, score, scores_from_arrays
from support.cases import by_clip, random_case
from support.shared import shared

DOG = (1.0, 2.0, "Dog")
PERFECT = dict.fromkeys(METRICS, 1.0)


def frames_of(clips, classes=("Dog",)):
    """Scores that are 1 during the given events, in 0.1 s frames of a 4 s clip."""
    frames = {clip: np.zeros((40, len(classes))) for clip in clips}
    for clip, events in clips.items():
        for onset, offset, label in events:
            frames[clip][round(onset * 10) : round(offset * 10), classes.index(label)] = 1
    return scores_from_arrays(frames, classes, 0.1)


def says(scored, text):
    return any(text in note for note in scored.notes)


@pytest.mark.parametrize(
    ("events", "note"),
    [
        ([(1, 1.7, "Dog"), (1.2, 2, "Dog"), (1.3, 1.4, "Dog")], "merged 2"),
        ([(1.5, 2, "Dog"), (1, 1.5, "Dog")], "merged 1"),
        ([DOG, DOG], "dropped 1 duplicate"),
        ([DOG, (3, 3, "Dog")], "dropped 1 events of no length"),
    ],
)
def test_references_and_detections_are_repaired_and_it_is_said(events, note):
    as_truth, as_output = (
        score({"a": events}, scores=frames_of({"a": [DOG]})),
        score({"a": [DOG]}, detections={"a": events}),
    )
    assert as_truth.metrics == pytest.approx(PERFECT)
    assert set(as_output.metrics.values()) == {1}
    assert says(as_truth, f"the truth: {note}")
    assert says(as_output, f"the detections: {note}")


def test_a_duplicate_detection_does_not_cover_twice():
    assert score({"a": [DOG]}, detections={"a": [(1, 1.3, "Dog")] * 2}).metrics["intersection_f1"] == 0


def test_events_after_the_clip_count_as_given():
    late_truth = score({"a": [(1, 6, "Dog")]}, {"a": 2}, detections={"a": [DOG]})
    assert late_truth.metrics["intersection_f1"] == 0
    assert says(late_truth, "1 events end after their clip")
    assert score({"a": [DOG]}, {"a": 2.5}, detections={"a": [DOG, (3, 4, "Dog")]}).metrics["intersection_f1"] == 2 / 3
    assert score({"a": [DOG]}, {"a": 2.5}, scores=frames_of({"a": [DOG, (3, 4, "Dog")]})).metrics["psds1"] == 0


def test_an_empty_clip_has_no_events_and_its_duration_counts():
    truth, durations = {"a": [DOG], "b": []}, {"a": 4, "b": 68}
    assert score(truth, durations, scores=frames_of(truth)).metrics == pytest.approx(PERFECT)
    # One false positive in 72 s is 50 an hour, which is half of the range.
    assert score(truth, durations, scores=frames_of({"a": [DOG], "b": [DOG]})).metrics["psds1"] == pytest.approx(0.5)


def test_a_class_without_references_is_left_out_of_means_but_not_of_micro():
    scored = score({"a": [DOG]}, scores=frames_of({"a": [DOG, (1, 2, "Cat")]}, ("Cat", "Dog")))
    assert scored.metrics == pytest.approx(PERFECT | {"event_f1_micro": 2 / 3, "segment_f1_micro": 2 / 3})
    assert list(scored.by_class["psds2"]) == ["Dog"]
    assert says(scored, "no references of Cat")


@pytest.mark.parametrize(
    "output",
    [{"detections": {"a": [DOG]}}, {"detections": {"a": [DOG, (0, 0.5, "Cat")]}}, {"scores": frames_of({"a": [DOG]})}],
)
def test_a_class_that_is_never_found_scores_0_and_stays_in_the_mean(output):
    scored = score({"a": [DOG, (3, 4, "Cat")]}, **output, settings={"psds1.alpha_st": 0})
    for metric in {"event_f1_macro", "segment_f1_macro", "intersection_f1", "psds1"} & scored.metrics.keys():
        assert (scored.metrics[metric], scored.by_class[metric]) == (0.5, {"Cat": 0, "Dog": 1})


def test_no_detections_at_all_score_0():
    assert set(score({"a": [DOG]}, detections={}).metrics.values()) == {0}
    assert set(
        score({"a": [DOG]}, scores=scores_from_arrays({"a": np.full((4, 1), -np.inf)}, ["Dog"], 1)).metrics.values()
    ) == {0}


def test_a_clip_that_a_table_omits_is_missed_and_it_is_said():
    scored = score({"a": [DOG], "b": [DOG]}, detections={"a": [DOG]})
    assert scored.metrics["event_f1_macro"] == 2 / 3
    assert says(scored, "omits 1 clips")


def test_names_lose_folder_and_audio_suffix_but_no_other_dot_and_none_is_a_name():
    truth = {"Y1_0.000_10.000.wav": [(1, 2, "none")], "Y1_0.000_10.500": []}
    output = {"x/Y1_0.000_10.000": [(1, 2, "none")], "Y1_0.000_10.500.flac": []}
    assert score(truth, scores=frames_of(output, ("none",))).metrics == pytest.approx(PERFECT)


def test_values_exactly_on_a_limit_pass_and_a_score_on_the_threshold_is_off():
    def value(metric, truth, found, **settings):
        return score({"a": [(*truth, "Dog")]}, detections={"a": [(*found, "Dog")]}, settings=settings).metrics[metric]

    assert [value("event_f1_macro", (0.6, 2), (onset, 2)) for onset in (0.8, 0.800001)] == [1, 0]
    assert [
        value("intersection_f1", (2.2, 3.2), (2.2, end), **{"intersection.gtc": 0.7}) for end in (2.9, 2.899999)
    ] == [1, 0]
    assert value("segment_f1_macro", (0.3, 0.6), (0.3, 0.4), **{"segment.seconds": 0.1}) == 2 / (3 + 1)
    assert score({"a": [DOG]}, scores=frames_of({"a": [DOG]}), threshold=1).metrics["event_f1_macro"] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"truth": {"a": [(2, 1, "Dog")]}}, "onset after its offset"),
        ({"truth": {"a": [(-1, 1, "Dog")]}}, "a has the time -1"),
        ({"truth": {"a": [(np.nan, np.nan, "Dog")]}}, "a has the time nan"),
        ({"truth": {"a": [DOG], "b": []}}, "no scores for 1 clips of the truth: b"),
        ({"truth": {"b": [DOG]}}, "has 1 clips that the truth does not: a"),
        ({"truth": {"a": []}}, "has no events"),
        ({"truth": {"a": [(1, 2, "dog")]}}, "differ only by case"),
        ({"truth": {"a": [(1, 2, "0")]}}, "no class of the output"),
        ({"scores": None, "detections": {"z": [DOG]}}, "has 1 clips that the truth does not: z"),
        ({"scores": None, "detections": {}, "median": 3}, "needs frame scores"),
        ({"scores": frames_of({"a": [], "a.wav": []})}, "the clip a more than once"),
        ({"durations": {"b": 4}}, "the durations lack 1 clips"),
        ({"durations": {"a": 0}}, "the duration of a is 0"),
        ({"settings": {"psds1.dtc": 0}}, "dtc must be above 0"),
        ({"settings": {"event.colar": 1}}, "Did you mean 'collar'"),
        ({"durations": {"a": 4000}}, "Give seconds"),
        ({"truth": {"a": [("Dog", 1, 2)]}}, "a has the time Dog"),
        ({"scores": None, "detections": {}, "threshold": 0.9}, "a threshold needs frame scores"),
        ({"median": 2}, "median must be odd"),
        ({"detections": {}}, "either scores or detections"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        score(**{"truth": {"a": [DOG]}, "scores": frames_of({"a": [DOG]})} | arguments)


def test_scores_that_stop_early_and_durations_that_do_not_count_are_said():
    truth = {"a": [DOG], "b": [], "c": []}
    scored = score(truth, {"a": 4, "b": 9, "c": 4, "d": 4}, scores=frames_of(truth))
    assert says(scored, "1 clips end well before their duration: b")
    assert says(scored, "1 clips that the truth does not")
    assert says(score(truth, scores=frames_of({"a": []}), partial=True), "no scores for 2 clips")


@pytest.mark.parametrize("other", ["th_0.5.tsv", "low.tsv"])
def test_the_truth_is_never_taken_for_an_operating_point(tmp_path, other):
    for name in ("truth.tsv", other):
        (tmp_path / name).write_text("filename,onset,offset,label\na,1,2,Dog\n")
    with pytest.raises(InputError, match=r"truth\.tsv does not look like detections"):
        score(tmp_path / "truth.tsv", {"a": 4}, detections=tmp_path)


def test_setting_one_parameter_of_psds2_keeps_the_others():
    config = score({"a": [DOG]}, detections={}, settings={"psds2.alpha_st": "0"}).evaluation.config.psds2
    assert (config.dtc, config.gtc, config.alpha_ct, config.alpha_st) == (0.1, 0.1, 0.5, 0)


def write_tables(folder, scores, rewrite=lambda text, number: text):
    folder.mkdir()
    for number, (clip, (values, edges)) in enumerate(zip(scores.clips, by_clip(scores), strict=True)):
        lines = [
            ["onset", "offset", *scores.classes],
            *np.column_stack([edges[:-1] / 1e6, edges[1:] / 1e6, values]).tolist(),
        ]
        (folder / f"{clip}.tsv").write_text(
            rewrite("".join("\t".join(map(str, line)) + "\n" for line in lines), number)
        )
    return folder


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text, _: text,
        lambda text, _: text.replace("\t", ";").replace(".", ","),
        lambda text, _: "\ufeffFrame scores\n" + text.replace("\t", ",").replace("\n", "\r\n") + ",,,,\r\n",
        lambda text, _: "".join(f"{i or ''}\t{line}" for i, line in enumerate(text.splitlines(True))),
        lambda text, n: "\n".join("\t".join(line.split("\t")[:: -1 if n else 1]) for line in text.splitlines()),
    ],
)
def test_score_tables_of_unequal_length_read_back_whole(tmp_path, rewrite):
    scores = random_case(0)[1]
    read = read_scores(write_tables(tmp_path / "scores", scores, rewrite))
    assert (read.clips, read.classes) == (scores.clips, scores.classes)
    for name in ("values", "starts", "edges"):
        assert np.array_equal(getattr(read, name), getattr(scores, name))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0\t1\tNaN\n", "the scores of a hold NaN for 'Dog'"),
        ("0\t1\t0.5\n1\t2\t\n", r"a\.tsv, line 3: Dog is ''"),
        ("0\t1\t0.5\n1.5\t2\t0.5\n", r"a\.tsv, line 3: each frame must start"),
        ("0\t0\t0.5\n", r"a\.tsv, line 2: each frame must start"),
        ("", r"a\.tsv has no scores"),
    ],
)
def test_a_bad_score_table_is_refused(tmp_path, rows, message):
    (tmp_path / "a.tsv").write_text("onset\toffset\tDog\n" + rows)
    with pytest.raises(InputError, match=message):
        read_scores(tmp_path)


def test_a_pickled_or_incomplete_or_broken_file_is_refused(tmp_path):
    np.savez(tmp_path / "a.npz", scores=np.array([None]), filenames=["a"], classes=["x"], frame_seconds=1)
    np.savez(tmp_path / "b.npz", scores=[])
    (tmp_path / "c.safetensors").write_text("no")
    for name, message in (("a.npz", "cannot be read"), ("b.npz", "lacks classes"), ("c.safetensors", "is damaged")):
        with pytest.raises(InputError, match=message):
            read_scores(tmp_path / name)


def test_the_golden_npz():
    folder = shared("golden/scores")
    scored = score(
        folder / "ground_truth.tsv", folder / "durations.tsv", scores=folder / "desed_validation_scores.npz", median=7
    )
    expected = json.loads((folder / "expected.json").read_text())["median7"]
    assert scored.metrics["psds2"] == pytest.approx(expected["psds2"]["exact_sed_scores_eval"], abs=1e-9)


def test_the_dcase2021_baseline_gets_the_toolkits_values():
    folder = shared("data/system-outputs/dcase2021-baseline")
    given, outputs = (folder / "validation.tsv", folder / "validation_durations.tsv"), folder / "metrics_test/student"
    psds = {"psds1": 0.33447, "psds2": 0.52810, "psds1_50": 0.33447, "psds2_50": 0.52810}
    assert score(*given, detections=outputs / "predictions_operating_points").metrics == pytest.approx(psds, abs=1e-3)
    f1 = {
        "event_f1_macro": 0.39873,
        "event_f1_micro": 0.40950,
        "segment_f1_macro": 0.69353,
        "segment_f1_micro": 0.75466,
    }
    scored = score(*given, detections=outputs / "predictions0.5.csv")
    assert {name: scored.metrics[name] for name in f1} == pytest.approx(f1, abs=2e-3)


def test_the_dcase2023_scores_load_as_they_lie_and_equal_sed_scores_eval(tmp_path):
    toolkit = pytest.importorskip("sed_scores_eval")
    folder = shared("data/system-outputs/dcase2023-baseline-scores")
    tables, durations = folder / "baseline2_run1_scores", folder / "metadata/audio_durations.tsv"
    clips = {path.stem for path in tables.iterdir()}
    header, *rows = (folder / "metadata/ground_truth.tsv").read_text().splitlines(True)
    (tmp_path / "truth.tsv").write_text(header + "".join(row for row in rows if row.partition(".wav")[0] in clips))
    scored = score(tmp_path / "truth.tsv", durations, scores=tables)
    assert len(scored.evaluation.reference.clips) == 20
    # The toolkit refuses a class without references, so it gets only the others' columns.
    columns = ["onset", "offset", *scored.by_class["psds1"]]
    frames = {clip: toolkit.io.read_sed_scores(tables / f"{clip}.tsv")[columns] for clip in clips}
    seconds = {clip: each for clip, each in toolkit.io.read_audio_durations(durations).items() if clip in clips}
    criteria = {"dtc_threshold": 0.7, "gtc_threshold": 0.7}
    expected = toolkit.intersection_based.psds(frames, tmp_path / "truth.tsv", seconds, **criteria)[1]
    assert scored.by_class["psds1"] == pytest.approx(expected, abs=1e-9)
