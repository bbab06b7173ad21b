"""Fingerprint: the training and validation clips become the facts from which `auto` derives a recipe."""

from dataclasses import asdict, dataclass, replace

from sed_components.job import Context, Step
from sed_components.sources import AudioPlace
from sed_components.steps.files import FINGERPRINT_FILE, LISTINGS, labels_file
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.settings import Settings, setting
from sed_core.corpus.clips import Corpus
from sed_core.frontends.config import Channel


@dataclass(frozen=True, kw_only=True)
class FingerprintConfig(Settings):
    """Its inputs: the `labels` of these `subsets`, which have the audio's hashes, and `listings` with its paths."""

    subsets: tuple[str, ...]
    channel: Channel
    audio: AudioPlace = setting(AudioPlace("", ""), in_key=False)


def run(config: FingerprintConfig, context: Context) -> Outcome:
    from sed_core.audio.survey import take_fingerprint

    listings = (
        formats.read_json(path, "listing") for path in sorted((context.inputs["listings"] / LISTINGS).iterdir())
    )
    paths = {sha256: path for listing in listings for path, sha256 in listing["audio"].items()}
    corpus = Corpus.load_parts(context.inputs["labels"] / labels_file(subset) for subset in config.subsets)
    corpus = replace(corpus, clips=tuple(replace(clip, path=paths[clip.sha256]) for clip in corpus.clips))
    found = take_fingerprint(
        corpus, lambda clip: config.audio.read(clip.path, clip.sha256, context.scratch), config.channel
    )
    formats.write_json(context.out / FINGERPRINT_FILE, "fingerprint", asdict(found))
    return Outcome({"fingerprint": asdict(found)})


FINGERPRINT = Step("fingerprint", run, artifacts=(FINGERPRINT_FILE,))
