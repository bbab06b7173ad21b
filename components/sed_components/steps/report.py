"""Report: the cells' results become the long table, each table and figure, and the page."""

import shutil
from dataclasses import dataclass, field

from sed_components.job import Context, Step
from sed_components.sources import AudioPlace
from sed_components.steps.evaluate import open_evaluation
from sed_components.steps.files import CORPUS, MARKDOWN, MODEL, PAGE, RESULTS, TEXT
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.errors import some_of
from sed_core.base.settings import Settings
from sed_core.corpus.clips import Corpus
from sed_core.metrics.config import MetricsConfig
from sed_core.report.config import FigureConfig, PageConfig, Paper, Standing, TableConfig


@dataclass(frozen=True, kw_only=True)
class ReportedCell(Settings):
    """`size` is the model's parameters and widths, or None for a cell that has not finished."""

    dataset: str
    arm: str
    seed: int
    size: dict[str, int] | None


@dataclass(frozen=True, kw_only=True)
class ReportConfig(Settings):
    """Its inputs: `corpus-<data set>`; for a finished `cells[n]`, `results-n`, `postprocess-n`, maybe `model-n`."""

    name: str
    description: str
    tables: tuple[tuple[str, TableConfig], ...]
    figures: tuple[tuple[str, FigureConfig], ...]
    page: PageConfig
    metrics: MetricsConfig
    cells: tuple[ReportedCell, ...]
    notes: tuple[str, ...]
    # What `auto` chose and why, by heading.
    derived: tuple[tuple[str, tuple[str, ...]], ...]
    tuned: tuple[str, ...]
    paper: Paper | None
    standings: tuple[Standing, ...]
    # Whether the study itself names the code that its models run.
    trust_code: bool
    # The data sets whose audio the page may hold.
    audible: tuple[str, ...]
    # The corpus, which is an input, has the audio's hashes.
    audio: dict[str, AudioPlace] = field(metadata={"in_key": False})


def run(config: ReportConfig, context: Context) -> Outcome:
    from sed_core.report.findings import Findings, Trained
    from sed_core.report.writer import Writer

    inputs, corpora = context.inputs, {}
    for number, dataset in enumerate(config.audio, start=1):
        corpora[dataset] = Corpus.load(path := inputs[f"corpus-{dataset}"] / CORPUS)
        shutil.copyfile(
            path, context.out / ("data-lock.json" if len(config.audio) == 1 else f"data-lock-{number}.json")
        )
    cells: dict[tuple[str, str], dict[int, Trained]] = {(cell.dataset, cell.arm): {} for cell in config.cells}
    for number, cell in enumerate(config.cells):
        if cell.size:
            results, model = (
                formats.read_json(inputs[f"results-{number}"] / RESULTS, "results"),
                inputs.get(f"model-{number}"),
            )
            trained = Trained(
                cell.dataset, results, inputs[f"postprocess-{number}"], cell.size, model and model / MODEL
            )
            cells[cell.dataset, cell.arm][cell.seed] = trained

    def read_audio(dataset: str, path: str) -> bytes:
        sha256 = next(clip.sha256 for clip in corpora[dataset].clips if clip.path == path)
        return config.audio[dataset].read(path, sha256, context.scratch)

    findings = Findings(
        corpora,
        cells,
        len({cell.seed for cell in config.cells}),
        lambda folder, split, reference: open_evaluation(folder, split, reference, config.metrics),
        read_audio,
        frozenset(config.tuned),
        config.paper,
        {(standing.dataset, standing.arm): standing for standing in config.standings},
        config.trust_code,
    )
    undone = [f"{cell.arm} (seed {cell.seed}, {cell.dataset})" for cell in config.cells if not cell.size]
    missing = f"Missing results: {some_of(undone, 50)}. Run the study again to complete it." if undone else ""
    writer = Writer(findings, dict(config.tables), dict(config.figures), config.page, context.out, config.audible)
    report = writer.write(config.name, config.description, missing, config.notes, dict(config.derived))
    for name, text in {PAGE: report.as_html(), MARKDOWN: report.as_markdown(), TEXT: report.as_text()}.items():
        (context.out / name).write_text(text, encoding="utf-8")
    return Outcome({"complete": not undone}, {"cells_done": len(config.cells) - len(undone)})


REPORT = Step("report", run, artifacts=("",))
