import csv

from sed_core.report import markup
from sed_core.report.config import TableConfig
from sed_core.report.page import Report
from sed_core.report.tables import Grid, Result, collect, score_grid, score_records

CONFIG = TableConfig(title="T", arms=("a", "b", "c"), metrics=("psds1",))
HOSTILE = Grid("<b>", ["x", "y"], [["[a]_b|50% & <i>", "0.100"]], best=frozenset({(0, 1)}))


def rows_of(split, **by_arm):
    results = [Result("d", arm, seed, split, "psds1", "", x) for arm, xs in by_arm.items() for seed, x in enumerate(xs)]
    return collect(CONFIG, [*results, Result("d", "a", 0, split, "psds1", "Dog", 1.0)], ["d"])


def test_a_table_gives_mean_and_spread_and_marks_gaps():
    rows = rows_of("test", a=[0.1, 0.2, 0.3], b=[0.4])
    grid = score_grid(CONFIG, rows, 3, [])
    assert [row[3:] for row in grid.rows] == [["3", "0.200 ± 0.100"], ["1 of 3", "0.400"], ["0 of 3", "missing"]]
    assert grid.best == {(1, 4)}
    assert score_records(rows)[2] == ["d", "test", "b", 1, 0.4, None]


def test_figures_from_the_split_that_was_tuned_on_say_so():
    grid = score_grid(CONFIG, rows_of("validation", a=[0.1], b=[0.2]), 1, ["b"])
    assert grid.rows[0][1] == "validation"
    assert grid.notes[-1].endswith("tuned on that split: b.")


def test_names_stay_text_in_every_format(tmp_path):
    assert r"| \[a\]\_b\|50% \& \<i\> | **0.100** |" in markup.as_markdown(HOSTILE)
    assert r"{[}a{]}\_b\textbar{}50\% \& \textless{}i\textgreater{} & \textbf{0.100}" in markup.as_latex(HOSTILE)
    page = Report("<b>", "<b>", "<b>", [HOSTILE], ["<b>"]).as_html()
    assert "<b>" not in page
    assert "&amp; &lt;i&gt;" in page
    markup.write_csv(tmp_path / "a.csv", [["=1+1", "a,b", -0.5]])
    assert next(csv.reader((tmp_path / "a.csv").read_text().splitlines())) == ["'=1+1", "a,b", "-0.5"]
