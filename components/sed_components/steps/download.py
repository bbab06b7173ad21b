"""Download: a data source becomes a `Corpus`, with a listing of the audio for each shard."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sed_components.benchmark_data.catalogue import BENCHMARKS
from sed_components.job import Context, Step
from sed_components.sources import open_source
from sed_components.sources.base import DataSource
from sed_components.stores.base import Outcome
from sed_core import formats
from sed_core.data.config import DataConfig, MixConfig
from sed_core.data.corpus import Clip, Corpus
from sed_core.errors import InputError, unknown_name
from sed_core.settings import Settings, setting
from sed_core.timegrid import SECOND

CORPUS, LISTINGS, GENERATED = "corpus.json", "listings/", "generated"
CLIPS_IN_SHARD, SECONDS_IN_SHARD = 512, 7200


@dataclass(frozen=True, kw_only=True)
class DownloadConfig(Settings):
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


def _corpus(config: DownloadConfig, context: Context) -> Corpus:
    from sed_components.benchmark_data.gathering import Gatherer, is_another_corpus
    from sed_core.data.generated_sounds import generated_banks
    from sed_core.data.mixer import mix_corpus
    from sed_core.data.own_folder import load_corpus

    source, data = config.source(context.scratch), config.data or DataConfig()
    if config.generate:
        (context.out / GENERATED).mkdir()
        mix_corpus(generated_banks(config.generate), config.generate, context.out / GENERATED)
        source = open_source(str(context.out / GENERATED), context.scratch)
    with source.files() if source else nullcontext() as files:
        if config.benchmark and not (files and is_another_corpus(BENCHMARKS[config.benchmark], files)):
            corpus = Gatherer(
                config.benchmark, BENCHMARKS[config.benchmark], files, context, data.skip_failed_downloads
            ).corpus()
        else:
            assert files is not None
            corpus = load_corpus(files, data)
    if source and config.path and source.digest() != config.digest:
        raise InputError(f"{config.path} changed while it was being read. Run again once it is complete.")
    return corpus


def _shards(clips: list[Clip]) -> Iterator[list[Clip]]:
    first, filled = 0, 0
    for index, clip in enumerate(clips):
        if index - first == CLIPS_IN_SHARD or filled >= SECONDS_IN_SHARD * SECOND:
            yield clips[first:index]
            first, filled = index, 0
        filled += clip.duration
    yield clips[first:]


def facts_of(corpus: Corpus) -> dict[str, Any]:
    """The notes, and what it takes to fit arms to the corpus without reading it."""
    return {
        "sizes": corpus.sizes,
        "seconds": {subset: sum(clip.duration for clip in corpus.subset(subset)) / SECOND for subset in corpus.sizes},
        "coverage": {subset: corpus.coverage(subset) for subset in {**corpus.sizes, **corpus.official}},
        "longest": max(clip.duration for clip in corpus.clips),
        "typical_lengths": corpus.typical_lengths(),
        "notes": corpus.notes,
        "timed": corpus.is_timed,
        "own_layout": corpus.is_own_layout,
        "benchmark": corpus.benchmark,
        "deviations": corpus.deviations,
    }


def run(config: DownloadConfig, context: Context) -> Outcome:
    corpus = _corpus(config, context)
    # The file is in every training's key, and a note on a stray README must not have them done again.
    replace(corpus, notes=()).save(context.out / CORPUS)
    for subset in corpus.sizes:
        for shard, clips in enumerate(_shards(corpus.subset(subset))):
            audio = {clip.path: clip.sha256 for clip in clips}
            formats.write_json(context.out / LISTINGS / f"{subset}-{shard:05d}.json", "listing", {"audio": audio})
    return Outcome(facts_of(corpus), {f"clips/{subset}": size for subset, size in corpus.sizes.items()})


DOWNLOAD = Step("download", 5, run, artifacts=(CORPUS,))
