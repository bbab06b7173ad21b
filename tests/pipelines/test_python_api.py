"""`import sedlab`"""

import inspect
import json
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest

import sedlab
from support.folders import audio, table
from support.studies import TINY_STUDY, records
from support.studies import sedlab as command

FUNCTIONS = ["run", "plan", "check", "load", "score", "compare", "mix"]
COLUMNS = ["filename", "onset", "offset", "event_label"]


@pytest.fixture(scope="module")
def finished(pristine_corpus, tmp_path_factory):
    home = tmp_path_factory.mktemp("api")
    options = {"data": {"NA": pristine_corpus}, "seeds": [42, 43], "only": ["crnn", "wide-filter"], "store": home / "s"}
    options["overrides"] = {"train.steps": 3, "page.examples": 0, "wide-filter:postprocess.threshold": 0.4}
    return options, sedlab.run(TINY_STUDY, **options, out=home / "out")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_documents_every_parameter_its_result_and_an_example(name):
    function = getattr(sedlab, name)
    arguments, _, rest = function.__doc__.partition("Returns:")
    assert [
        each for each in inspect.signature(function).parameters if f" {each}" not in arguments.split("Args:")[1]
    ] == []
    assert f"sedlab.{name}(" in rest.partition("Example:")[2]


def test_the_import_and_scoring_wait_for_neither_torch_nor_pandas(tmp_path):
    code = (
        "import sys, sedlab; sedlab.score; print(sedlab.__version__, {'torch', 'pandas', 'mlflow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == f"{version('sedlab')} set()\n"
    assert command("--version", cwd=tmp_path).stdout == f"sedlab {version('sedlab')}\n"


def test_run_gives_the_files_tables_and_plan_then_finds_all_cached(finished):
    options, found = finished
    assert found.runs.astype(str).to_dict("records") == records(found.out / "runs.csv")
    rows = records(found.out / "results.csv")
    assert (list(found.results), set(found.results.dataset), set(found.results.seed)) == (
        list(rows[0]),
        {"NA"},
        {42, 43},
    )
    np.testing.assert_array_equal(found.results.value, [float(row["value"] or "nan") for row in rows])
    assert list(found.results["class"]) == [row["class"] for row in rows]
    plan = sedlab.plan(TINY_STUDY, **options)
    assert (plan.trainings, plan.to_train, list(plan.cells.state)) == (2, 0, ["cached"] * 4)


def test_compare_gives_what_the_command_prints(finished, tmp_path):
    out = finished[1].out
    results = sedlab.compare("crnn", "wide-filter", out=out).results.set_index(["metric", "class"])
    printed = json.loads(command("compare", "crnn", "wide-filter", "--out", out, "--json", cwd=tmp_path).stdout)
    assert results.loc["segment_f1_micro", ""].low == printed["segment_f1_micro"]["low"]


@pytest.mark.parametrize("seed", range(3))
def test_data_frames_score_as_their_files_do(seed, tmp_path):
    rng, clips = np.random.default_rng(seed), [f"c{n}.wav" for n in range(12)]

    def events():
        onsets = rng.uniform(0, 3, 24)
        return pd.DataFrame(
            dict(zip(COLUMNS, [clips * 2, onsets, onsets + 1, ["NA"] * 12 + ["a, b"] * 12], strict=True))
        )

    truth, found, lengths = events(), events(), pd.Series(4.0, clips)
    truth.to_csv(tmp_path / "truth.csv")
    found.to_csv(tmp_path / "found.csv")
    expected = sedlab.score(tmp_path / "truth.csv", dict(lengths), detections=tmp_path / "found.csv")
    for durations in (lengths, lengths.rename("duration").rename_axis("filename").reset_index()):
        scored = sedlab.score(truth.set_index("filename"), durations, detections=found[COLUMNS[::-1]])
        assert (scored.metrics, scored.by_class) == (expected.metrics, expected.by_class)
    assert set(scored.results["class"]) == {"", "NA", "a, b"}

    edges = np.arange(41) / 10
    (folder := tmp_path / "scores").mkdir()
    tables = {
        clip[:-4]: pd.DataFrame(
            {"onset": edges[:-1], "offset": edges[1:], "NA": rng.random(40), "a, b": rng.random(40)}
        )
        for clip in clips
    }
    for clip, frames in tables.items():
        frames.to_csv(folder / f"{clip}.tsv", sep="\t", index=False)
    tables["c3"] = tables["c3"].iloc[:, ::-1]
    by_table, by_file = (sedlab.score(truth, lengths, scores=each, median=5) for each in (tables, folder))
    assert by_table.metrics == by_file.metrics
    assert sedlab.compare(by_table, [by_file], metrics="psds2").metrics["psds2"].difference == 0


def test_bad_input_is_raised_with_its_place(tmp_path, folder):
    truth = pd.DataFrame([["a", 2, 1, "Dog"]], columns=COLUMNS)
    frames = {"a": pd.DataFrame({"onset": [0, 2], "offset": [1, 3], "Dog": 0.5})}
    for call, cause in (
        (lambda: sedlab.score(truth, detections=truth), "the DataFrame truth, line 2: the onset 2"),
        (lambda: sedlab.score({"a": [(0, 1, "Dog")]}, scores=frames), "the scores of a, row 1"),
        (lambda: sedlab.score(truth, scores=frames["a"]), "a DataFrame for each clip"),
        (lambda: sedlab.run("quick", store=tmp_path / "s"), "needs a corpus"),
        (lambda: sedlab.plan("quick", seeds=[1, 1]), "seeds must all differ"),
        (lambda: sedlab.check(folder(audio("{}.wav"))), "has no labels"),
    ):
        with pytest.raises(sedlab.InputError, match=cause):
            call()


def test_mix_and_check(folder, tmp_path):
    bank = folder(audio("{}.wav") | {"t.tsv": table()})
    assert set(map(tuple, sedlab.check(bank).events[COLUMNS[1:]].values)) == {(0.5, 1, "Dog")}
    sizes = {"strong": 2, "weak": 3, "unlabelled": 4, "validation": 5, "test": 6}
    mixed = sedlab.mix(bank, tmp_path / "mixed", overrides=sizes | {"seconds": 2})
    assert dict(sedlab.check(mixed.out).clips.subset.value_counts()) == sizes
