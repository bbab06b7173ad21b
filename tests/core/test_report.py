import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sed_core.corpus.clips import Clip, Corpus, Missing
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.errors import OUTCOMES, overlapping, split_errors
from sed_core.metrics.evaluation import Evaluation
from sed_core.report import markup, verdicts
from sed_core.report.config import Claim, Paper, Standing, TableConfig
from sed_core.report.count_tables import precision_recall_table
from sed_core.report.diagnosis import error_table
from sed_core.report.findings import Findings, Trained
from sed_core.report.page import Report
from sed_core.report.score_tables import difference_table, score_table
from sed_core.report.tables import Grid
from support.cases import events

CONFIG = TableConfig(title="T", arms=("a", "b", "c"), datasets=("d",), metrics=("event_f1_micro",))
HOSTILE = Grid("<b>", ["x", "y"], [["[a]_b|50% & <i>", "0.100"]], best=frozenset({(0, 1)}))


def findings_of(splits=("validation", "test"), seeds=3, **found):
    """Each of 40 clips has a Dog, and the first ten a Cat over it. For each seed, an arm finds so many Dogs.

    A pair is the count on validation and on test.
    """
    spans = ("Dog", 10**6, 2 * 10**6), ("Cat", 10**6, 3 * 10**6)
    clips = [
        Clip(f"{split}{i:02}", "", 10**7, split, "strong", (), spans[: 1 + (i < 10)])
        for split in splits
        for i in range(40)
    ]
    corpus = Corpus(("Cat", "Dog"), tuple(clips), missing=(Missing("test", "x", "gone"),), benchmark="d")

    def evaluation(path, split, reference):
        count = int(path.name.split("-")[-1 if split == "test" else 0])
        return Evaluation(reference, events([(clip, 1, 1, 2) for clip in range(count)], 40, 2))

    def cell(arm, seed, counts):
        path = Path(arm, str(seed), "-".join(map(str, np.atleast_1d(counts))))
        return Trained(
            "d", {split: evaluation(path, split, corpus.reference(split)).summary() for split in splits}, path, {}, None
        )

    cells = {("d", arm): {seed: cell(arm, seed, n) for seed, n in enumerate(found.get(arm, ()))} for arm in "abc"}
    return Findings({"d": corpus}, cells, seeds, evaluation, None)


def test_a_table_gives_mean_spread_and_coverage_and_marks_gaps():
    grid, records = score_table(CONFIG, findings_of(a=[0, 10, 30], b=[30]))
    assert [row[3:] for row in grid.rows] == [
        ["0.361 ± 0.376", "3", "40/41"],
        ["0.750", "1 of 3", "40/41"],
        ["missing", "0 of 3", "40/41"],
    ]
    assert grid.best == {(1, 3)}
    assert records[2] == ["d", "test", "b", "mean", 1, "40/41", "event_f1_micro", 0.75, None, ""]


def test_figures_from_the_split_that_was_tuned_on_say_so_in_both_tables():
    findings = replace(findings_of(["validation"], 1, a=[10], b=[30]), tuned=frozenset("b"))
    for grid, _ in (score_table(CONFIG, findings), difference_table(CONFIG, findings)):
        assert "validation" in " ".join(grid.rows[0])
        assert any(note.endswith("tuned on that split: b.") for note in grid.notes)


def test_arms_that_are_one_system_say_so():
    findings = findings_of(a=[10], seeds=1)
    findings.cells["d", "b"] = findings.cells["d", "a"]
    assert "a and b are the same system" in score_table(CONFIG, findings)[0].notes[-1]


def test_the_best_seed_is_chosen_on_validation_never_on_test():
    findings, config = findings_of(a=[(10, 40), (20, 10), (5, 30)]), replace(CONFIG, arms=("a",), best=("a",))
    assert score_table(config, findings)[0].rows[1][2:5] == ["a (best)", "0.333", "best of 3"]
    assert precision_recall_table(config, findings).rows == [["Cat", "none", "0.0"], ["Dog", "100.0", "25.0"]]


def test_the_overlapping_subset():
    grid, _ = score_table(replace(CONFIG, arms=("a",), splits=("test_overlap",)), findings_of(a=[5], seeds=1))
    assert grid.rows[0][3:] == [f"{10 / 25:.3f}", "1", "10 of 40/41"]


