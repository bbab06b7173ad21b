"""Ingest: a folder's files, or generated sounds, become a corpus that is not yet split."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sed_components.benchmark_data.catalogue import BENCHMARKS
from sed_components.job import Context, Step
from sed_components.sources import open_source
from sed_components.sources.base import DataSource
from sed_components.steps.files import GENERATED, INGESTED, listing_file
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.errors import InputError, unknown_name
from sed_core.base.settings import Settings, fingerprint, setting
from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import Clip, Corpus
from sed_core.corpus.config import DataConfig
from sed_core.synthesis.config import MixConfig

CLIPS_IN_SHARD, SECONDS_IN_SHARD = 512, 7200


@dataclass(frozen=True, kw_only=True)
class SourceConfig(Settings):
    """A folder or s3:// prefix with the digest of its files; a benchmark, of which `path` is a copy; or a mix."""

    path: str | None = setting(None, in_key=False)
    digest: str | None = None
    benchmark: str | None = None
    generate: MixConfig | None = None
    # The study's settings for a folder.
    data: DataConfig | None = None

    def check(self) -> None:
        if self.benchmark and self.benchmark not in BENCHMARKS:
            raise unknown_name("benchmark", self.benchmark, BENCHMARKS)

    @property
    def is_given(self) -> bool:
        return bool(self.path or self.benchmark or self.generate)

    def source(self, scratch: Path) -> DataSource | None:
        return open_source(self.path, scratch) if self.path else None

    def require_unchanged(self, scratch: Path) -> None:
        if (source := self.source(scratch)) and source.digest() != self.digest:
            raise InputError(f"{self.path} changed while it was being read. Run again once it is complete.")


def _shards(clips: dict[str, Clip], bits: str = "") -> Iterator[tuple[str, list[Clip]]]:
    """By the first bits of the audio's hashes, so that adding, removing or moving a file changes only its own shard."""
    is_small = (
        len(clips) <= CLIPS_IN_SHARD and sum(clip.duration for clip in clips.values()) <= SECONDS_IN_SHARD * SECOND
    )
    if is_small or len(clips) == 1:
        yield from [(bits, [clips[sha256] for sha256 in sorted(clips)])] if clips else ()
        return
    for bit in (0, 1):
        half = {sha256: clip for sha256, clip in clips.items() if int(sha256, 16) >> 255 - len(bits) & 1 == bit}
        yield from _shards(half, f"{bits}{bit}")


def write_ingested(corpus: Corpus, out: Path) -> Outcome:
    """With a listing of the audio for each shard. Parts that are laid out for a purpose have shards of their own."""
    corpus.save(out / INGESTED)
    parts, audio_digests = dict[str, dict[str, Clip]](), {}
    for clip in corpus.clips:
        parts.setdefault("clips" if corpus.is_own_layout else clip.subset, {}).setdefault(clip.sha256, clip)
    for part, own in parts.items():
        for bits, clips in _shards(own):
            name, audio = f"{part}-{bits or 'all'}", {clip.path: clip.sha256 for clip in clips}
            formats.write_json(out / listing_file(name), "listing", {"audio": audio})
            audio_digests[name] = fingerprint(list(audio.values()))
    return Outcome({"audio_digests": audio_digests})


def run(config: SourceConfig, context: Context) -> Outcome:
    from sed_core.layouts.own_folder import read_folder

    if config.generate:
        from sed_core.synthesis.generated_sounds import generated_banks
        from sed_core.synthesis.mixer import mix_corpus

        (context.out / GENERATED).mkdir()
        mix_corpus(generated_banks(config.generate), config.generate, context.out / GENERATED)
    with open_source(config.path or str(context.out / GENERATED), context.scratch).files() as files:
        corpus = read_folder(files, config.data or DataConfig())
    config.require_unchanged(context.scratch)
    return write_ingested(corpus, context.out)


INGEST = Step("ingest", run, ends_run=False)
