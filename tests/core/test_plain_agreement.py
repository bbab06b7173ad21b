import pytest
import torch

from benchmarks.workloads import RECIPES, resized
from sed_pipelines.study.planner import Request, plan_study
from support.agreement import disagreement


@pytest.mark.parametrize("name", RECIPES)
def test_outputs_and_gradients_equal_the_plain_networks(name):
    (outputs, gradients), _ = disagreement(resized(RECIPES[name], 4, seconds=0.7), torch.device("cpu"))
    assert outputs < 1e-5
    assert gradients < 1e-3


@pytest.mark.parametrize("name", RECIPES)
def test_the_benchmarks_time_the_published_recipes(name):
    overrides = [f"{arm}:train.steps=6400" for arm in ("crnn+fpsl", "fdy-crnn")]
    overrides.append(f"features.pad={RECIPES[name].features.pad}")
    assert plan_study(Request("published", overrides=overrides)).arms[name].recipe == RECIPES[name]
