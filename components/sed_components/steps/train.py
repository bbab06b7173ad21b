"""Train: shards and labels become a model, and its raw scores on each scored split."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sed_components.job import Context, Step
from sed_components.steps.download import CORPUS
from sed_components.steps.extract import SHARD
from sed_components.stores.base import Outcome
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
    import torch

    from sed_core.data.corpus import Corpus
    from sed_core.experiment import Experiment
    from sed_core.training.device import choose_device, device_name, prepare_process
    from sed_core.training.loop import train

    device = choose_device()
    prepare_process(config.recipe.train.threads)
    shards = defaultdict(list)
    for name in sorted(context.inputs.keys() - {"corpus"}):
        shards[name.partition("-")[0]].append(context.inputs[name] / SHARD)
    experiment = Experiment(config.recipe, Corpus.load(context.inputs["corpus"] / CORPUS), shards, config.seed, device)
    history = train(experiment.trainer, experiment.validation_f1, context.progress)
    experiment.model.save(context.out / MODEL)
    for split in experiment.splits:
        experiment.scores(split).save(scores_file(context.out, split))
    (context.out / CURVES).write_text(json.dumps(history.curves))
    metrics: dict[str, float] = {
        "parameters": sum(parameter.numel() for parameter in experiment.model.network.parameters()),
        "last_step": history.last_step,
        "kept_step": history.kept_step,
    }
    ran_on = {"device": device_name(device), "precision": experiment.trainer.precision}
    return Outcome(metrics=metrics, provenance=ran_on | {"threads": torch.get_num_threads()})


TRAIN = Step("train", 2, run, ends_run=False)
