"""The report's job. It covers the cells that are finished, and names the others."""

from sed_components.job import Input, Job
from sed_components.steps.download import CORPUS
from sed_components.steps.evaluate import RESULTS
from sed_components.steps.report import REPORT, ReportConfig, ReportedCell
from sed_components.steps.train import MODEL
from sed_core.models.config import ConformerConfig, EsaNetConfig
from sed_core.report.config import Standing
from sed_pipelines.papers import read_paper, standing
from sed_pipelines.study import Cell
from sed_pipelines.workflow import Workflow


def _size(workflow: Workflow, cell: Cell) -> dict[str, int]:
    model = workflow.study.grid[cell.dataset][cell.arm].model
    size = {"parameters": int(workflow.output(workflow.train(cell)).outcome.metrics["parameters"])}
    if isinstance(model, ConformerConfig):
        ff_width = model.branch_ff if isinstance(model, EsaNetConfig) else model.ff_width
        size |= {"width": model.width, "ff_width": ff_width, "heads": model.heads}
    return size


def _standing(workflow: Workflow, dataset: str, arm: str, has_results: bool) -> Standing:
    if not has_results:
        return standing(workflow.study, dataset, arm, None, [])
    return standing(
        workflow.study, dataset, arm, workflow.corpus(dataset).outcome.facts, workflow.fitted(dataset, arm)[1]
    )


def _is_audible(workflow: Workflow, dataset: str) -> bool:
    is_public = workflow.study.datasets[dataset].generate or workflow.corpus(dataset).outcome.facts["benchmark"]
    return bool(is_public) if workflow.study.page.audio is None else workflow.study.page.audio


def report_job(workflow: Workflow) -> Job:
    study, missing = workflow.study, set(workflow.missing())
    datasets = [name for name in study.datasets if any(c.dataset == name and c not in missing for c in study.cells)]
    inputs = {f"corpus-{name}": Input(workflow.corpus(name), (CORPUS,)) for name in datasets}
    drawn = {arm for figure in study.figures.values() if figure.kind == "activations" for arm in figure.arms}
    cells = []
    for number, cell in enumerate(study.cells):
        size = None if cell in missing else _size(workflow, cell)
        cells.append(ReportedCell(dataset=cell.dataset, arm=cell.arm, seed=cell.seed, size=size))
        if size:
            evaluate = workflow.evaluate(cell)
            inputs[f"results-{number}"] = Input(workflow.output(evaluate), (RESULTS,))
            inputs[f"postprocess-{number}"] = evaluate.inputs["postprocess"]
            if cell.arm in drawn:
                inputs[f"model-{number}"] = Input.of(workflow.output(workflow.train(cell)), MODEL)
    pairs = [(dataset, arm) for dataset, arms in study.grid.items() for arm in arms] if study.paper else []
    config = ReportConfig(
        name=study.name,
        description=study.description,
        tables=tuple(study.tables.items()),
        figures=tuple(study.figures.items()),
        page=study.page,
        metrics=study.metrics,
        cells=tuple(cells),
        notes=tuple(note for dataset in datasets for note in workflow.notes(dataset)),
        tuned=tuple(name for name, arm in study.arms.items() if arm.is_tuned),
        paper=read_paper(study.paper) if study.paper else None,
        standings=tuple(_standing(workflow, dataset, arm, dataset in datasets) for dataset, arm in pairs),
        audible=tuple(dataset for dataset in datasets if _is_audible(workflow, dataset)),
        audio={dataset: workflow.audio(dataset) for dataset in datasets},
    )
    return Job(REPORT, config, inputs, study.name, (workflow.study_run,))
