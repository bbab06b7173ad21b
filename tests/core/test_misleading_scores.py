"""Scores and intervals that would look better, or surer, than they are."""

import numpy as np
import pytest

from sed_core.report.differences import difference_grid
from sed_core.scoring import InputError, compare, score, scores_from_arrays
from support.folders import STRONG, write_files
from support.shared import shared

DOG, CAT = (1.0, 2.0, "Dog"), (3.0, 4.0, "Cat")
CLIPS = ["Ya_0.000_10.000", "Yb_0.500_0.900", "Yc_0.100_0.700"]


def rows(clips, events):
    return STRONG + "".join(f"{clip}.wav\t{on}\t{off}\t{label}\n" for clip in clips for on, off, label in events)


@pytest.mark.parametrize(
    "files",
    [
        {f"{clip}.tsv": rows([clip], [DOG, CAT]) for clip in CLIPS},
        {f"{clip}.BirdNET.results.csv": rows([clip], [DOG, CAT]) for clip in CLIPS} | {"empty.csv": STRONG},
        {"north.tsv": rows(CLIPS[:2], [DOG, CAT]), "deeper/south.txt": rows(CLIPS[2:], [DOG, CAT])},
        {"dog.tsv": rows(CLIPS, [DOG]), "cat.tsv": rows(CLIPS, [CAT])},
        {"dog_0.5.tsv": rows(CLIPS, [DOG]), "cat_0.3.tsv": rows(CLIPS, [CAT])},
        {f"{clip}.txt": "1\t2\tDog\t0.1\n3\t4\tCat\t0.2\n" for clip in CLIPS},
    ],
)
def test_tables_that_share_out_the_detections_are_one_output(tmp_path, files):
    truth = {clip: [DOG, CAT] for clip in CLIPS}
    metrics = score(truth, dict.fromkeys(CLIPS, 10), detections=write_files(tmp_path, files)).metrics
    assert ("psds1" in metrics, set(metrics.values())) == (False, {1})


def test_tables_for_different_hours_of_a_recording_are_no_thresholds(tmp_path):
    folder = write_files(tmp_path, {"1.tsv": rows(["a"], [DOG]), "2.tsv": rows(["a"], [(5, 6, "Dog")])})
    with pytest.raises(InputError, match="and so does another file"):
        score({"a": [DOG, (5, 6, "Dog")]}, {"a": 10}, detections=folder)


def test_tables_at_thresholds_stay_operating_points_even_if_only_one_holds_anything(tmp_path):
    folder = write_files(tmp_path, {"th_0.5.tsv": rows(["a"], [DOG]), "th_0.9.tsv": STRONG})
    assert score({"a": [DOG]}, {"a": 10}, detections=folder).metrics["psds1"] == 1


@pytest.mark.parametrize(
    ("case", "truth", "detections"),
    [
        ("per-recording-csv-as-thresholds", "truth.tsv", "pred"),
        ("raven-folder-with-begin-path", "truth.tsv", "pred"),
        ("soft-labels", "soft.tsv", "det.tsv"),
    ],
)
def test_the_reported_outputs_are_perfect(case, truth, detections):
    folder = shared(f"data/failing-inputs/{case}")
    metrics = score(folder / truth, detections=folder / detections).metrics
    assert ("psds1" in metrics, set(metrics.values())) == (False, {1})


def test_the_truth_and_the_output_each_have_their_own_settings(tmp_path):
    write_files(
        tmp_path, {"a.txt": "1000\t2000\tСова".encode("cp1251"), "found.csv": "file,start,end,bird\na,1,2,Сова"}
    )
    settings = {"data.encoding": "cp1251", "data.time_unit": "milliseconds"}
    with pytest.raises(InputError, match=r"""--set 'output\.columns=\{"bird": "event_label"\}'"""):
        score(tmp_path / "a.txt", detections=tmp_path / "found.csv", settings=settings)
    settings["output.columns"] = {"bird": "event_label"}
    assert set(score(tmp_path / "a.txt", detections=tmp_path / "found.csv", settings=settings).metrics.values()) == {1}


def by_site(rng, sites, clips, pattern):
    """Two equally good systems, each of which does well at some sites and badly at others."""
    truth = {f"s{site}_{clip}": [DOG] for site in range(sites) for clip in range(clips)}
    for _ in range(2):
        skill = rng.uniform(size=sites)
        found = {clip: [DOG] for clip in truth if rng.random() < skill[int(clip[1:].partition("_")[0])]}
        yield score(truth, detections=found, settings={"data.group_pattern": pattern} if pattern else None)


def test_intervals_hold_when_clips_come_in_groups():
    def coverage(pattern):
        rng = np.random.default_rng(0)
        trials = (
            compare(*by_site(rng, 12, 15, pattern), metrics=["event_f1_micro"], resamples=100) for _ in range(150)
        )
        return np.mean([(found := each.metrics["event_f1_micro"]).low <= 0 <= found.high for each in trials])

    assert coverage(None) < 0.8
    assert 0.92 <= coverage("^[^_]+") <= 0.99


def verdicts(comparison):
    return {
        row[-1]
        for row in difference_grid("", "xab", [([""], each, False) for each in comparison.metrics.values()], []).rows
    }


@pytest.mark.parametrize("sites", [1, 3])
def test_few_groups_give_no_verdict(sites):
    comparison = compare(*by_site(np.random.default_rng(1), sites, 20, "^[^_]+"))
    assert verdicts(comparison) == {"inconclusive; too few clips that are independent"}
    assert all(-1 <= each.low <= each.high <= 1 for each in comparison.metrics.values())


def test_an_interval_stays_within_the_metrics_range():
    truth = {str(clip): [DOG] for clip in range(10)}
    perfect, useless = score(truth, detections=truth), score(truth, detections={"0": [(5, 6, "Dog")]})
    found = compare([perfect, useless], [useless, perfect]).metrics["event_f1_macro"]
    assert (found.low, found.high) == (-1, 1)


def test_systems_that_detect_nothing_get_no_advice_on_seeds():
    rng, truth = np.random.default_rng(0), {str(clip): [DOG] for clip in range(12)}

    def silent():
        frames = {clip: rng.uniform(0, 0.4, (4, 1)) for clip in truth}
        return score(truth, scores=scores_from_arrays(frames, ["Dog"], 1))

    assert "nothing detected" in silent().notes[-1]
    assert verdicts(compare([silent(), silent()], [silent(), silent()])) == {"inconclusive; nothing detected"}
