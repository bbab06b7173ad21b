"""Evaluate: filtered scores and events become every metric, overall and by class."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sed_components.job import Context, Step
from sed_components.steps.files import CORPUS, RESULTS, events_file, scores_file
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.settings import Settings
from sed_core.metrics.config import MetricsConfig

if TYPE_CHECKING:
    from sed_core.corpus.events import Reference
    from sed_core.metrics.evaluation import Evaluation


@dataclass(frozen=True, kw_only=True)
class EvaluateConfig(Settings):
    metrics: MetricsConfig
    # Also run sed_eval and psds_eval.
    reference: bool


def open_evaluation(postprocessed: Path, split: str, reference: "Reference", config: MetricsConfig) -> "Evaluation":
    from sed_core.corpus.scores import Scores
    from sed_core.labels.event_tables import read_own_events
    from sed_core.metrics.evaluation import Evaluation

    events = read_own_events(postprocessed / events_file(split), reference.clips, reference.classes)
    scores = Scores.load(postprocessed / scores_file(split)).with_classes(reference.classes)
    return Evaluation(reference, events, scores, config=config)


def run(config: EvaluateConfig, context: Context) -> Outcome:
    from sed_core.corpus.clips import Corpus
    from sed_core.metrics.toolkits import toolkit_values

    corpus = Corpus.load(context.inputs["corpus"] / CORPUS)
    results, metrics = {}, dict[str, float]()
    for split in corpus.scored_splits:
        evaluation = open_evaluation(context.inputs["postprocess"], split, corpus.reference(split), config.metrics)
        results[split] = summary = evaluation.summary()
        # The held-out figures take the plain names.
        metrics |= {name if split == "test" else f"{split}/{name}": summary[name] for name in evaluation.metrics}
        if config.reference and corpus.is_timed and split == corpus.scored_splits[-1]:
            summary["reference"] = theirs = toolkit_values(evaluation)
            metrics |= {f"reference/{name}": value for name, value in theirs.items() if value is not None}
    formats.write_json(context.out / RESULTS, "results", results)
    return Outcome(metrics=metrics)


EVALUATE = Step("evaluate", run, artifacts=(RESULTS,))
