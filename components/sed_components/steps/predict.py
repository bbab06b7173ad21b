"""Predict: a model and shards become raw scores. It reads no label."""

from dataclasses import dataclass

from sed_components.job import Context, Step
from sed_components.steps.files import MODEL, SHARD, clips_file, scores_file
from sed_components.stores.base import Outcome
from sed_core.base.settings import Settings, setting
from sed_core.corpus.clips import Corpus


@dataclass(frozen=True, kw_only=True)
class PredictConfig(Settings):
    """Its inputs: a `model`, the `clips` of these `splits`, and any number of shards."""

    splits: tuple[str, ...]
    # Whether the study itself names the code that the model runs.
    trust_code: bool = setting(False, in_key=False)
    threads: int | None = setting(None, in_key=False)


def run(config: PredictConfig, context: Context) -> Outcome:
    from sed_core.accelerated.swap import accelerate
    from sed_core.inference.device import choose_device, device_name, prepare_process
    from sed_core.inference.frames import ClipFrames
    from sed_core.inference.trained_model import TrainedModel

    prepare_process(config.threads)
    model, device = TrainedModel.load(context.inputs["model"] / MODEL, config.trust_code), choose_device()
    model.normaliser.to(device)
    kernels = accelerate(model.network.to(device))
    shards = [folder / SHARD for name, folder in context.inputs.items() if name not in ("model", "clips")]
    for split in config.splits:
        clips = Corpus.load(context.inputs["clips"] / clips_file(split)).clips
        frames = ClipFrames.open(shards, [clip.sha256 for clip in clips], device)
        model.scores(frames, clips).save(context.out / scores_file(split))
    return Outcome(provenance={"device": device_name(device), "kernels": kernels})


PREDICT = Step("predict", run, version=1, ends_run=False, uses_device=True)
