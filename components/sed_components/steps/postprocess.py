"""Postprocess: raw scores become filtered scores and events, and a model with these settings. It needs no GPU."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sed_components.job import Context, Step
from sed_components.steps.download import CORPUS
from sed_components.steps.train import MODEL, scores_file
from sed_components.stores.base import Outcome
from sed_core import formats
from sed_core.metrics.config import CollarConfig, MetricsConfig, PsdsConfig
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.settings import Settings

CHOICES, EVENTS = "postprocessing.json", "events/"


@dataclass(frozen=True, kw_only=True)
class PostprocessJobConfig(Settings):
    postprocess: PostprocessConfig
    collar: CollarConfig
    # What boxes are chosen by, where there are any.
    psds: PsdsConfig | None = None


def events_file(folder: Path, split: str) -> Path:
    return folder / EVENTS / f"{split}.tsv"


def run(config: PostprocessJobConfig, context: Context) -> Outcome:
    from sed_core.data.corpus import Corpus
    from sed_core.data.event_tables import write_events
    from sed_core.data.scores import Scores
    from sed_core.metrics.evaluation import Evaluation
    from sed_core.model_folder import write_model
    from sed_core.postprocessing.postprocessor import fit_postprocessor

    corpus = Corpus.load(context.inputs["corpus"] / CORPUS)
    raw = {split: Scores.load(scores_file(context.inputs["train"], split)) for split in corpus.scored_splits}
    reference = corpus.reference("validation")

    def psds_by_class(scores: Scores) -> Any:
        metrics = MetricsConfig(psds1=config.psds or PsdsConfig())
        return Evaluation(reference, scores=scores, config=metrics).value("psds1").by_class

    validation = (raw["validation"], reference.events) if "validation" in raw else None
    postprocessor = fit_postprocessor(config.postprocess, len(corpus.classes), validation, config.collar, psds_by_class)
    for split, scores in raw.items():
        filtered, events = postprocessor.apply(scores)
        filtered.save(scores_file(context.out, split))
        write_events(events_file(context.out, split), events, scores.clips, scores.classes)
    by_class = zip(corpus.classes, postprocessor.thresholds, postprocessor.medians, strict=True)
    choices = {name: {"threshold": threshold, "median": median} for name, threshold, median in by_class}
    for name, rule in zip(corpus.classes, postprocessor.boxes or (), strict=False):
        choices[name] |= rule._asdict()
    formats.write_json(context.out / CHOICES, "choices", {"classes": choices})
    write_model(context.out / MODEL, context.inputs["train"] / MODEL, postprocessor)
    return Outcome()


POSTPROCESS = Step("postprocess", 2, run, artifacts=(CHOICES, EVENTS, MODEL), ends_run=False)
