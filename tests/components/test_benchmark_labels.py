"""The official label files, and each of their traps."""

import csv
import tarfile

import pytest

from sed_components.benchmark_data import gathering
from sed_components.benchmark_data.catalogue import BENCHMARKS
from sed_core.corpus.events import Events
from sed_core.metrics.errors import overlapping_clips
from support.shared import shared

PARTS = {(name, part.name): part for name, benchmark in BENCHMARKS.items() for part in benchmark.parts}


def official(*key):
    """The files whose address and checksum the catalogue pins."""
    folder = shared("data/benchmarks")
    with (folder / "origins.tsv").open() as file:
        origins = {
            (
                "https://raw.githubusercontent.com/{github_repository}/{commit}/{path}".format(**row),
                f"sha256:{row['sha256']}",
            ): row["file"]
            for row in csv.DictReader(file, delimiter="\t")
        }
    return gathering._read(PARTS[key], [folder / origins[remote.url, remote.checksum] for remote in PARTS[key].labels])


def repaired(labels):
    classes = sorted(labels.classes)
    rows = [(i, classes.index(name), *span) for i, spans in enumerate(labels.events.values()) for name, *span in spans]
    return Events.repaired(len(labels.events), len(classes), rows)


@pytest.mark.parametrize(
    ("name", "counts"),
    [("dcase2017", [51_172, 488, 1103]), ("dcase2018", [1578, 1168]), ("desed", [1578, 2584, 14_412, 1168, 692])],
)
def test_counts(name, counts):
    parts = [official(name, part.name) for part in BENCHMARKS[name].parts]
    assert [len(labels.events) for labels in parts] == [part.clips for part in BENCHMARKS[name].parts] == counts
    classes = set().union(*(labels.classes for labels in parts))
    assert len(classes) == (17 if name == "dcase2017" else 10)
    assert set(BENCHMARKS[name].some_classes) <= classes


def test_dcase2017s_weak_times_are_no_events_and_its_classes_keep_their_commas():
    weak = official("dcase2017", "training")
    assert (weak.supervision, any(weak.events.values())) == ("weak", False)
    assert {"Air horn, truck horn", "Fire engine, fire truck (siren)"} <= weak.classes


def test_dcase2017s_audio_is_found_with_or_without_its_y():
    names = [
        "a/Y-5QrBL6MzLg_60.000_70.000.wav",
        "b/-E0shPRxAbo_30.000_40.000.wav",
        "a_16k/Y-5QrBL6MzLg_60.000_70.000.wav",
    ]
    found = gathering._audio(PARTS["dcase2017", "testing"], official("dcase2017", "testing"), names)
    assert found == {"-5QrBL6MzLg_60.000_70.000": names[0], "-E0shPRxAbo_30.000_40.000": names[1]}


def test_dcase2017s_strong_labels():
    assert sum(map(len, official("dcase2017", "testing").events.values())) == 688 - 36
    labels = official("dcase2017", "evaluation")
    truth, repairs = repaired(labels)
    assert sum(map(len, labels.events.values())) == 1706 - 150
    assert (repairs.duplicate, (truth.counts.sum(axis=1) == 0).sum()) == (1, 94)
    assert 10 <= repairs.merged <= 14
    assert min(offset - onset for spans in labels.events.values() for _, onset, offset in spans) == pytest.approx(
        14_500, abs=50
    )
    assert not any("\r" in name for name in labels.classes)


def test_deseds_validation_is_dcase2018s_test_and_evaluation():
    desed, dcase2018 = (repaired(official(*key)) for key in (("desed", "validation"), ("dcase2018", "test and eval")))
    assert desed[1] == dcase2018[1]
    assert (len(desed[0]), desed[1].merged, (desed[0].counts.sum(axis=1) == 0).sum()) == (4236 - 12, 12, 15)


def test_259_public_clips_hold_overlapping_events():
    assert len(overlapping_clips(repaired(official("desed", "public"))[0])) == 259


def test_urban_sed(tmp_path):
    with tarfile.open(shared("data/benchmarks/urban-sed/annotations.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    paths = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")]
    parts = [
        gathering._read(part, [tmp_path / each for each in gathering._tables(part, paths)])
        for part in BENCHMARKS["urban-sed"].parts
    ]
    assert [(len(labels.events), len(labels.classes)) for labels in parts] == [(6000, 10), (2000, 10), (2000, 10)]
    assert repaired(parts[2])[1].merged > 0
    assert all(parts[0].tags[clip] == {name for name, *_ in spans} for clip, spans in parts[0].events.items())
