"""How long the quick commands take, and how much of a run is not training.

python -m benchmarks.commands [--data CORPUS]      with a corpus, also one seed of `quick` on it
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SEDLAB = [sys.executable, "-m", "sed_pipelines"]


def seconds_of(arguments: list[str], folder: str) -> float:
    start = time.perf_counter()
    subprocess.run([*SEDLAB, *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def outside_training(corpus: Path, folder: str) -> tuple[float, float]:
    """Seconds in all, and those before the first training starts and after the last one ends."""
    start, trainings = time.perf_counter(), []
    command = [*SEDLAB, "run", "quick", "--seeds", "1", "--data", str(corpus.resolve())]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        for line in run.stderr or ():
            if done := re.fullmatch(r"train .*: done in ([\d.]+) s\n", line):
                trainings += [now := time.perf_counter(), now - float(done[1])]
    assert run.returncode == 0
    total = time.perf_counter() - start
    return total, total - (max(trainings) - min(trainings))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path)
    corpus = parser.parse_args(arguments).data
    print("Commands, as the median of five")
    with tempfile.TemporaryDirectory() as folder:
        for command in ("--help", "plan quick", "plan fpsl", "plan esa-net"):
            median = statistics.median(seconds_of(command.split(), folder) for _ in range(5))
            print(f"  sedlab {command:14} {median:5.2f} s", flush=True)
        if corpus:
            total, rest = outside_training(corpus, folder)
            print(f"  One seed of quick: {total:.0f} s, of which {rest:.0f} s ({rest / total:.1%}) is not training")


if __name__ == "__main__":
    main()
