"""The manual's examples work as they stand."""

import re

import pytest

from sed_pipelines.planner import Request, plan_study
from support.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_study_file():
    study = plan_study(Request(example("studies.md", "yaml")))
    assert (len(study.cells), len(study.trainings())) == (25, 20)
    assert "window[window=2]" in study.arms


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
