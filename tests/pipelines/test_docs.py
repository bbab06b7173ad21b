"""The manual's examples work as they stand."""

import re
import shlex

import pytest

from sed_pipelines.study.planner import Request, plan_study
from support.shared import ROOT, shared
from support.studies import records, sedlab

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_study_file():
    study = plan_study(Request(example("studies.md", "yaml")))
    assert (len(study.cells), len(study.trainings())) == (25, 20)
    assert "window[window=2]" in study.arms


def test_the_study_with_derived_arms():
    arms = plan_study(Request(example("auto.md", "yaml"))).arms.values()
    assert [(arm.auto.derive, arm.auto.keep) for arm in arms] == [
        ("recipe", ()),
        ("recipe", ("features.min_hz",)),
        ("front-end", ()),
    ]


def test_the_study_with_a_users_code(monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    assert list(plan_study(Request(example("own-code.md", "yaml"))).arms) == ["tcn[gamma=1]", "tcn[gamma=2]"]


def test_the_scoring_example(capsys):
    exec(example("scoring.md", "python"), {})
    assert capsys.readouterr().out == "1.0 1.0 []\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}, target


def test_the_detection_example(pristine_corpus):
    given = {"model": next(ROOT.glob("tests/stored/1/store/postprocess/*/model"))}
    given["recording"] = next(pristine_corpus.rglob("*.wav"))
    exec(example("detect.md", "python"), given)
    assert {event.label for event in given["events"]} & set(given["detector"].classes)


@pytest.mark.long
def test_the_tutorial_reaches_its_scores_on_the_finch(tmp_path):
    (tmp_path / "finch").symlink_to(shared("data/finch"))
    text = (ROOT / "docs/tutorial.md").read_text().replace("\\\n", "")
    check, run = (shlex.split(line) for line in re.findall(r"(?m)^sedlab ((?:check|run auto) .*)", text))
    assert "run the study `auto`" in sedlab(*check, cwd=tmp_path).stdout
    sedlab(*run, cwd=tmp_path)
    rows = records(tmp_path / "sedlab-out/auto/results.csv")
    f1 = {
        row["class"]: float(row["value"]) for row in rows if (row["split"], row["metric"]) == ("test", "event_f1_macro")
    }
    assert f1[""] >= 0.97
    assert f1["5"] >= 0.9
