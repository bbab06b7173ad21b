"""Extract: the audio of one listing becomes one shard. It knows the clips by their hashes alone."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from sed_components.job import Context, Step
from sed_components.sources import AudioPlace
from sed_components.steps.files import SHARD, listing_file
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.settings import Settings, setting
from sed_core.frontends.config import FeatureConfig


@dataclass(frozen=True, kw_only=True)
class ExtractConfig(Settings):
    features: FeatureConfig
    # Frames from one window to the next, where some clip is longer than one.
    stride: int | None = None
    # Of the hashes of the listing's audio. The listing itself, with the files' names, is no part of the key.
    audio_digest: str
    listing: str = setting("", in_key=False)
    audio: AudioPlace = setting(AudioPlace("", ""), in_key=False)


def run(config: ExtractConfig, context: Context) -> Outcome:
    from sed_core.audio.reading import stream_audio
    from sed_core.frontends.front_end import Floats, require_planned
    from sed_core.frontends.shards import write_shard

    require_planned(config.features)
    listed = formats.read_json(context.inputs["listing"] / listing_file(config.listing), "listing")["audio"]
    paths = {sha256: path for path, sha256 in listed.items()}

    def blocks_of(sha256: str) -> Iterator[Floats]:
        data = io.BytesIO(config.audio.read(path := paths[sha256], sha256, context.scratch))
        origin = f"{config.audio.locate(path)}/{path}"
        return stream_audio(data, config.features.sample_rate, origin, config.features.channel)

    write_shard(context.out / SHARD, list(paths), blocks_of, config.features, config.stride)
    return Outcome(provenance={"clips": len(paths)})


EXTRACT = Step("extract", run, version=3, is_rebuilt=True)
