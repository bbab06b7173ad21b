"""Download: ingest for a benchmark, whose parts are fetched unless the user's copy has them."""

from contextlib import nullcontext
from dataclasses import dataclass

from sed_components.benchmark_data.catalogue import BENCHMARKS, Benchmark
from sed_components.job import Context, Step
from sed_components.source_digest import source_digest
from sed_components.steps.ingest import SourceConfig, write_ingested
from sed_components.stores.base import Outcome
from sed_core.base.settings import Settings
from sed_core.corpus.config import DataConfig


@dataclass(frozen=True, kw_only=True)
class DownloadConfig(Settings):
    source: SourceConfig
    entry: Benchmark
    # Reading a copy is cheap, so it follows the code as `ingest` does.
    readers: str | None

    @classmethod
    def of(cls, source: SourceConfig) -> "DownloadConfig":
        readers = source_digest(__name__) if source.path else None
        return cls(source=source, entry=BENCHMARKS[str(source.benchmark)], readers=readers)


def run(config: DownloadConfig, context: Context) -> Outcome:
    from sed_components.benchmark_data.gathering import Gatherer, is_another_corpus
    from sed_core.layouts.own_folder import read_folder

    copy, data = config.source.source(context.scratch), config.source.data or DataConfig()
    with copy.files() if copy else nullcontext() as files:
        if files and is_another_corpus(config.entry, files):
            corpus = read_folder(files, data)
        else:
            name = str(config.source.benchmark)
            corpus = Gatherer(name, config.entry, files, context, data.skip_failed_downloads).corpus()
    config.source.require_unchanged(context.scratch)
    return write_ingested(corpus, context.out)


DOWNLOAD = Step("download", run, version=5, ends_run=False)