def with_paper(findings, **standing):
    claim = Claim(subject="B", datasets=("d",), baseline="a", arms=("b",), metrics=("event_f1_micro",))
    values = {
        f"d/{arm}/test/mean/{metric}/": x
        for arm, x in (("a", "0.100"), ("b", "0.250"))
        for metric in ("event_f1_micro", "intersection_f1")
    }
    standings = {("d", arm): Standing(dataset="d", arm=arm, **standing) for arm in "abc"}
    return replace(findings, paper=Paper(title="P", deviations=(), claims=(claim,), values=values), standings=standings)


@pytest.mark.parametrize(
    ("b", "standing", "verdict"),
    [
        ([38, 39, 40], {}, "reproduced"),
        ([1, 2, 3], {}, "contradicted"),
        ([15, 28, 20], {}, "inconclusive"),
        ([38, 39, 40], {"deviations": ("some clips are missing",)}, "reproduced with deviations"),
        ([40], {}, "inconclusive (one seed) with deviations"),
        ([], {}, "no verdict: results are missing"),
    ],
)
def test_verdicts(b, standing, verdict):
    (row,) = verdicts.verdict_table(with_paper(findings_of(a=[19, 20, 21], b=b), **standing)).rows
    assert (row[0], row[3], row[-1]) == ("B raises Event F1 (micro) on d", "+0.150", verdict)


def test_what_is_no_reproduction_gets_no_verdict():
    findings = with_paper(findings_of(a=[1, 2, 3], b=[38, 39, 40]), bar="the training is shortened")
    assert not verdicts.verdict_table(findings).rows
    assert verdicts.bars(findings).endswith("no verdict here. d: the training is shortened.")


def test_a_published_intersection_f1_stands_beside_the_toolkits_form():
    config = replace(CONFIG, arms=("a",), metrics=("intersection_f1",), heading="Models")
    grid, _ = score_table(config, with_paper(findings_of(a=[40], seeds=1)))
    assert grid.headings[2] == "Intersection F1 (psds_eval's form)"
    assert grid.rows == [["a", "0.500", "1.000 [0.100]", "1", "40/41"]]


def test_each_reference_gets_one_outcome():
    truth = events([*((clip, 0, 1, 3) for clip in range(6)), (5, 1, 0, 4)], 6, 2)
    found = [(0, 0, 1.1, 3), (1, 0, 2, 5), (2, 0, 1, 1.5), (2, 0, 2, 3), (3, 1, 0, 2), (4, 1, 0, 1.9), (5, 1, 0, 4)]
    split = split_errors(events(found, 6, 2), truth, CollarConfig())
    # In the last clip the other class is really there, so nothing was confused.
    expected = ["correct", "mistimed", "fragmented", "confused", "missed", "missed", "correct"]
    assert ([OUTCOMES[each] for each in split.outcome], split.false_alarms) == (expected, 2)
    assert overlapping(truth).tolist() == [False] * 5 + [True] * 2


def test_errors_by_length_and_overlap():
    rows = {row[0]: row[2:4] for row in error_table(findings_of(a=[5, 15]), "d", ["a"]).rows}
    assert rows == {
        "all": ["50", "20.0"],
        "1 to 4 s": ["50", "20.0"],
        "alone": ["30", "8.3"],
        "overlapping another class": ["20", "37.5"],
    }


def test_names_stay_text_in_every_format(tmp_path):
    assert r"| \[a\]\_b\|50% \& \<i\> | **0.100** |" in markup.as_markdown(HOSTILE)
    assert r"{[}a{]}\_b\textbar{}50\% \& \textless{}i\textgreater{} & \textbf{0.100}" in markup.as_latex(HOSTILE)
    page = Report("<b>", "<b>", ["<b>"], [], {"<b>": [HOSTILE]}, {"<b> ": ["<b>"]}).as_html()
    assert "<b>" not in page
    assert "&amp; &lt;i&gt;" in page
    markup.write_csv(tmp_path / "a.csv", [["=1+1", "a,b", -0.5]])
    assert next(csv.reader((tmp_path / "a.csv").read_text().splitlines())) == ["'=1+1", "a,b", "-0.5"]
