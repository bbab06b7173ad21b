"""The report's job. It covers the cells that are finished, and names the others."""

from sed_components.job import Job
from sed_components.steps.files import CORPUS, MODEL, RESULTS
from sed_components.steps.report import REPORT, ReportConfig, ReportedCell
from sed_core.base.plugins import plugins_in
from sed_core.models.config import ConformerConfig, EsaNetConfig
from sed_core.report.config import Standing
from sed_pipelines.graph.graph import Reference
from sed_pipelines.graph.jobs import StudyGraph
from sed_pipelines.study.papers import read_paper, standing
from sed_pipelines.study.settings import Cell


def _size(graph: StudyGraph, cell: Cell) -> dict[str, int]:
    model = graph.arms.of(cell).model
    size = {"parameters": int(graph.output(graph.train(cell)).outcome.metrics["parameters"])}
    if isinstance(model, ConformerConfig):
        ff_width = model.branch_ff if isinstance(model, EsaNetConfig) else model.ff_width
        size |= {"width": model.width, "ff_width": ff_width, "heads": model.heads}
    return size


def _standing(graph: StudyGraph, dataset: str, arm: str, has_results: bool) -> Standing:
    if not has_results:
        return standing(graph.study, dataset, arm, None, [])
    return standing(graph.study, dataset, arm, graph.facts(dataset), graph.arms.guessed(dataset, arm)[1])


def _is_audible(graph: StudyGraph, dataset: str) -> bool:
    is_public = graph.study.datasets[dataset].generate or graph.facts(dataset).benchmark
    return bool(is_public) if graph.study.page.audio is None else graph.study.page.audio


def report_job(graph: StudyGraph) -> Job:
    study, missing = graph.study, set(graph.missing())
    datasets = [name for name in study.datasets if any(c.dataset == name and c not in missing for c in study.cells)]
    inputs = {f"corpus-{name}": graph.input(Reference(graph.split(name), CORPUS)) for name in datasets}
    drawn = {arm for figure in study.figures.values() if figure.kind == "activations" for arm in figure.arms}
    cells = []
    for number, cell in enumerate(study.cells):
        size = None if cell in missing else _size(graph, cell)
        cells.append(ReportedCell(dataset=cell.dataset, arm=cell.arm, seed=cell.seed, size=size))
        if size:
            evaluate = graph.evaluate(cell)
            inputs[f"results-{number}"] = graph.input(Reference(evaluate, RESULTS))
            inputs[f"postprocess-{number}"] = graph.job(evaluate).inputs["postprocess"]
            if cell.arm in drawn:
                inputs[f"model-{number}"] = graph.input(Reference(graph.train(cell), MODEL))
    pairs = [(dataset, arm) for dataset, arms in study.grid.items() for arm in arms] if study.paper else []
    config = ReportConfig(
        name=study.name,
        description=study.description,
        tables=tuple(study.tables.items()),
        figures=tuple(study.figures.items()),
        page=study.page,
        metrics=study.metrics,
        cells=tuple(cells),
        notes=tuple(note for dataset in datasets for note in graph.notes(dataset)),
        derived=tuple(
            (heading, tuple(lines)) for name in datasets for heading, lines in graph.arms.explanations(name).items()
        ),
        tuned=tuple(name for name, arm in study.arms.items() if arm.is_tuned),
        paper=read_paper(study.paper) if study.paper else None,
        standings=tuple(_standing(graph, dataset, arm, dataset in datasets) for dataset, arm in pairs),
        trust_code=any(plugins_in(study)),
        audible=tuple(dataset for dataset in datasets if _is_audible(graph, dataset)),
        audio={dataset: graph.audio(dataset) for dataset in datasets},
    )
    return Job(REPORT, config, inputs, study.name, (graph.runs.parent,))
