"""Systems whose true difference is known, scored and compared by the product's own code."""

from dataclasses import replace

import numpy as np

from sed_core.corpus.decode import decode
from sed_core.corpus.events import Events, Reference
from sed_core.corpus.scores import Scores
from sed_core.metrics.comparison import differences, resample
from sed_core.metrics.config import MetricsConfig, PsdsConfig
from sed_core.metrics.evaluation import Evaluation

CLASSES, FRAMES = ("a", "b"), 8
CONFIG = MetricsConfig(psds1=PsdsConfig(max_efpr=200, alpha_st=0))


class World:
    """Each clip has one event a class, and a difficulty. A system's skill varies by seed and by clip.

    `by_seed` is the spread that training adds, and `by_clip` how far the two systems differ in what they find hard.
    """

    def __init__(self, rng, clips, by_seed, by_clip):
        self.rng, self.by_seed = rng, by_seed
        names = tuple(map(str, range(clips)))
        rows = [(clip, label, 2 * 10**6, 3 * 10**6) for clip in range(clips) for label in range(2)]
        self.reference = Reference(names, CLASSES, np.full(clips, FRAMES * 10**6), Events.repaired(clips, 2, rows)[0])
        self.layout = Scores.from_clips(
            names, CLASSES, np.zeros((clips, FRAMES, 2)), [np.arange(FRAMES + 1) * 10**6] * clips
        )
        self.ease = rng.normal(size=(2, clips)) + by_clip * rng.normal(size=(2, 2, clips))

    def train(self, system, skill, luck=None):
        logits = np.full((*self.ease[system].shape, FRAMES), -np.inf)
        luck = self.rng.normal() if luck is None else luck
        logits[..., 2] = skill + self.by_seed * luck + self.ease[system] + 0.5 * self.rng.normal(size=logits.shape[:2])
        logits[..., 6] = self.rng.normal(-1, 1, logits.shape[:2])
        scores = replace(self.layout, values=logits.reshape(2, -1))
        return Evaluation(self.reference, decode(scores, 0), scores, config=CONFIG)


def true_difference(metric, gain, by_seed, by_clip):
    """Over very many clips, and the quantiles of the seeds' luck."""
    world = World(np.random.default_rng(0), 40_000, by_seed, by_clip)
    lucks, shares = np.polynomial.hermite_e.hermegauss(5)
    gaps = [world.train(1, gain, x).value(metric).overall - world.train(0, 0, x).value(metric).overall for x in lucks]
    return np.average(gaps, weights=shares)


def trial(number, metric, seeds, gain, by_seed, by_clip):
    world = World(np.random.default_rng([1, number]), 150, by_seed, by_clip)
    sides = [[world.train(system, skill) for _ in range(seeds)] for system, skill in enumerate((0, gain))]
    a, b = ([resample(each, [metric], resamples=100)[metric] for each in side] for side in sides)
    return differences(a, b, paired=True)[""]
