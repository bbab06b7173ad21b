from dataclasses import replace

import numpy as np
import pytest
import scipy.ndimage

from sed_core.base.errors import InputError
from sed_core.corpus.decode import decode
from sed_core.corpus.scores import Scores
from sed_core.metrics.config import CollarConfig
from sed_core.metrics.f1 import event_counts
from sed_core.postprocessing.config import PostprocessConfig
from sed_core.postprocessing.median import median_filter
from sed_core.postprocessing.postprocessor import fit_postprocessor
from support.cases import by_clip, events, random_case

SEARCH = PostprocessConfig(threshold="search", median="search", edges="zeros", inclusive=True)


def plain_median(values, length, edges):
    padded = np.pad(values, length // 2, "symmetric" if edges == "reflect" else "constant")
    return np.median(np.lib.stride_tricks.sliding_window_view(padded, length), axis=1)


def runs_of(scores, decide):
    """Events from `decide(class, one clip's scores, clip)`, one frame at a time; touching ones merge."""
    rows = [
        (clip, label, edges[frame] / 1e6, edges[frame + 1] / 1e6)
        for clip, (values, edges) in enumerate(by_clip(scores))
        for label in range(3)
        for frame in np.flatnonzero(decide(label, values[:, label], clip))
    ]
    return events(rows, len(scores.clips), 3)


@pytest.mark.parametrize("edges", ["reflect", "zeros"])
@pytest.mark.parametrize("seed", range(10))
def test_the_median_equals_numpys_for_each_clip_and_class(seed, edges):
    scores, lengths = random_case(seed)[1], [[1, 3, 7], [5, 29, 101]][seed % 2]
    scores.values[0, 3] = -np.inf
    before = scores.values.copy()
    for (given, _), (filtered, _) in zip(by_clip(scores), by_clip(median_filter(scores, lengths, edges)), strict=True):
        for label, length in enumerate(lengths):
            assert np.array_equal(filtered[:, label], plain_median(given[:, label], length, edges))
    assert np.array_equal(scores.values, before)


@pytest.mark.parametrize("seed", range(5))
def test_the_fpsl_recipe_silences_thresholds_and_then_filters(seed):
    scores = replace(random_case(seed)[1], clip_values=np.random.default_rng(seed).random((8, 3)))
    postprocessor = fit_postprocessor(PostprocessConfig(median=7, mask_with_clip=True), 3, None, CollarConfig())

    def decide(label, values, clip):
        return scipy.ndimage.median_filter((values * (scores.clip_values[clip, label] >= 0.5) > 0.5) * 1.0, 7)

    assert np.array_equal(postprocessor.apply(scores)[1].rows, runs_of(scores, decide).rows)


@pytest.mark.parametrize("seed", range(4))
def test_the_conformer_search_equals_a_loop(seed):
    reference, scores = random_case(seed, clips=20)
    ours = fit_postprocessor(SEARCH, 3, (scores, reference.events), CollarConfig())

    def f1(threshold, length):
        found = runs_of(scores, lambda _, values, clip: plain_median(values >= threshold, length, "zeros"))
        return event_counts(found, reference.events, CollarConfig()).f1().by_class

    by_threshold = {tenths / 10: f1(tenths / 10, 1) for tenths in range(1, 10)}
    for label in range(3):
        threshold = max(by_threshold, key=lambda value: by_threshold[value][label])
        length = max(range(1, 30, 2), key=lambda length: f1(threshold, length)[label])
        assert (ours.thresholds[label], ours.medians[label]) == (threshold, length)
        final = event_counts(ours.apply(scores)[1], reference.events, CollarConfig()).f1().by_class
        assert final[label] == f1(threshold, length)[label]


def test_a_class_that_no_threshold_finds_keeps_one_half():
    scores = Scores.from_clips(["a"], ["x"], [np.zeros((4, 1))], [np.arange(5) * 10**6])
    found = fit_postprocessor(SEARCH, 1, (scores, events([(0, 0, 1, 2)])), CollarConfig())
    assert (found.thresholds, found.medians) == ((0.5,), (1,))


def test_thresholds_are_compared_in_float64():
    scores = Scores.from_clips(["a"], ["x"], [np.float32([[0.07], [0], [0.5]])], [np.arange(4)])
    assert [len(decode(scores, 0.07)), len(decode(scores, 0.5)), len(decode(scores, 0.5, inclusive=True))] == [2, 0, 1]


def test_an_even_median_is_refused():
    with pytest.raises(InputError, match="median must be odd"):
        PostprocessConfig(median=4)
