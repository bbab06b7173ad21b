"""Evaluate: filtered scores and events become every metric, overall and by class."""

from pathlib import Path
from typing import TYPE_CHECKING

from sed_components.job import Context, Step
from sed_components.steps.download import CORPUS
from sed_components.steps.postprocess import events_file
from sed_components.steps.train import scores_file
from sed_components.stores.base import Outcome
from sed_core import formats
from sed_core.metrics.config import MetricsConfig

if TYPE_CHECKING:
    from sed_core.data.events import Reference
    from sed_core.metrics.evaluation import Evaluation

RESULTS = "results.json"


def open_evaluation(postprocessed: Path, split: str, reference: "Reference", config: MetricsConfig) -> "Evaluation":
    from sed_core.data.event_tables import read_own_events
    from sed_core.data.scores import Scores
    from sed_core.metrics.evaluation import Evaluation

    events = read_own_events(events_file(postprocessed, split), reference.clips, reference.classes)
    return Evaluation(reference, events, Scores.load(scores_file(postprocessed, split)), config=config)


def run(config: MetricsConfig, context: Context) -> Outcome:
    from sed_core.data.corpus import Corpus

    corpus = Corpus.load(context.inputs["corpus"] / CORPUS)
    results, metrics = {}, {}
    for split in corpus.scored_splits:
        summary = open_evaluation(context.inputs["postprocess"], split, corpus.reference(split), config).summary()
        results[split] = summary
        # The held-out figures take the plain names.
        prefix = "" if split == "test" else f"{split}/"
        metrics |= {prefix + name: value for name, value in summary.items() if name != "by_class"}
    formats.write_json(context.out / RESULTS, "results", results)
    return Outcome(metrics=metrics)


EVALUATE = Step("evaluate", 1, run, artifacts=(RESULTS,))
