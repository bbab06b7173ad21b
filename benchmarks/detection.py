"""`sedlab detect` with the full-size CRNN on long recordings: `python -m benchmarks.detection [--hours H...]`."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.workloads import RECIPES
from sed_core.machine import usable_cores
from sed_core.model_folder import write_model
from sed_core.models.registry import build_network
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.postprocessing.postprocessor import Postprocessor
from sed_core.trained_model import TrainedModel
from sed_core.training.normalise import Normaliser


def untrained_model(folder: Path) -> Path:
    recipe, classes = RECIPES["crnn+fpsl"], tuple("abcdefghij")
    network = build_network(recipe.model, recipe.features.mels, len(classes))
    TrainedModel(recipe, classes, network, Normaliser(recipe.normalise, recipe.features.mels)).save(folder)
    config = PostprocessConfig(median=7, mask_with_clip=True)
    write_model(folder / "model", folder, Postprocessor(config, (0.6,) * 10, (7,) * 10))
    return folder / "model"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, nargs="+", default=[1, 10])
    parser.add_argument("--rate", type=int, default=16_000)
    options = parser.parse_args(arguments)
    print(f"Detection on {usable_cores()} cores at {options.rate} Hz, start-up included")
    minute = np.random.default_rng(0).uniform(-0.5, 0.5, 60 * options.rate)
    with tempfile.TemporaryDirectory() as folder:
        model, audio = untrained_model(Path(folder)), Path(folder, "long.rf64")
        # The first, of a minute, leaves the compiled loops in their cache.
        for number, hours in enumerate([1 / 60, *options.hours]):
            with soundfile.SoundFile(audio, "w", options.rate, 1, "PCM_16") as file:
                for _ in range(round(60 * hours)):
                    file.write(minute)
            start, command = time.perf_counter(), [sys.executable, "-m", "sed_pipelines", "detect", model, audio]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
            seconds = time.perf_counter() - start
            speed = f"{3600 * hours / seconds:4.0f}x real time, at most {usage.ru_maxrss / 1e3:.0f} MB"
            print(f"  {hours:4g} h: {seconds:5.1f} s, {speed}\n" if number else "", end="", flush=True)


if __name__ == "__main__":
    main()
