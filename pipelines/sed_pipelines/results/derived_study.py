"""The arms that `auto` derived, as a study file to edit. Run as it is, it finds every training in the store."""

import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from sed_core.base.plugins import plugins_in
from sed_core.base.settings import key_form
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.study.settings import Arm, Study

_WIDTH = 118


def file_names(study: Study) -> dict[str, str]:
    """By data set, for those with a derived arm. A data set's own name may be unfit for a file."""
    datasets = [name for name, arms in study.grid.items() if any(arm.auto for arm in arms.values())]
    return {name: f"derived-{n}.yaml" if len(datasets) > 1 else "derived.yaml" for n, name in enumerate(datasets, 1)}


def with_derived_arms(graph: StudyGraph) -> Study:
    """The study with what the rules chose in place of what they start from."""
    grid = {
        dataset: arms | {name: graph.arms.derived(dataset, name)[0] for name in graph.arms.decided(dataset)}
        for dataset, arms in graph.study.grid.items()
    }
    return replace(graph.study, grid=grid)


def _without_found(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    return {key: _without_found(value) for key, value in tree.items() if not (key == "found" and "kind" in tree)}


def _settings(arm: Arm) -> Any:
    """Those that are not at their defaults."""
    tree = _without_found(key_form(replace(arm, auto=None)))
    tree["train"]["threads"] = arm.train.threads
    return tree


def write_study_file(path: Path, graph: StudyGraph, dataset: str) -> None:
    study, source = graph.study, graph.study.datasets[dataset]
    arms = {name: graph.arms.derived(dataset, name)[0] for name in graph.arms.decided(dataset)}
    comments = [line for heading, lines in graph.arms.explanations(dataset).items() for line in (heading, *lines)]
    if any(plugins_in(arms)):
        comments.append("Add the key `code` of your own study, with its paths as seen from this file.")
    content = {
        "seeds": key_form(study.seeds),
        "datasets": {dataset: key_form(replace(source, digest=None, data=None)) | key_form({"path": source.path})},
        "data": key_form(source.data) or {},
        "metrics": key_form(study.metrics),
        "arms": {name: _settings(arm) for name, arm in arms.items()},
    }
    printable = ("".join(each if each.isprintable() else " " for each in line) for line in comments)
    wrapped = (textwrap.fill(line, _WIDTH, initial_indent="# ", subsequent_indent="#   ") for line in printable)
    text = yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True, width=_WIDTH)
    path.write_text("\n".join([*wrapped, "", text]), encoding="utf-8")
