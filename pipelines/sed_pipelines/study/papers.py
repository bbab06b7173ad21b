"""What a paper published, and how far a run departs from it."""

import csv
import json
from dataclasses import replace
from functools import cache
from typing import Any

from sed_core.base.parsing import parse
from sed_core.base.settings import flatten, plain
from sed_core.corpus.facts import CorpusFacts
from sed_core.report.config import Paper, Standing
from sed_pipelines.study.file import load_yaml
from sed_pipelines.study.planner import Request, plan_study
from sed_pipelines.study.settings import PAPERS, Study

# With under this share of a part's clips, it is another experiment.
LEAST_COVERAGE = 0.5
# Q8's switch is a reading of the same network.
_SAME_NETWORK = ("model.distances",)


@cache
def read_paper(name: str) -> Paper:
    path = PAPERS[name]
    paper = parse(Paper, load_yaml(path.read_text(encoding="utf-8"), name), name)
    with path.with_suffix(".csv").open(newline="", encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    return replace(paper, values={"/".join(place): value for *place, value in rows})


@cache
def _as_published(name: str) -> Study:
    return plan_study(Request(name))


def _changes(ours: Any, theirs: Any) -> dict[str, tuple[Any, Any]]:
    now, then = (flatten(plain(settings, results_only=True)) for settings in (ours, theirs))
    return {key: (now.get(key), then.get(key)) for key in {**then, **now} if now.get(key) != then.get(key)}


def standing(study: Study, dataset: str, arm: str, facts: CorpusFacts | None, notes: list[str]) -> Standing:
    """`facts` are the corpus's, if it has been read, and `notes` say how the arm was fitted to the corpus."""
    assert study.paper is not None
    published = _as_published(study.paper)
    if (facts or study.datasets[dataset]).benchmark != dataset or dataset not in published.grid:
        names = ", ".join(published.datasets)
        return Standing(
            dataset=dataset, arm=arm, bar=f"it is not one of the paper's data sets ({names}; give a copy as NAME=PATH)"
        )
    if arm not in published.grid[dataset]:
        return Standing(dataset=dataset, arm=arm, bar="the paper has no such arm")
    changes = _changes(study.grid[dataset][arm], published.grid[dataset][arm])
    changes |= {f"metrics.{key}": each for key, each in _changes(study.metrics, published.metrics).items()}
    lengths = [each for key, each in changes.items() if key in ("train.steps", "train.epochs")]
    coverage = {subset: counts for subset, counts in (facts.coverage if facts else {}).items() if counts[0] < counts[1]}
    bars = {
        "the training is shortened, or its length given in other units": any(
            None in each or each[0] < each[1] for each in lengths
        ),
        "the network or its features differ": any(
            k.startswith(("model.", "features.")) and k not in _SAME_NETWORK for k in changes
        ),
        "the metrics' parameters differ": any(key.startswith("metrics.") for key in changes),
        "over half of a part's clips are missing": any(
            have < LEAST_COVERAGE * full for have, full in coverage.values()
        ),
    }
    deviations = [f"{key} is {json.dumps(now)}, not {json.dumps(then)}" for key, (now, then) in changes.items()]
    deviations += [f"{have:,} of the {full:,} {subset} clips are present" for subset, (have, full) in coverage.items()]
    ours, theirs = len(study.seed_values), len(published.seed_values)
    deviations += [f"seeds is {ours}, not {theirs}"] if ours < theirs else []
    # Cutting at ten seconds is the published recipe.
    deviations += [*(facts.deviations if facts else ()), *(note for note in notes if "are cut at" not in note)]
    return Standing(
        dataset=dataset,
        arm=arm,
        bar=", and ".join(text for text, due in bars.items() if due),
        deviations=tuple(deviations),
    )
