"""Trial: a short training's raw validation scores become one number, by which `auto` chooses between settings."""

from dataclasses import dataclass

import numpy as np

from sed_components.job import Context, Step
from sed_components.steps.files import labels_file, scores_file
from sed_components.stores.base import Outcome
from sed_core.base.settings import Settings


@dataclass(frozen=True, kw_only=True)
class TrialConfig(Settings):
    """Its inputs: the validation split's `raw` scores and its `labels`."""


def run(config: TrialConfig, context: Context) -> Outcome:
    from sed_core.corpus.clips import Corpus
    from sed_core.corpus.scores import Scores
    from sed_core.metrics.tags import frame_average_precision

    truth = Corpus.load(context.inputs["labels"] / labels_file("validation")).reference("validation").events
    by_class = frame_average_precision(Scores.load(context.inputs["raw"] / scores_file("validation")), truth)
    return Outcome(metrics={SCORE: 0.0 if np.isnan(by_class).all() else float(np.nanmean(by_class))})


SCORE = "validation/frame_map"
TRIAL = Step("trial", run)
