"""An arm's settings on a data set. They follow from what earlier jobs found: the split, and for `auto` much more."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from sed_components.steps.fingerprint import FINGERPRINT
from sed_components.steps.trial import SCORE, TRIAL
from sed_core.base.parsing import parse
from sed_core.corpus.facts import CorpusFacts
from sed_core.corpus.fingerprint import CorpusFingerprint
from sed_core.frontends.config import Channel
from sed_pipelines.auto.derivation import Decision
from sed_pipelines.auto.explanation import by_arms, explained
from sed_pipelines.auto.rules import derive, trial_arms
from sed_pipelines.graph.graph import Graph, Node, NotReadyError
from sed_pipelines.study.fitting import UnfitError, fit_arm
from sed_pipelines.study.settings import Arm, Cell, Study, Trial


@dataclass(frozen=True)
class Survey:
    """What a fingerprint is taken of."""

    dataset: str
    channel: Channel


class Arms:
    """Where a job that they need has not finished, the methods raise NotReadyError."""

    def __init__(self, study: Study, graph: Graph, facts: Callable[[str], CorpusFacts]) -> None:
        self._study, self._graph, self._facts = study, graph, facts
        self.derived, self.guessed, self.fitted = cache(self._derived), cache(self._guessed), cache(self._fitted)
        self._by_variant = cache(self._fitted_trials)

    def of(self, cell: Cell) -> Arm:
        """As it runs on the cell's data set."""
        if isinstance(cell, Trial):
            return self._by_variant(cell.dataset, cell.arm)[cell.variant]
        return self.fitted(cell.dataset, cell.arm)[0]

    def with_auto(self, dataset: str) -> list[str]:
        return [name for name, arm in self._study.grid[dataset].items() if arm.auto]

    def decided(self, dataset: str) -> list[str]:
        """The arms with `auto` whose trials have all run."""
        arms = []
        for arm in self.with_auto(dataset):
            with suppress(NotReadyError, UnfitError):
                self.derived(dataset, arm)
                arms.append(arm)
        return arms

    def fingerprint(self, dataset: str, arm: str) -> Node:
        return Node(FINGERPRINT, Survey(dataset, self._study.grid[dataset][arm].features.channel))

    def trials(self, dataset: str, *arms: str) -> list[Node]:
        """Of these arms, or of all."""
        return [
            Node(TRIAL, Trial(dataset, arm, 0, variant))
            for arm in arms or self.with_auto(dataset)
            for variant in self._by_variant(dataset, arm)
        ]

    def explanations(self, dataset: str) -> dict[str, list[str]]:
        """By heading, what `auto` chose and why."""
        arms = self.decided(dataset)
        lines = {arm: explained(self._for_rules(dataset, arm)[1], self.derived(dataset, arm)[1]) for arm in arms}
        return by_arms(lines, dataset)

    def _for_rules(self, dataset: str, arm: str) -> tuple[Arm, CorpusFingerprint, float, str]:
        found = self._graph.output(self.fingerprint(dataset, arm)).outcome.facts["fingerprint"]
        corpus, collar = parse(CorpusFingerprint, found, "the fingerprint"), self._study.metrics.event.collar
        return self._study.grid[dataset][arm], corpus, collar, _where(dataset, arm)

    def _fit(self, settings: Arm, dataset: str, arm: str) -> tuple[Arm, list[str]]:
        return fit_arm(settings, self._facts(dataset), _where(dataset, arm))

    def _fitted_trials(self, dataset: str, arm: str) -> dict[str, Arm]:
        by_variant = trial_arms(*self._for_rules(dataset, arm))
        return {variant: self._fit(each, dataset, arm)[0] for variant, each in by_variant.items()}

    def _derived(self, dataset: str, arm: str) -> tuple[Arm, list[Decision]]:
        """An arm with `auto`, after its trials and before it is fitted."""
        scores = (output.outcome.metrics[SCORE] for output in self._graph.outputs(self.trials(dataset, arm)))
        return derive(*self._for_rules(dataset, arm), dict(zip(self._by_variant(dataset, arm), scores, strict=True)))

    def _guessed(self, dataset: str, arm: str) -> tuple[Arm, list[str]]:
        """As `fitted`, with guesses in place of trials."""
        given = self._study.grid[dataset][arm]
        return self._fit(derive(*self._for_rules(dataset, arm))[0] if given.auto else given, dataset, arm)

    def _fitted(self, dataset: str, arm: str) -> tuple[Arm, list[str]]:
        if not self._study.grid[dataset][arm].auto:
            return self.guessed(dataset, arm)
        return self._fit(self.derived(dataset, arm)[0], dataset, arm)


def _where(dataset: str, arm: str) -> str:
    return f"the arm {arm} on {dataset}"
