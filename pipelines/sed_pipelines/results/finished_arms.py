"""Finding the arms of finished studies again, through the `study.json` in their output folders."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sed_components.steps.evaluate import open_evaluation
from sed_components.steps.files import CORPUS, EVENTS, SCORES
from sed_components.stores import open_store
from sed_components.stores.base import Store
from sed_core.base import formats
from sed_core.base.errors import InputError, unknown_name
from sed_core.base.parsing import parse
from sed_core.corpus.clips import Corpus
from sed_core.metrics.config import MetricsConfig
from sed_core.metrics.evaluation import Evaluation
from sed_pipelines.results.out_folder import DEFAULT_OUT, STUDY_RECORD
from sed_pipelines.study.settings import Study


@dataclass(frozen=True)
class FinishedArm:
    study: Study
    store: Store
    # The record's entries for the finished cells of all arms.
    finished: list[dict[str, Any]]
    name: str
    folder: Path

    def evaluations(
        self, dataset: str | None, split: str | None, config: MetricsConfig, notes: list[str]
    ) -> dict[int, Evaluation]:
        """By seed. Without `split`, on the held-out one if there is one."""
        study, store = self.study, self.store
        datasets = [name for name, arms in study.grid.items() if self.name in arms]
        if dataset is None and len(datasets) > 1:
            raise InputError(f"the study in {self.folder} has the data sets {', '.join(datasets)}. Give --dataset.")
        if (dataset := dataset or next(iter(datasets))) not in datasets:
            raise unknown_name("data set", dataset, datasets)
        cells = [cell for cell in self.finished if (cell["dataset"], cell["arm"]) == (dataset, self.name)]
        outputs = {cell["seed"]: output for cell in cells if (output := store.find("postprocess", cell["postprocess"]))}
        # In version 1 of the record, the download step held the corpus with its splits.
        step = "split" if cells and "split" in cells[0] else "download"
        if not outputs or not (data := store.find(step, cells[0][step])):
            raise InputError(f"the store {store.uri} has no results of {self.name}. Run the study, or give --store.")
        corpus = Corpus.load(store.fetch(data, [CORPUS]) / CORPUS)
        if (split := split or corpus.scored_splits[-1]) not in corpus.scored_splits:
            raise unknown_name(f"split of {dataset}:", split, corpus.scored_splits)
        notes.append(f"{self.name} is from {self.folder}, on the {split} split of {dataset}")
        if len(outputs) < (seeds := len(study.seed_values)):
            notes.append(f"only {len(outputs)} of the {seeds} seeds of {self.name} have finished")
        if split == "validation" and study.arms[self.name].is_tuned:
            notes.append(f"{self.name} was tuned on the validation split, so its figures there are optimistic")
        reference, folders = (
            corpus.reference(split),
            {n: store.fetch(o, o.named(SCORES, EVENTS)) for n, o in outputs.items()},
        )
        return {seed: open_evaluation(folder, split, reference, config) for seed, folder in folders.items()}


def find_arms(names: list[str], out: Path | None, store: str | None) -> dict[str, FinishedArm]:
    """Each name is `FOLDER:ARM`, or an arm of the study in `out`, or of the one study in ./sedlab-out that has it."""
    found = {}
    for name in names:
        folder, _, arm = name.partition(":")
        if arm and Path(folder, STUDY_RECORD).exists():
            paths = [Path(folder, STUDY_RECORD)]
        else:
            arm, paths = name, sorted(out.glob(STUDY_RECORD) if out else DEFAULT_OUT.glob(f"*/{STUDY_RECORD}"))
        records = {path.parent: formats.read_json(path, "plan") for path in paths}
        if not records:
            raise InputError(f"{name} is no file or folder, and there is no study in {out or DEFAULT_OUT}. See --out.")
        arms = {
            place: [name for own in record["study"]["grid"].values() for name in own]
            for place, record in records.items()
        }
        if not (holders := [place for place, names in arms.items() if arm in names]):
            raise unknown_name("arm or file:", arm, (each for names in arms.values() for each in names))
        if len(holders) > 1:
            raise InputError(f"{' and '.join(map(str, holders))} each have the arm {arm}. Choose one with --out.")
        record = records[holders[0]]
        study, its_store = parse(Study, record["study"], str(holders[0])), open_store(store or record["store"])
        found[name] = FinishedArm(study, its_store, record["finished"], arm, holders[0])
    return found
