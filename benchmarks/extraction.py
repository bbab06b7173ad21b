"""Audio files to a shard, against librosa's recipe on the same cores: `python -m benchmarks.extraction`."""

import io
import os
import statistics
import tempfile
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import librosa
import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from sed_core.audio.reading import stream_audio
from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.shards import write_shard

CLIPS = 200


def with_librosa(paths: list[str], out: Path) -> None:
    def one(path: str) -> np.ndarray:
        waveform = librosa.load(path, sr=16_000)[0]
        options = {"n_fft": 2048, "hop_length": 256, "window": np.hamming(2048), "pad_mode": "reflect", "power": 1}
        mel = librosa.feature.melspectrogram(y=waveform, sr=16_000, n_mels=128, htk=True, norm=None, **options)
        return librosa.amplitude_to_db(mel, top_db=None).astype(np.float16)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        np.save(out, np.stack(list(pool.map(one, paths))))


def with_sedlab(paths: list[str], out: Path) -> None:
    write_shard(
        out, paths, lambda path: stream_audio(io.BytesIO(Path(path).read_bytes()), 16_000, path), FeatureConfig()
    )


def milliseconds(extract: Callable[[list[str], Path], None], paths: list[str], out: Path) -> float:
    """The median of three passes, after one that warms up."""
    extract(paths[:4], out)
    return statistics.median(timeit.repeat(lambda: extract(paths, out), number=1, repeat=3)) / len(paths) * 1e3


def main() -> None:
    print("Extraction, in ms for a ten-second clip")
    cores, rng = sorted(os.sched_getaffinity(0)), np.random.default_rng(0)
    for rate, channels in ((16_000, 1), (44_100, 2)):
        with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
            paths = [f"{folder}/{number}.wav" for number in range(CLIPS)]
            for path in paths:
                soundfile.write(path, rng.uniform(-1, 1, (10 * rate, channels)), rate)
            for count in sorted({1, len(cores)}):
                os.sched_setaffinity(0, cores[:count])
                theirs, ours = (milliseconds(each, paths, Path(folder, "out")) for each in (with_librosa, with_sedlab))
                case = f"{rate} Hz, {channels} channels, {count} cores"
                print(f"  {case:34} librosa {theirs:5.1f}   sedlab {ours:5.1f}   {theirs / ours:4.1f}x", flush=True)


if __name__ == "__main__":
    main()
