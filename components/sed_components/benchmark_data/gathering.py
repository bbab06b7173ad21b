"""A benchmark's corpus: each part from the user's copy if it has it, and downloaded otherwise."""

import os
import re
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from sed_components.benchmark_data import archives, seals, transfer, youtube
from sed_components.benchmark_data.catalogue import OFFICIAL_TABLES, YOUTUBE_CLIP_BYTES, Benchmark, PartSource, Remote
from sed_components.job import Context
from sed_components.sources import DOWNLOADED
from sed_core.audio.reading import audio_duration
from sed_core.base.errors import InputError
from sed_core.base.formats import sha256_of
from sed_core.corpus.clips import Corpus
from sed_core.corpus.names import clip_id, is_audio
from sed_core.labels import benchmarks as benchmark_labels
from sed_core.labels.reading import Labels
from sed_core.layouts.assembly import Files, Part, assemble

# Audio unpacks to about twice its archive, and both lie on the disk for a while.
ARCHIVE_ROOM = 3


def _read(part: PartSource, paths: list[Path]) -> Labels:
    if part.format.startswith("dcase2017"):
        return benchmark_labels.read_dcase2017(paths, strong=part.format.endswith("strong"))
    return benchmark_labels.read_urban_sed(paths) if part.format == "urban-sed" else benchmark_labels.read_tables(paths)


def _tables(part: PartSource, paths: Iterable[str]) -> list[str]:
    """Of several files of one name, the one nearest the top."""
    ordered = sorted((path for path in paths if not is_audio(path)), key=lambda path: (-len(path), path))
    for pattern in (re.compile(rf"(^|/){table}$") for table in part.tables):
        if found := {path.rpartition("/")[2]: path for path in ordered if pattern.search(path)}:
            return sorted(found.values())
    return []


def _audio(part: PartSource, labels: Labels, paths: Iterable[str]) -> dict[str, str]:
    """By clip id. DCASE2017's files carry a Y that its labels omit. Of `weak/` and `weak_16k/`, the first counts."""
    within = (path for path in paths if is_audio(path) and re.search(part.folder, path))
    by_id = {clip_id(path): path for path in sorted(within, key=lambda path: (-len(path), path))}
    return {clip: path for clip in labels.events if (path := by_id.get(clip) or by_id.get(f"Y{clip}"))}


def is_another_corpus(benchmark: Benchmark, copy: Files) -> bool:
    """Whether the folder has training tables of its own, with none of the benchmark's classes."""
    if tables := _tables(benchmark.parts[0], copy.hashes):
        return not _read(benchmark.parts[0], [copy.root / table for table in tables]).classes & set(
            benchmark.some_classes
        )
    return (
        any(re.fullmatch(r"metadata/train/[^/]*\.tsv", path) for path in copy.hashes)
        and benchmark.parts[0].format != "table"
    )


