"""Train: shards and training labels become a model. It sees validation's labels only if it selects by them."""

from dataclasses import dataclass

from sed_components.job import Context, Step
from sed_components.steps.files import CURVES, MODEL, SHARD, labels_file
from sed_components.steps.watchdog import watchdog
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.settings import Settings
from sed_core.corpus.clips import Corpus
from sed_core.training.config import Recipe


@dataclass(frozen=True, kw_only=True)
class TrainJobConfig(Settings):
    """Its inputs: `labels` of these `subsets`, and any number of shards."""

    recipe: Recipe
    seed: int
    subsets: tuple[str, ...]


def run(config: TrainJobConfig, context: Context) -> Outcome:
    from sed_components.steps.experiment import Experiment
    from sed_components.steps.resuming import Resumable
    from sed_core.inference.device import choose_device, prepare_process
    from sed_core.training.loop import History, train
    from sed_core.training.memory import explaining_memory

    prepare_process(config.recipe.train.threads, config.recipe.train.deterministic)
    shards = [folder / SHARD for name, folder in context.inputs.items() if name != "labels"]
    with explaining_memory(config.recipe), watchdog() as feed:
        corpus = Corpus.load_parts(context.inputs["labels"] / labels_file(subset) for subset in config.subsets)
        experiment = Experiment(config.recipe, corpus, shards, config.seed, choose_device())
        resumable = Resumable(trainer := experiment.trainer, context)

        def between_steps(history: History) -> None:
            feed()
            resumable.between_steps(history)

        # After the last step, the quickest way to lose nothing is to finish.
        with resumable.deferring_signals():
            history = train(trainer, experiment.validation_f1, context.progress, resumable.history(), between_steps)
            experiment.model.save(context.out / MODEL)
    formats.write_json(context.out / CURVES, "curves", {"points": history.curves})
    metrics: dict[str, float] = {
        "parameters": sum(parameter.numel() for parameter in experiment.model.network.parameters()),
        "last_step": history.step,
        "kept_step": history.kept_step,
    }
    return Outcome(metrics=metrics, provenance=resumable.provenance)


TRAIN = Step("train", run, version=4, ends_run=False, uses_device=True)
