"""How a study's jobs are shared among pods, so that a workflow of any study stays within Argo's 1 MiB."""

from collections.abc import Sequence
from dataclasses import dataclass

from sed_pipelines.study.settings import Study

# A pod adds about 1 kB to the workflow's state.
MOST_PODS = 366
# Each group of data sets goes through these stages, whether or not the one before succeeded. A stage takes what is
# still pending, so the later ones of a kind sweep up after pods that were pre-empted.
TRAINING_STAGES = tuple(f"train-{number}" for number in range(1, 6))
STAGES = ("download", "extract", "prepare", *TRAINING_STAGES, "score", "tables")

# The others are one pod.
BATCHED_STAGES = ("extract", *TRAINING_STAGES, "score")

_MOST_GROUPS, _CPU_BATCHES = 3, 2
# A task is a driver and an executor. A DAG, a condition, a loop and each of its items have a driver too.
_PODS_AROUND, _PODS_OF_A_BATCH = 9, 3
_PODS_OF_A_GROUP = 2 + sum(8 if stage in TRAINING_STAGES else 5 if stage in BATCHED_STAGES else 4 for stage in STAGES)


def shared_out[T](items: Sequence[T], most: int) -> list[list[T]]:
    """In turn, so that every batch keeps the items' order and gets its share of each arm."""
    return [list(items[first::most]) for first in range(min(most, len(items)))]


@dataclass(frozen=True)
class Batching:
    study: Study

    @property
    def groups(self) -> list[list[str]]:
        """Data sets in different groups do not wait for each other."""
        return shared_out(list(self.study.datasets), _MOST_GROUPS)

    def most_batches(self, stage: str) -> int:
        """For each group. Training gets all that the other stages leave, and its first stage about half of that."""
        on_cpus = _CPU_BATCHES * (_MOST_GROUPS // len(self.groups))
        if stage not in TRAINING_STAGES:
            return on_cpus
        spare = ((MOST_PODS - _PODS_AROUND) // len(self.groups) - _PODS_OF_A_GROUP) // _PODS_OF_A_BATCH - 2 * on_cpus
        sweeps = len(TRAINING_STAGES) - 1
        of_a_sweep = max(2, spare // (2 * sweeps))
        return spare - sweeps * of_a_sweep if stage == TRAINING_STAGES[0] else of_a_sweep

    @property
    def most_pods(self) -> int:
        """With KFP's drivers, if every stage finds all its work pending."""
        pods, datasets = _PODS_AROUND, [cells[0].dataset for cells in self.study.trainings()]
        for group in self.groups:
            trainings = sum(map(datasets.count, group))
            for stage in BATCHED_STAGES:
                most = self.most_batches(stage)
                pods += _PODS_OF_A_BATCH * (most if stage == "extract" else min(most, trainings))
        return pods + _PODS_OF_A_GROUP * len(self.groups)
