"""Clips a second over whole training steps, against the published way of running the same recipe.

    python -m benchmarks.training [--models NAME...] [--clips N] [--classes N] [--seconds S] [--sharing N]
                                  [--precision float32]

It uses a GPU if there is one. Each measurement has a process of its own, so the baseline gets torch's defaults.
"""

import argparse
import multiprocessing
import re
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from threading import Barrier

import torch

from benchmarks.plain_trainer import PlainTrainer
from benchmarks.workloads import RECIPES, random_sources, resized
from sed_core.base.machine import usable_cores
from sed_core.inference.device import choose_device, choose_precision, device_name, prepare_process
from sed_core.training.config import Recipe
from sed_core.training.trainer import Trainer

# The published batches take minutes on a CPU.
CPU_CLIPS = {"crnn+fpsl": 12, "fdy-crnn": 12, "conformer": 32, "esa-net": 32}


def share_in_products(step: Callable[[], object]) -> float:
    """Of a step on a CPU: the time in convolutions and matrix products, which only a faster unit can shorten."""
    with torch.profiler.profile() as profile:
        step()
    times = {event.key: event.self_cpu_time_total for event in profile.key_averages()}
    return sum(time for name, time in times.items() if re.match(r"aten::\w*(conv|mm)", name)) / sum(times.values())


def measure(recipe: Recipe, classes: int, plain: bool, together: Barrier) -> tuple[float, float, float]:
    """(clips a second, seconds of warm-up, share in products).

    The rate is the median of three blocks, each ended by reading the loss.
    """
    began, device = time.perf_counter(), choose_device()
    if not plain:
        prepare_process(None)
    trainer = (PlainTrainer if plain else Trainer)(recipe, random_sources(recipe, classes, device), classes, 0)
    warm_up, block = (2, 1) if device.type == "cpu" else (5, 15 if plain else 100)
    updates = iter(range(1, 10**6))

    def seconds_for(steps: int) -> float:
        start = time.perf_counter()
        loss = float(torch.as_tensor(sum(trainer.step(next(updates)) for _ in range(steps))).sum())
        assert loss == loss, "the loss is NaN"
        return time.perf_counter() - start

    seconds_for(warm_up)
    warm = time.perf_counter() - began
    together.wait()
    rate = sum(recipe.train.batch.groups) * block / statistics.median(seconds_for(block) for _ in range(3))
    return rate, warm, 0 if plain or device.type != "cpu" else share_in_products(lambda: seconds_for(1))


def in_processes(count: int, recipe: Recipe, classes: int, plain: bool) -> tuple[float, float, float]:
    """The summed rate of `count` trainings at once, and the largest of the other figures."""
    spawn = multiprocessing.get_context("spawn")
    with spawn.Manager() as manager, ProcessPoolExecutor(count, spawn) as pool:
        together = manager.Barrier(count, timeout=600)
        futures = [pool.submit(measure, recipe, classes, plain, together) for _ in range(count)]
        rates, warm_ups, shares = zip(*(future.result() for future in futures), strict=True)
    return sum(rates), max(warm_ups), max(shares)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--clips", type=int, help="in a batch")
    parser.add_argument("--classes", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=10.0, help="of a clip")
    parser.add_argument("--sharing", type=int, default=0, help="also time this many trainings at once")
    parser.add_argument("--precision", choices=["float32", "bfloat16"], help="sedlab's; the baseline's is float32")
    options, device = parser.parse_args(arguments), choose_device()
    print(f"Training on {device_name(device)}, {usable_cores()} cores, torch {torch.__version__}, ", end="")
    print(f"{choose_precision(device, options.precision)}, {options.classes} classes, {options.seconds:g} s clips")
    print(f"{'model':10} {'batch':>5} {'baseline':>9} {'sedlab':>9} {'ratio':>6} {'warm-up':>8}", flush=True)
    for name in options.models:
        recipe = resized(
            RECIPES[name], options.clips or (None if device.type == "cuda" else CPU_CLIPS[name]), options.seconds
        )
        recipe = replace(recipe, train=replace(recipe.train, precision=options.precision))
        baseline, *_ = in_processes(1, recipe, options.classes, plain=True)
        rate, warm, share = in_processes(1, recipe, options.classes, plain=False)
        line = f"{name:10} {sum(recipe.train.batch.groups):5} {baseline:9.1f} {rate:9.1f} "
        line += f"{rate / baseline:5.1f}x {warm:6.0f} s" + (f"   {share:.0%} in products" if share else "")
        if options.sharing:
            shared, *_ = in_processes(options.sharing, recipe, options.classes, plain=False)
            line += f"   {options.sharing} at once: {shared:.1f}, {shared / baseline:.1f}x"
        print(line, flush=True)


if __name__ == "__main__":
    main()