class Gatherer:
    def __init__(
        self, name: str, benchmark: Benchmark, copy: Files | None, context: Context, skip_failed: bool = False
    ) -> None:
        self._skip_failed = skip_failed
        self._name, self._benchmark, self._copy, self._context = name, benchmark, copy, context
        # Shared by the benchmarks, some of which have the same clips.
        self._cache = context.scratch / "downloads"
        self._intact: set[Path] = set()
        self._downloaded: dict[str, str] = {}
        self._deviations: list[str] = []
        self._official: dict[str, int] = {}
        self._used: set[str] = set()

    def corpus(self) -> Corpus:
        self._cache.mkdir(parents=True, exist_ok=True)
        own = [self._from_copy(part) for part in self._benchmark.parts]
        if self._copy and not any(own):
            raise InputError(f"{self._copy.root} has no audio of {self._benchmark.title}. Check the path.")
        wanted = [part.instead or part for part, found in zip(self._benchmark.parts, own, strict=True) if not found]
        self._require_room(wanted)
        parts = list(filter(None, own))
        for part in wanted:
            # An archive does not wait for the days that another benchmark spends on YouTube.
            with FileLock(self._cache / f"{part.archive.name if part.archive else 'youtube'}.lock"):
                parts.append(self._download(part))
        hashes = {**(self._copy.hashes if self._copy else {}), **self._downloaded}
        files = Files(self._copy.root if self._copy else Path(self._name), hashes, self._duration)
        return self._described(assemble(parts, files, skip_broken=True))

    def _described(self, corpus: Corpus) -> Corpus:
        for part in self._benchmark.parts:
            if part.instead and part.instead.name in self._used:
                self._deviations.append(f"{part.name} was not supplied, so the ready {part.instead.name} set stands in")
        return replace(corpus, benchmark=self._name, official=dict(self._official), deviations=tuple(self._deviations))

    def _duration(self, path: str) -> int:
        if path in self._downloaded or not self._copy:
            return audio_duration(self._context.out / path, path)
        return self._copy.duration_of(path)

    def _official_labels(self, part: PartSource) -> Labels:
        with FileLock(self._cache / "labels.lock"):
            return _read(part, [transfer.fetch(remote, self._cache) for remote in part.labels])

    def _labels_in_copy(self, part: PartSource) -> tuple[list[Path], Labels | None]:
        paths = [self._copy.root / table for table in _tables(part, self._copy.hashes)] if self._copy else []
        return paths, _read(part, paths) if paths else None

    def _part(self, source: PartSource, labels: Labels, audio: dict[str, str], absent: dict[str, str]) -> Part:
        subset = labels.supervision if source.split == "train" else source.split
        self._official[subset] = source.clips
        self._used.add(source.name)
        return Part(source.name, source.split, labels, audio, absent)

    def _from_copy(self, part: PartSource) -> Part | None:
        if not self._copy:
            return None
        paths, labels = self._labels_in_copy(part)
        has_audio = any(is_audio(path) and re.search(part.folder, path) for path in self._copy.hashes)
        if labels is None and part.labels and has_audio:
            labels = self._official_labels(part)
        if labels is None or not (audio := _audio(part, labels, self._copy.hashes)):
            return self._from_copy(part.instead) if part.instead else None
        if part.labels and any(f"sha256:{sha256_of(path)}" not in OFFICIAL_TABLES for path in paths):
            self._deviations.append(f"the labels of the part {part.name!r} are the copy's own, not the pinned file")
        return self._part(part, labels, audio, {})

    def _folder_of(self, archive: Remote) -> Path:
        return self._cache / archive.name.partition(".tar")[0].removesuffix(".zip")

    def _require_room(self, parts: list[PartSource]) -> None:
        clips = sum(part.clips for part in parts if not part.archive)
        if clips:
            youtube.require_tools()
            clips = max(0, clips - len(list(self._cache.glob("youtube/[!.]*"))))
        packed = {part.archive for part in parts if part.archive and not self._folder_of(part.archive).exists()}
        size = clips * YOUTUBE_CLIP_BYTES + ARCHIVE_ROOM * sum(transfer.described(each).size or 0 for each in packed)
        transfer.require_space(self._cache, size, f"downloading {self._benchmark.title}")

    def _download(self, part: PartSource) -> Part:
        def progress(done: int, total: int) -> None:
            self._context.progress(done, total, {})

        absent: dict[str, str] = {}
        if part.archive:
            if (folder := self._folder_of(part.archive)) not in self._intact and not seals.is_intact(folder):
                archive = transfer.fetch(transfer.described(part.archive), self._cache, progress)
                archives.unpack(archive, folder, part.archive.password)
                archive.unlink()
            self._intact.add(folder)
            paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
            labels = self._official_labels(part) if part.labels else _read(part, self._bundled(part, folder, paths))
            audio = _audio(part, labels, paths)
        else:
            folder, labels = self._cache / "youtube", self._official_labels(part)
            absent = youtube.download_clips(
                sorted(labels.events), folder, progress, self._skip_failed, self._context.note
            )
            audio = {clip: f"{clip}.flac" for clip in labels.events if clip not in absent}
        return self._part(part, labels, {clip: self._keep(folder / path, part) for clip, path in audio.items()}, absent)

    @staticmethod
    def _bundled(part: PartSource, folder: Path, paths: list[str]) -> list[Path]:
        if not (tables := _tables(part, paths)):
            raise InputError(f"{folder} has no label files for the part {part.name!r}. Give a copy with --data.")
        return [folder / table for table in tables]

    def _keep(self, file: Path, part: PartSource) -> str:
        """Put a file in the step's output, without a second copy where the file system has hard links."""
        path = f"{DOWNLOADED}{part.name.replace(' ', '-')}/{file.name}"
        (target := self._context.out / path).parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(file, target)
        except OSError:
            shutil.copyfile(file, target)
        self._downloaded[path] = sha256_of(target)
        return path
