"""Download: a data source becomes a `Corpus`, with a listing of the audio for each shard."""

from dataclasses import dataclass

from sed_components.job import Context, Step
from sed_components.sources import open_source
from sed_components.sources.folder import load_folder
from sed_components.stores.base import Outcome, hash_folder
from sed_core import formats
from sed_core.data.config import MixConfig
from sed_core.errors import InputError
from sed_core.settings import Settings, setting

CORPUS, LISTINGS, GENERATED = "corpus.json", "listings/", "generated"
CLIPS_IN_SHARD = 512


@dataclass(frozen=True, kw_only=True)
class DownloadConfig(Settings):
    """A folder or s3:// prefix with the digest of its files, or a corpus to generate."""

    path: str | None = setting(None, in_key=False)
    digest: str | None = None
    generate: MixConfig | None = None


def run(config: DownloadConfig, context: Context) -> Outcome:
    from sed_core.data.generated_sounds import generated_banks
    from sed_core.data.mixer import mix_corpus

    if config.generate:
        root = context.out / GENERATED
        root.mkdir()
        mix_corpus(generated_banks(config.generate), config.generate, root)
        corpus = load_folder(root, hash_folder(root))
    else:
        assert config.path is not None
        source = open_source(config.path, context.scratch)
        corpus = source.load()
        if source.digest() != config.digest:
            raise InputError(f"{config.path} changed while it was being read. Run again once it is complete.")
    corpus.save(context.out / CORPUS)
    for subset in corpus.sizes:
        clips = corpus.subset(subset)
        for shard, start in enumerate(range(0, len(clips), CLIPS_IN_SHARD)):
            audio = {clip.path: clip.sha256 for clip in clips[start : start + CLIPS_IN_SHARD]}
            formats.write_json(context.out / LISTINGS / f"{subset}-{shard:05d}.json", "listing", {"audio": audio})
    longest = max(clip.duration for clip in corpus.clips)
    facts = {"sizes": corpus.sizes, "longest": longest, "notes": corpus.notes}
    return Outcome(facts, {f"clips/{subset}": size for subset, size in corpus.sizes.items()})


DOWNLOAD = Step("download", 1, run, artifacts=(CORPUS,))
