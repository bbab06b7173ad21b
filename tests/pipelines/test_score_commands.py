import json

import pytest

from benchmarks.scoring_inputs import generated_case
from sed_core.metrics.config import METRICS
from support.studies import sedlab

SCORE = "score", "--truth", "truth.tsv", "--durations", "durations.tsv", "--scores", "scores"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    case = generated_case(60, 3, 10)
    case.write(folder)
    # A worse system, which also lacks some clips.
    case.frames = {clip: values[::-1] for clip, values in list(case.frames.items())[10:]}
    (folder / "reversed").mkdir()
    case.write(folder / "reversed")
    return folder


def test_json_has_every_metric_at_the_top_and_needs_no_torch(folder):
    result = sedlab(*SCORE, "--median", 7, "--json", cwd=folder, env={"PYTHONPROFILEIMPORTTIME": "1"})
    values = json.loads(result.stdout)
    assert list(values)[: len(METRICS)] == list(METRICS)
    assert list(values["by_class"]["psds1"]) == ["class0", "class1", "class2"]
    assert "merged" in values["notes"][0]
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert imported & {"numba", "torch", "mlflow", "pandas", "matplotlib"} == {"numba"}
    wider = json.loads(sedlab(*SCORE, "--median", 7, "--set", "event.collar=1", "--json", cwd=folder).stdout)
    assert (wider["psds1"], wider["event_f1_macro"] > values["event_f1_macro"]) == (values["psds1"], True)


def test_the_table_the_plot_and_the_cross_check(folder):
    text = sedlab(*SCORE, "--median", 7, "--plot", "roc.svg", "--reference", cwd=folder).stdout
    assert all(name in text for name in (*METRICS, "class2"))
    assert "PSDS2 = 0." in (folder / "roc.svg").read_text()
    rows = [line.split()[-2:] for line in text.partition("Cross-check")[2].splitlines() if "_eval  " in line]
    assert len(rows) == 7
    for ours, theirs in rows:
        assert float(ours) > 0.05
        assert float(ours) == pytest.approx(float(theirs), abs=0.01)


def test_compare_takes_anybodys_outputs(folder):
    arguments = "compare", "scores", "reversed/scores", "--truth", "truth.tsv", "--median", 7
    found = json.loads(sedlab(*arguments, "--json", cwd=folder).stdout)
    assert (found["clips"], {found[metric]["verdict"] for metric in METRICS}) == (50, {"worse"})
    assert found["psds1"]["low"] < found["psds1"]["difference"] < found["psds1"]["high"] < 0
    text = sedlab(*arguments, "--metric", "psds2", cwd=folder).stdout
    for part in ("worse", "PSDS2 by class", "training variance is not covered", "only the 50 of 60"):
        assert part in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score --truth truth.tsv", "either scores or detections"),
        ("score --truth nowhere.tsv --scores scores", "cannot read nowhere.tsv"),
        ("score --truth truth.tsv --scores reversed/scores", "has no scores for 10 clips"),
        ("score --truth durations.tsv --scores scores", "needs the columns"),
        ("score --truth truth.tsv --detections truth.tsv --plot a.png", "a PSD-ROC needs scores"),
        ("compare scores reversed/scores", "Give --truth"),
        ("compare scores,./scores scores --truth truth.tsv", "would pass for two seeds"),
        ("compare crnn other", "crnn is no file or folder"),
    ],
)
def test_bad_input_exits_2(folder, arguments, message):
    assert message in sedlab(*arguments.split(), cwd=folder, code=2).stderr
