"""What a study will download, and about how much disk it takes."""

from dataclasses import replace

from sed_components.benchmark_data.catalogue import BENCHMARKS, YOUTUBE_CLIP_BYTES, YOUTUBE_CLIPS_AN_HOUR
from sed_components.steps.ingest import SourceConfig
from sed_core.frontends.config import FeatureConfig
from sed_pipelines.study.settings import Study

# Audio unpacks to about twice its archive, and a clip of 44.1 kHz mono takes this much.
_UNPACKED, _WAV_CLIP_BYTES = 2, 880_000
# A full-size model with its scores, and the copy in MLflow.
_TRAINING_BYTES = 80_000_000


def downloads(source: SourceConfig) -> list[tuple[str, int]]:
    """(what, bytes on disk). A user's copy is taken to be whole."""
    if not source.benchmark or source.path:
        return []
    found = {}
    for part in (part.instead or part for part in BENCHMARKS[source.benchmark].parts):
        if not part.archive:
            found[f"{part.clips:,} clips from YouTube ({part.name})"] = part.clips * YOUTUBE_CLIP_BYTES
        elif part.archive.size:
            found[f"{part.archive.name} ({part.archive.size / 1e9:.1f} GB)"] = part.archive.size * _UNPACKED
        else:
            found[f"{part.archive.name} (its size is known only to Zenodo)"] = part.clips * _WAV_CLIP_BYTES
    return list(found.items())


def youtube_hours(source: SourceConfig) -> float:
    parts = BENCHMARKS[source.benchmark].parts if source.benchmark and not source.path else ()
    return (
        sum(part.clips for part in (part.instead or part for part in parts) if not part.archive) / YOUTUBE_CLIPS_AN_HOUR
    )


def _clips(source: SourceConfig, found: int) -> int:
    if mix := source.generate:
        return mix.clips
    return (
        found or sum((part.instead or part).clips for part in BENCHMARKS[source.benchmark].parts)
        if source.benchmark
        else found
    )


def disk_bytes(study: Study, clips: dict[str, int]) -> dict[str, int]:
    """For the whole study, whatever is cached. `clips` counts those of the data sets that are folders."""
    audio, shards = dict[str, int](), 0
    for name, source in study.datasets.items():
        audio |= dict(downloads(source))
        seconds = source.generate.seconds if source.generate else 10.0
        # What `auto` will derive is not known yet.
        given = (FeatureConfig() if arm.auto else arm.features for arm in study.grid[name].values())
        front_ends = {replace(each, clip_seconds=each.clip_seconds or seconds) for each in given}
        shards += _clips(source, clips.get(name, 0)) * sum(2 * each.frames * each.bands for each in front_ends)
    return {"audio": sum(audio.values()), "shards": shards, "trainings": len(study.trainings()) * _TRAINING_BYTES}
