"""Extract: the audio of one listing becomes one log-mel shard."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from sed_components.job import Context, Step
from sed_components.sources import AudioPlace
from sed_components.steps.download import LISTINGS
from sed_components.stores.base import Outcome
from sed_core import formats
from sed_core.features.config import FeatureConfig
from sed_core.settings import Settings, setting

SHARD = "shard.safetensors"


@dataclass(frozen=True, kw_only=True)
class ExtractConfig(Settings):
    features: FeatureConfig
    # Frames from one window to the next, where some clip is longer than one.
    stride: int | None = None
    # The listing's content, which holds the audio's hashes, is in the key as an input.
    listing: str = setting("", in_key=False)
    audio: AudioPlace = setting(AudioPlace("", ""), in_key=False)


def run(config: ExtractConfig, context: Context) -> Outcome:
    from sed_core.data.audio import stream_audio
    from sed_core.features.logmel import Floats
    from sed_core.features.shards import write_shard

    hashes = formats.read_json(context.inputs["listing"] / LISTINGS / f"{config.listing}.json", "listing")["audio"]

    def blocks_of(clip: str) -> Iterator[Floats]:
        data = io.BytesIO(config.audio.read(clip, hashes[clip], context.scratch))
        origin = f"{config.audio.locate(clip)}/{clip}"
        return stream_audio(data, config.features.sample_rate, origin, config.features.channel)

    write_shard(context.out / SHARD, list(hashes), blocks_of, config.features, config.stride)
    return Outcome(provenance={"clips": len(hashes)})


EXTRACT = Step("extract", 3, run, is_rebuilt=True)
