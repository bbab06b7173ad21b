import csv
import json
from itertools import product

import pytest

from sed_core.corpus.facts import CorpusFacts
from sed_pipelines.study.papers import read_paper, standing
from sed_pipelines.study.planner import Request, plan_study
from support.shared import shared
from support.studies import sedlab


@pytest.mark.parametrize(
    ("name", "trainings", "archive"), [("fpsl", 111, "URBAN-SED"), ("esa-net", 100, "DESED_public_eval")]
)
def test_the_plan_counts_trainings_and_names_downloads_and_disk(tmp_path, name, trainings, archive):
    plan = json.loads(sedlab("plan", name, "--json", cwd=tmp_path).stdout)
    assert plan["trainings"] == trainings
    assert any(archive in line for line in plan["downloads"])
    assert all(10**9 < size < 10**11 for size in plan["disk_bytes"].values())


@pytest.mark.parametrize(
    ("only", "trainings"),
    [
        (["II"], 6),
        (["I"], 12),
        (["I", "urban-sed"], 4),
        (["dcase2018"], 17),
        (["crnn"], 3),
        (["figure-3"], 2),
        (["II", "IV-E"], 8),
    ],
)
def test_only_picks_a_table_an_arm_or_a_data_set(only, trainings):
    assert len(plan_study(Request("fpsl", seeds=1, only=only)).trainings()) == trainings


def test_urban_sed_alone_is_not_augmented_and_a_copy_stays_the_benchmark():
    study = plan_study(Request("fpsl", ["urban-sed=/copy"]))
    assert [bool(arms["crnn"].train.augment.mixup) for arms in study.grid.values()] == [True, True, False]
    assert (study.datasets["urban-sed"].benchmark, study.datasets["urban-sed"].path) == ("urban-sed", "/copy")
    elsewhere = plan_study(Request("fpsl", ["/x/household"], seeds=1))
    assert (list(elsewhere.grid), len(elsewhere.trainings())) == (["household"], 17)


@pytest.mark.parametrize("name", ["fpsl", "esa-net"])
def test_claims_and_published_values_belong_to_cells_of_the_study(name):
    paper, grid = read_paper(name), plan_study(Request(name)).grid
    named = {pair for claim in paper.claims for pair in product(claim.datasets, (claim.baseline, *claim.arms))}
    named |= {tuple(key.split("/")[:2]) for key in paper.values}
    assert [(dataset, arm) for dataset, arm in named if arm and arm not in grid[dataset]] == []


def test_every_published_figure_is_there():
    with shared("papers/published.csv").open() as file:
        rows = list(csv.DictReader(file))
    for name, title in (("fpsl", "FPSL"), ("esa-net", "ESA-Net")):
        ours = {
            (key.split("/")[0], float(value.split()[0].replace(",", "")))
            for key, value in read_paper(name).values.items()
        }
        theirs = {
            (row["dataset"].lower().replace("dcase2020", "desed"), float(row["value"]))
            for row in rows
            if row["paper"] == title
        }
        assert ours == theirs
    assert read_paper("fpsl").values["dcase2018/window[window=4]/test/mean/psds1_50/"] == "0.293"
    assert read_paper("esa-net").values["desed/t-rmhsa/test/mean/intersection_f1/"] == "0.706 ± 0.007"


@pytest.mark.parametrize(
    ("options", "facts", "bar", "deviation"),
    [
        ({}, {}, "", ""),
        ({"overrides": ["train.threads=1"]}, {}, "", ""),
        ({"overrides": ["train.epochs=20"]}, {}, "shortened", "train.epochs is 20, not 200"),
        ({"overrides": ["train.steps=9999"]}, {}, "other units", "train.steps"),
        ({"overrides": ["model.gru_width=8"]}, {}, "network", "model.gru_width"),
        ({"overrides": ["metrics.event.collar=1"]}, {}, "metrics", "metrics.event.collar"),
        ({"overrides": ["train.loss.fpsl.gate_mask=true"]}, {}, "", "gate_mask is true, not false"),
        ({"seeds": 2}, {}, "", "seeds is 2, not 3"),
        ({}, {"coverage": {"test": (934, 1168)}}, "", "934 of the 1,168 test clips"),
        ({}, {"coverage": {"weak": (40, 1578)}}, "over half", "40 of the"),
        ({}, {"benchmark": None}, "not one of the paper's data sets", ""),
    ],
)
def test_standing(options, facts, bar, deviation):
    found = standing(
        plan_study(Request("fpsl", **options)),
        "dcase2018",
        "crnn+fpsl",
        CorpusFacts(sizes={}, seconds={}, longest_seconds=10, is_timed=True, **{"benchmark": "dcase2018"} | facts),
        [],
    )
    for expected, text in ((bar, found.bar), (deviation, " ".join(found.deviations))):
        assert expected in text
        assert bool(text) == bool(expected)
