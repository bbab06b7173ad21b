"""`sedlab detect` on long recordings at 16 kHz: `python -m benchmarks.detection`."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.workloads import RECIPES
from sed_core.base.machine import usable_cores
from sed_core.inference.device import choose_device, choose_precision
from sed_core.inference.model_folder import write_model
from sed_core.inference.normalise import Normaliser
from sed_core.inference.trained_model import TrainedModel
from sed_core.models.config import CrnnConfig
from sed_core.models.registry import build_network
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.postprocessing.postprocessor import Postprocessor


def untrained_model(folder: Path, config: CrnnConfig) -> Path:
    recipe, classes = replace(RECIPES["crnn+fpsl"], model=config), tuple("abcdefghij")
    network = build_network(recipe.model, recipe.features.mels, len(classes))
    TrainedModel(recipe, classes, network, Normaliser(recipe.normalise, recipe.features.mels)).save(folder)
    filters = PostprocessConfig(median=7, mask_with_clip=True)
    write_model(folder / "model", folder, Postprocessor(filters, (0.6,) * 10, (7,) * 10))
    return folder / "model"


def measure(model: Path, hours: float, *options: str) -> str:
    minute, audio = np.random.default_rng(0).uniform(-0.5, 0.5, 60 * 16_000), model.with_name("long.rf64")
    with soundfile.SoundFile(audio, "w", 16_000, 1, "PCM_16") as file:
        for _ in range(round(60 * hours)):
            file.write(minute)
    start, command = time.perf_counter(), [sys.executable, "-m", "sed_pipelines", "detect", model, audio, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1e3
    return f"{hours:g} h in {seconds:.1f} s, {3600 * hours / seconds:.0f}x real time, at most {megabytes:.0f} MB"


def main() -> None:
    print(f"Detection on {usable_cores()} cores, start-up included")
    is_native = choose_precision(choose_device(), None) == "bfloat16"
    with tempfile.TemporaryDirectory() as folder:
        full = untrained_model(Path(folder, "full"), CrnnConfig())
        for options in ([], ["--bfloat16"])[: 1 + is_native]:
            measure(full, 1 / 60, *options)  # leaves the compiled loops in their cache
            print("  Full-size CRNN", *options, measure(full, 1, *options), flush=True)
        # A large network's own memory would hide any growth.
        narrow = untrained_model(Path(folder, "narrow"), CrnnConfig(channels=(4,) * 7, gru_width=4))
        for hours in (1, 10):
            print("  Narrow CRNN", measure(narrow, hours), flush=True)


if __name__ == "__main__":
    main()
