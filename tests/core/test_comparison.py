import numpy as np
import pytest
import scipy.stats

from sed_core.metrics.comparison import difference
from sed_core.scoring import InputError, compare, score
from support.simulation import trial, true_difference

DOG = (1.0, 2.0, "Dog")


def additive(rng, seeds, gain, by_seed, by_clip, by_both, clips=100):
    """(seed, 1 + resample) means of two systems whose value on a clip is a sum of normal effects."""
    draws = np.vstack([np.ones(clips), rng.multinomial(clips, np.full(clips, 1 / clips), 200)]) / clips
    for skill in (0, gain):
        effects = by_seed * rng.normal(size=(seeds, 1)) + 10 * by_clip * rng.normal(size=clips)
        yield (skill + effects + 10 * by_both * rng.normal(size=(seeds, clips))) @ draws.T


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("seeds", [3, 20])
@pytest.mark.parametrize("spreads", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)], ids=["seeds", "clips", "both", "all"])
def test_the_interval_covers_the_truth_whichever_luck_dominates(spreads, seeds, paired):
    rng = np.random.default_rng(seeds)
    found = [difference(*additive(rng, seeds, 0.3, *spreads), paired=paired) for _ in range(800)]
    print(spreads, seeds, paired, coverage := np.mean([each.low <= 0.3 <= each.high for each in found]))
    assert 0.93 <= coverage <= (0.98 if paired else 0.995)


@pytest.mark.parametrize("seeds", [3, 20])
def test_identical_systems_are_seldom_called_different(seeds):
    rng = np.random.default_rng(0)
    verdicts = [difference(*additive(rng, seeds, 0, 1, 1, 1), paired=True).verdict for _ in range(1500)]
    print(seeds, "called different", rate := 1 - verdicts.count("inconclusive") / len(verdicts))
    assert rate <= 0.06


def test_without_clip_variance_it_is_the_paired_t_interval():
    a, b = np.array([0.20, 0.25, 0.21]), np.array([0.24, 0.26, 0.27])
    found = difference(*(np.tile(side[:, None], 50) for side in (a, b)), paired=True)
    assert (found.low, found.high) == pytest.approx(scipy.stats.ttest_rel(b, a).confidence_interval())
    assert (found.verdict, found.needs) == ("inconclusive", "seeds")

    def settled(n):
        return scipy.stats.t.ppf(0.975, n - 1) * np.std(b - a, ddof=1) / np.sqrt(n) < np.mean(b - a)

    assert [settled(2 + found.more_seeds), settled(3 + found.more_seeds)] == [False, True]


def test_seeds_cannot_settle_what_the_clips_leave_open():
    found = difference(*additive(np.random.default_rng(0), 5, 0, 0.001, 1, 0), paired=True)
    assert (found.verdict, found.more_seeds, found.needs) == ("inconclusive", None, "clips")


def system(found, clips=range(40), event=DOG):
    return score({f"c{clip}": [event] for clip in clips}, detections={f"c{clip}": [DOG] for clip in found})


def test_verdicts_overall_and_by_class_and_one_seed_is_said():
    weak, strong = system(range(10)), system(range(35))
    comparison = compare(weak, strong)
    assert comparison.metrics["event_f1_macro"].difference == pytest.approx(70 / 75 - 20 / 50)
    assert {each.verdict for each in (*comparison.metrics.values(), comparison.by_class["intersection_f1"]["Dog"])} == {
        "better"
    }
    assert "training variance is not covered" in comparison.notes[0]
    assert compare(strong, weak).metrics["event_f1_macro"].verdict == "worse"
    assert compare(weak, weak).metrics["event_f1_macro"].verdict == "inconclusive"
    assert "training variance" not in str(compare([weak, system(range(12))], [strong] * 3).notes)


def test_one_event_decides_nothing():
    truth = {f"c{clip}": [DOG] for clip in range(20)} | {"rare": [(1, 2, "Owl")]}
    comparison = compare(score(truth, detections=truth | {"rare": []}), score(truth, detections=truth))
    owl = comparison.by_class["event_f1_macro"]["Owl"]
    assert (owl.difference, owl.verdict, owl.needs) == (1, "inconclusive", "clips")
    assert any("Fewer than 10 clips hold Owl" in note for note in comparison.notes)


def test_systems_on_different_clips_are_compared_on_the_shared_ones():
    apart = compare(system(range(25), range(40)), system(range(15, 60), range(10, 60)))
    alike = compare(system(range(10, 25), range(10, 40)), system(range(15, 40), range(10, 40)))
    assert (apart.clips, apart.metrics) == (30, alike.metrics)
    assert any("only the 30 of 60 that they share" in note for note in apart.notes)


def test_what_cannot_be_compared_is_refused():
    with pytest.raises(InputError, match="different labels for c0"):
        compare(system([]), system([], event=(1, 3, "Dog")))
    with pytest.raises(InputError, match="share 2 clips"):
        compare(system([]), system([], range(38, 60)))
    with pytest.raises(InputError, match="do not allow comparing psds1"):
        compare(system([]), system([]), metrics=["psds1"])


@pytest.mark.long
def test_coverage_with_the_real_psds_on_simulated_systems():
    effects = 0.3, 0.15, 0.5
    truth, found = true_difference("psds1", *effects), [trial(n, "psds1", 3, *effects) for n in range(600)]
    print("coverage", coverage := np.mean([each.low <= truth <= each.high for each in found]))
    assert 0.92 <= coverage <= 0.98
