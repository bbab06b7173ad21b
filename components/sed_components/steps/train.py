"""Train: shards and labels become a model, and its raw scores on each scored split."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sed_components.job import Context, Step
from sed_components.steps.download import CORPUS
from sed_components.steps.extract import SHARD
from sed_components.stores.base import Outcome
from sed_core import formats
from sed_core.settings import Settings
from sed_core.training.config import Recipe

MODEL, SCORES, CURVES = "model", "scores/", "curves.json"


@dataclass(frozen=True, kw_only=True)
class TrainJobConfig(Settings):
    recipe: Recipe
    seed: int


def scores_file(folder: Path, split: str) -> Path:
    return folder / SCORES / f"{split}.safetensors"


def run(config: TrainJobConfig, context: Context) -> Outcome:
    from sed_components.resuming import Resumable
    from sed_core.data.corpus import Corpus
    from sed_core.experiment import Experiment
    from sed_core.training.device import choose_device, explaining_memory, prepare_process
    from sed_core.training.loop import train

    settings, shards = config.recipe.train, defaultdict(list)
    prepare_process(settings.threads, bool(settings.deterministic))
    for name in sorted(context.inputs.keys() - {"corpus"}):
        shards[name.partition("-")[0]].append(context.inputs[name] / SHARD)
    with explaining_memory(config.recipe):
        corpus = Corpus.load(context.inputs["corpus"] / CORPUS)
        experiment = Experiment(config.recipe, corpus, shards, config.seed, choose_device())
        resumable = Resumable(trainer := experiment.trainer, context)
        # After the last step, the quickest way to lose nothing is to finish.
        with resumable.deferring_signals():
            history = train(
                trainer, experiment.validation_f1, context.progress, resumable.history(), resumable.between_steps
            )
            experiment.model.save(context.out / MODEL)
            for split in experiment.splits:
                experiment.scores(split).save(scores_file(context.out, split))
    formats.write_json(context.out / CURVES, "curves", {"points": history.curves})
    metrics: dict[str, float] = {
        "parameters": sum(parameter.numel() for parameter in experiment.model.network.parameters()),
        "last_step": history.step,
        "kept_step": history.kept_step,
    }
    return Outcome(metrics=metrics, provenance=resumable.provenance)


TRAIN = Step("train", 4, run, ends_run=False)
