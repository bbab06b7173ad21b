"""Seeded random cases against sed_scores_eval itself."""

import numpy as np
import pytest
import scipy.sparse.csgraph

from sed_core.corpus.decode import decode
from sed_core.corpus.events import Events, Reference
from sed_core.corpus.scores import Scores
from sed_core.metrics.config import METRICS, CollarConfig, MetricsConfig, Psds2Config, PsdsConfig, SegmentConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.metrics.f1 import event_counts
from sed_core.metrics.sweep import sweep_class
from support.cases import by_clip, events, random_case

toolkit = pytest.importorskip("sed_scores_eval", reason="the reference extra is not installed")
# The clips last seconds, so one false positive is already a hundred an hour.
CONFIG = MetricsConfig(psds1=PsdsConfig(max_efpr=4000, alpha_st=0.5), psds2=Psds2Config(max_efpr=9000))


def toolkit_input(reference, scores):
    frames = {
        clip: toolkit.base_modules.scores.create_score_dataframe(values, edges / 1e6, list(scores.classes))
        for clip, (values, edges) in zip(scores.clips, by_clip(scores), strict=True)
    }
    truth = {clip: [] for clip in reference.clips}
    for clip, label, onset, offset in reference.events.rows.tolist():
        truth[reference.clips[clip]].append((onset / 1e6, offset / 1e6, reference.classes[label]))
    return frames, truth, dict(zip(reference.clips, reference.durations / 1e6, strict=True))


@pytest.mark.parametrize("seed", range(60))
def test_psds_and_f1_equal_the_toolkits(seed):
    reference, scores = random_case(seed)
    frames, truth, durations = toolkit_input(reference, scores)
    config = MetricsConfig(psds1=CONFIG.psds1, psds2=CONFIG.psds2, segment=SegmentConfig(cut_to_duration=True))
    ours = Evaluation(reference, decode(scores, 0.5), scores, config=config).summary()
    for name in ("psds1", "psds2"):
        given = getattr(CONFIG, name)
        criteria = {
            "dtc_threshold": given.dtc,
            "gtc_threshold": given.gtc,
            "cttc_threshold": (given.alpha_ct and given.cttc) or None,
        }
        costs = {"alpha_ct": given.alpha_ct, "alpha_st": given.alpha_st, "max_efpr": given.max_efpr}
        overall, by_class, *_ = toolkit.intersection_based.psds(frames, truth, durations, **criteria, **costs)
        assert ours[name] == pytest.approx(overall, abs=1e-9)
        assert ours["by_class"][name] == pytest.approx(by_class, abs=1e-9)
    collars = {"onset_collar": 0.2, "offset_collar": 0.2, "offset_collar_rate": 0.2}
    event = toolkit.collar_based.fscore(frames, truth, 0.5, **collars)[0]
    segment = toolkit.segment_based.fscore(frames, truth, durations, 0.5, segment_length=1.0)[0]
    intersection = toolkit.intersection_based.fscore(frames, truth, 0.5, dtc_threshold=0.5, gtc_threshold=0.5)[0]
    assert ours["intersection_f1"] == pytest.approx(intersection["macro_average"], abs=1e-9)
    for mean in ("macro", "micro"):
        assert ours[f"event_f1_{mean}"] == pytest.approx(event[f"{mean}_average"], abs=1e-9)
        assert ours[f"segment_f1_{mean}"] == pytest.approx(segment[f"{mean}_average"], abs=1e-9)


@pytest.mark.parametrize("seed", range(200))
def test_event_matching_is_a_maximum_matching(seed):
    rng = np.random.default_rng(seed)
    truth, found = (
        events((0, 0, *span) for span in np.cumsum(rng.integers(1, 9, 16)).reshape(8, 2) / 20) for _ in "ab"
    )
    config = CollarConfig(collar=rng.choice([0.1, 0.3, 0.6]), offset_rate=rng.choice([0.2, 1, 4]))
    collar = round(config.collar * 1e6)
    slack = np.maximum(collar, np.rint(config.offset_rate * (truth.offset - truth.onset)))[:, None]
    fits = (abs(truth.onset[:, None] - found.onset) <= collar) & (abs(truth.offset[:, None] - found.offset) <= slack)
    matched = scipy.sparse.csgraph.maximum_bipartite_matching(scipy.sparse.csr_array(fits))
    assert event_counts(found, truth, config).hits.sum() == (matched >= 0).sum()


@pytest.mark.parametrize("seed", range(15))
def test_weighted_clips_equal_repeated_clips(seed):
    reference, scores = random_case(seed)
    drawn = np.random.default_rng(seed).integers(8, size=8)
    names, clips = tuple(map(str, range(8))), list(by_clip(scores))
    rows = [(i, *row[1:]) for i, clip in enumerate(drawn) for row in reference.events.rows if row[0] == clip]
    repeated = Scores.from_clips(names, scores.classes, *zip(*(clips[clip] for clip in drawn), strict=True))
    resample = Reference(names, reference.classes, reference.durations[drawn], Events.repaired(8, 3, rows)[0])
    ours = Evaluation(reference, decode(scores, 0.5), scores, config=CONFIG)
    expected = Evaluation(resample, decode(repeated, 0.5), repeated, config=CONFIG)
    for metric in METRICS:
        assert ours.value(metric, np.bincount(drawn, minlength=8)).overall == pytest.approx(
            expected.value(metric).overall
        )


@pytest.mark.parametrize("cttc", [0.05, 0.3, 0.5, 1.0])
@pytest.mark.parametrize("seed", range(10))
def test_cross_triggers_far_from_their_events_are_found(seed, cttc):
    rng, frames = np.random.default_rng(seed), 300
    rows = [(0, 1, 1000 * onset, 1000 * (onset + rng.integers(1, 12))) for onset in rng.integers(0, frames - 12, 9)]
    truth, covered = Events.repaired(1, 2, rows)[0], np.zeros(frames, bool)
    for *_, onset, offset in rows:
        covered[onset // 1000 : offset // 1000] = True
    values = np.convolve(rng.random(frames), np.ones(9), "same").round(1)
    reference = tuple(map(np.ascontiguousarray, (truth.bounds, truth.label, truth.onset, truth.offset)))
    changes = sweep_class(
        values, np.array([0, frames]), 1000 * np.arange(frames + 1), 0, 2, reference, (0.5, 0.5, cttc)
    )
    for level in np.unique(values):
        runs = np.flatnonzero(np.diff(np.r_[0, values >= level, 0])).reshape(-1, 2)
        expected = sum(covered[start:stop].mean() >= cttc for start, stop in runs)
        assert changes[(changes[:, 2] == 1) & (values[changes[:, 0]] >= level), 3].sum() == expected
