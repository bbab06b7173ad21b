"""Against sed_scores_eval's stored values on DESED's validation labels."""

import json

import numpy as np
import pytest

from sed_core.base.timegrid import microseconds
from sed_core.corpus.decode import decode
from sed_core.corpus.events import Events, Reference
from sed_core.corpus.names import clip_id
from sed_core.corpus.scores import Scores
from sed_core.labels.reading import read_labels
from sed_core.labels.tables import read_table
from sed_core.metrics.config import MetricsConfig, PsdsConfig, SegmentConfig
from sed_core.metrics.evaluation import Evaluation
from sed_core.postprocessing.median import median_filter
from support.shared import shared


@pytest.fixture(scope="module", params=["no_filter", "median7"])
def golden(request):
    folder = shared("golden/scores")
    file, everything = (
        np.load(folder / "desed_validation_scores.npz"),
        json.loads((folder / "expected.json").read_text()),
    )
    clips, classes = tuple(map(clip_id, file["filenames"])), tuple(map(str, file["classes"]))
    raw = Scores.from_clips(clips, classes, file["scores"], [microseconds(np.arange(157) * 0.064)] * len(clips))
    labels = read_labels(folder / "ground_truth.tsv")
    seconds = {clip_id(name): float(duration) for _, (name, duration) in read_table(folder / "durations.tsv").rows}
    rows = [(i, classes.index(c), on, off) for i, clip in enumerate(clips) for c, on, off in labels.events[clip]]
    reference = Reference(
        clips, classes, microseconds([seconds[c] for c in clips]), Events.repaired(len(clips), 10, rows)[0]
    )
    expected = everything[request.param]
    scores = median_filter(raw, [expected["median_frames"]] * 10)
    return Evaluation(reference, decode(scores, 0.5), scores), expected, everything["parameters"]


def exactly(value):
    return pytest.approx(value, abs=1e-9, rel=0)


def test_every_metric_of_the_contract(golden):
    evaluation, expected, _ = golden
    summary = evaluation.summary()
    by_class = summary.pop("by_class")
    assert len(evaluation.detections) == expected["detections_at_0.5"]
    assert summary == exactly(
        {
            **{name: expected[name]["exact_sed_scores_eval"] for name in ("psds1", "psds2")},
            **{f"{name}_50": expected[name]["op50_sed_scores_eval"] for name in ("psds1", "psds2")},
            **{
                f"{name}_{mean}": expected[name]["sed_scores_eval"][mean]
                for name in ("event_f1", "segment_f1")
                for mean in ("macro", "micro")
            },
            "intersection_f1": expected["ib_f1"]["sed_scores_eval"]["macro"],
        }
    )
    for name in ("psds1", "psds2"):
        assert by_class[name] == exactly(expected[name]["exact_per_class"])


@pytest.mark.parametrize("name", ["psds_dcase2020", "psds_dcase2020_ct", "psds_dcase2020_macro"])
def test_other_psds_parameters(golden, name):
    base, expected, parameters = golden
    config = PsdsConfig(**{key: value for key, value in parameters["psds"][name].items() if value is not None})
    evaluation = Evaluation(base.reference, scores=base.scores, config=MetricsConfig(psds1=config))
    assert evaluation.value("psds1").overall == exactly(expected[name]["exact_sed_scores_eval"])
    assert evaluation.value("psds1_50").overall == exactly(expected[name]["op50_sed_scores_eval"])


def test_tables_at_fifty_thresholds_equal_the_scores(golden):
    base, expected, parameters = golden
    points = [decode(base.scores, threshold) for threshold in parameters["op50_thresholds"]]
    summary = Evaluation(base.reference, operating_points=points).summary()
    assert summary.keys() == {"psds1", "psds2", "by_class"}
    for name in ("psds1", "psds2"):
        assert summary[name] == exactly(expected[name]["op50_sed_scores_eval"])


def test_counts_by_class(golden):
    base, expected, _ = golden
    cut = Evaluation(base.reference, base.detections, config=MetricsConfig(segment=SegmentConfig(cut_to_duration=True)))
    every = {"event_f1": base.event, "segment_f1": base.segment, "ib_f1": base.intersection}
    for name, counts in (every | {"segment_f1_cut_to_duration": cut.segment}).items():
        totals = zip(counts.hits.sum(0), counts.false.sum(0), counts.references.sum(0), strict=True)
        ours = [{"tps": hits, "fps": false, "n_ref": references} for hits, false, references in totals]
        assert dict(zip(base.reference.classes, ours, strict=True)) == expected[name]["sed_scores_eval"]["counts"]


@pytest.mark.parametrize("metric", ["psds1", "psds2", "psds1_50"])
def test_resampling_skips_only_thresholds_that_do_not_count(golden, metric):
    evaluation = golden[0]
    twice = evaluation.value(metric, np.full(len(evaluation.reference.clips), 2))
    assert twice.overall == exactly(evaluation.value(metric).overall)
    assert twice.by_class == exactly(evaluation.value(metric).by_class)
