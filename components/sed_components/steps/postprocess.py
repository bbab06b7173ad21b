"""Postprocess: raw scores become filtered scores and events, and a model with these settings. It needs no GPU."""

from dataclasses import dataclass
from typing import Any

from sed_components.job import Context, Step
from sed_components.steps.files import CHOICES, EVENTS, MODEL, events_file, labels_file, scores_file
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.settings import Settings
from sed_core.metrics.config import CollarConfig, MetricsConfig, PsdsConfig
from sed_core.postprocessing.config import PostprocessConfig


@dataclass(frozen=True, kw_only=True)
class PostprocessJobConfig(Settings):
    """Its inputs: a `model`, its `raw` scores of these `splits`, and for a search the validation split's `labels`."""

    postprocess: PostprocessConfig
    splits: tuple[str, ...]
    collar: CollarConfig
    # What boxes are chosen by, where there are any.
    psds: PsdsConfig | None = None


def run(config: PostprocessJobConfig, context: Context) -> Outcome:
    from sed_core.corpus.clips import Corpus
    from sed_core.corpus.scores import Scores
    from sed_core.inference.model_folder import write_model
    from sed_core.labels.event_tables import write_events
    from sed_core.metrics.evaluation import Evaluation
    from sed_core.postprocessing.postprocessor import fit_postprocessor

    raw = {split: Scores.load(context.inputs["raw"] / scores_file(split)) for split in config.splits}
    classes, validation = raw[config.splits[0]].classes, None
    if config.postprocess.searches:
        reference = Corpus.load(context.inputs["labels"] / labels_file("validation")).reference("validation")
        validation = raw["validation"], reference.events

    def psds_by_class(scores: Scores) -> Any:
        metrics = MetricsConfig(psds1=config.psds or PsdsConfig())
        return Evaluation(reference, scores=scores, config=metrics).value("psds1").by_class

    postprocessor = fit_postprocessor(config.postprocess, len(classes), validation, config.collar, psds_by_class)
    for split, scores in raw.items():
        filtered, events = postprocessor.apply(scores)
        filtered.save(context.out / scores_file(split))
        write_events(context.out / events_file(split), events, scores.clips, scores.classes)
    by_class = zip(classes, postprocessor.thresholds, postprocessor.medians, strict=True)
    choices = {name: {"threshold": threshold, "median": median} for name, threshold, median in by_class}
    for name, rule in zip(classes, postprocessor.boxes or (), strict=False):
        choices[name] |= rule._asdict()
    formats.write_json(context.out / CHOICES, "choices", {"classes": choices})
    write_model(context.out / MODEL, context.inputs["model"] / MODEL, postprocessor)
    return Outcome()


POSTPROCESS = Step("postprocess", run, artifacts=(CHOICES, EVENTS, MODEL), ends_run=False)
