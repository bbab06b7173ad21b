"""Label files of one recording, and tags in lists."""

import json

import numpy as np
import pytest

from sed_core.base.errors import InputError
from sed_core.corpus.config import DataConfig
from sed_core.labels import detections
from sed_core.labels.reading import Reading, read_labels
from sed_core.labels.tag_lists import split_tags
from sed_core.scoring import score
from support.shared import shared

EVENTS = [("stop", 500_000, 1_250_000), ("0", 2_000_000, 3_000_000)]
AUDACITY = "0.5\t1.25\tstop\n2.0\t3.0\t0\n"
RAVEN = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\t"
RAVEN_ROWS = "1\tSpectrogram 1\t1\t0.5\t1.25\t0\t9\tstop\n2\tSpectrogram 1\t1\t2\t3\t0\t9\t0\n"
JAMS = {"namespace": "tag_open", "data": {"time": [0.5, 2], "duration": [0.75, 1], "value": ["stop", 0]}}


def read(tmp_path, name, content, **config):
    (tmp_path / name).write_text(content, newline="")
    return read_labels(tmp_path / name, Reading(DataConfig(**config)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.1.txt", AUDACITY),
        ("a.1.wav.txt", "\ufeff" + AUDACITY.replace(".", ",").replace("\n", "\r\n")),
        ("a.1_labels.txt", AUDACITY.replace("stop\n", "stop\n\\\t100.5\t200.5\n\n")),
        ("a.1.lab", AUDACITY.replace("\t", "  ")),
        ("a.1.csv", "My notes\n" + AUDACITY.replace("\t", ";")),
        ("a.1.csv", "label,start,duration\nstop,0.5,0.75\n0,2,1"),
        ("a.1.Table.1.selections.txt", f"{RAVEN}Species\n{RAVEN_ROWS}"),
        ("meta.ann", "audio/a.1.wav\tstreet\t0.5\t1.25\tstop\tmixture\naudio/a.1.wav\tstreet\t2\t3\t0\tmixture"),
        ("a.1.jams", json.dumps({"annotations": [JAMS, {"namespace": "beat", "data": []}]})),
    ],
)
def test_every_form_gives_the_same_events(tmp_path, name, content):
    assert read(tmp_path, name, content).events == {"a.1": EVENTS}


@pytest.mark.parametrize("lacking", ["File Offset (s)", "Begin File"])
def test_a_raven_table_over_several_files_counts_from_each_files_start(tmp_path, lacking):
    rows = "1\t0.5\t1.25\ta.wav\t0.5\tx\n2\t61\t63\tb.wav\t1\tx\n"
    table = f"Selection\tBegin Time (s)\tEnd Time (s)\tBegin File\tFile Offset (s)\tAnnotation\n{rows}"
    assert read(tmp_path, "t.txt", table).events["b"] == [("x", 1_000_000, 3_000_000)]
    with pytest.raises(InputError, match="Add its measurements"):
        read(tmp_path, "t.txt", table.replace(lacking, "Notes"))


def test_two_columns_that_could_be_the_label_need_a_choice(tmp_path):
    table = f"{RAVEN}Species\tCall Type\n" + RAVEN_ROWS.replace("\n", "\tsong\n")
    with pytest.raises(InputError, match=r"'Species' and 'Call Type' could each be event_label.*data\.label_column"):
        read(tmp_path, "a.txt", table)
    assert read(tmp_path, "a.txt", table, label_column="call type").classes == {"song"}
    with pytest.raises(InputError, match="no column 'misspelt'"):
        read(tmp_path, "a.txt", table, label_column="misspelt")
    remarks = table.replace("Call Type", "Annotation")
    with pytest.raises(InputError, match="'Annotation' and 'Species' could each be"):
        read(tmp_path, "a.txt", remarks)
    assert read(tmp_path, "a.txt", remarks.replace("song", "")).events == {"a": EVENTS}


def test_every_bad_row_is_named_at_once(tmp_path):
    with pytest.raises(InputError, match=r"(?s)2 problems.*line 2: the onset 4.*line 3: offset is 'x'"):
        read(tmp_path, "a.txt", "1\t2\tDog\n4\t3\tDog\n5\tx\tDog\n")


@pytest.mark.parametrize(
    ("name", "count", "first", "classes"),
    [
        ("audacity/405_marron1_June_14_2016_69640887.audacity.txt", 61, ("SIL", 0, 769_818), None),
        ("audacity/spinetail.txt", 18, ("SP", 101_385, 367_520), 2),
        ("dcase2016-txt/dev_1_ebr_0_nec_5_poly_1.txt", 55, ("keys", 500_000, 760_000), 11),
        ("jams/soundscape_20200501_44100.jams", 3, ("siren", 2_000_000, 7_000_000), 3),
        ("jams/soundscape_20200501_44100.txt", 3, ("siren", 2_000_000, 7_000_000), 3),
        ("raven/EmptyExample.Table.1.selections.txt", 0, None, 0),
        ("raven/Recording_1_Segment_02.Table.1.selections.txt", 6, ("EATO", 154_387_793, 154_911_598), 1),
        ("raven/raven_with_Annotation_col.txt", 1, ("CSWA", 1_897_648, 4_110_571), 1),
        ("tut-ann/a001.ann", 40, ("people walking", 1_589_213, 2_383_820), None),
    ],
)
def test_files_that_people_saved(name, count, first, classes):
    labels = read_labels(shared(f"data/annotation-formats/{name}"))
    ((clip, events),) = labels.events.items()
    assert (clip, len(events), next(iter(events), None)) == (name.split("/")[1].partition(".")[0], count, first)
    assert classes in (None, len(labels.classes))


@pytest.mark.parametrize(
    ("cells", "known", "last"),
    [
        (["Dog, Cat"], [], {"Dog", "Cat"}),
        (["Café, door,Dog"], ["Café, door"], {"Café, door", "Dog"}),
        (['Dog, "Café, door"'], [], {"Café, door", "Dog"}),
        (["Car,Air horn, truck horn"], ["Air horn, truck horn"], {"Air horn, truck horn", "Car"}),
        (["rain,wind", "rain,wind"], [], {"rain", "wind"}),
        (["Dog", "Dog, Cat", "Dog, Cat"], [], {"Dog", "Cat"}),
        (["Dog", "Dog; Cat|NA"], [], {"Dog", "Cat", "NA"}),
        (["a;b"], [], {"a", "b"}),
        (["['Dog', 'a, b']"], [], {"Dog", "a, b"}),
    ],
)
def test_tags_in_one_cell(cells, known, last):
    assert split_tags(cells, set(known), None, "")[cells[-1]] == last


@pytest.mark.parametrize("seed", range(5))
def test_what_detect_writes_reads_back_unchanged(tmp_path, seed):
    rng = np.random.default_rng(seed)
    names = ["NA", "0", "none", "Café, door", '"hi" call', '5" nail', "=1+1", "-", "a;b", "end", "1.5", "a\\b", "'x"]
    times = np.cumsum(rng.integers(1, 10**8, 2 * len(names))).reshape(-1, 2).tolist()
    expected = [(str(name), *span) for name, span in zip(rng.permutation(names), times, strict=True)]
    found = [detections.Detection(on / 1e6, off / 1e6, name, 0.5) for name, on, off in expected]
    written = {
        "t.tsv": [detections.tab_line(*detections.TSV_COLUMNS), *detections.table_lines("x/a.wav", found)],
        "a" + detections.ENDINGS["raven"]: detections.raven_lines(found, 0, 8000),
        "a" + detections.ENDINGS["audacity"]: detections.audacity_lines(found),
    }
    for name, lines in written.items():
        assert read(tmp_path, name, "".join(lines)).events == {"a": expected}, name
    assert "\t=" not in (tmp_path / "t.tsv").read_text()


def test_scoring_takes_folders_of_label_files(tmp_path):
    for folder, second in (("truth", "1\t2\tx\n"), ("found", "")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text("0\t1\tx\n")
        (tmp_path / folder / "b.txt").write_text(second)
    assert score(tmp_path / "truth", detections=tmp_path / "found").metrics["event_f1_macro"] == pytest.approx(2 / 3)


def test_a_comma_in_a_column_of_single_names_needs_a_choice_unless_the_column_holds_lists(tmp_path):
    table = 'file,species\na,"Warbler, Reed"\nb,"Warbler, Sedge"\n'
    with pytest.raises(InputError, match=r"'Warbler, Reed' could be one class or two.*data\.whole_names"):
        read(tmp_path, "t.csv", table)
    assert read(tmp_path, "t.csv", f"{table}c,Warbler").classes == {"Warbler", "Reed", "Sedge"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_files_keep_their_accents(tmp_path, encoding):
    rng = np.random.default_rng(0)
    for name in ["Gök", *("a" + "a".join(rng.choice(list("öéüßñåøçÉ°"), 3)) for _ in range(40))]:
        (tmp_path / "a.txt").write_text(f"0\t1\t{name}\n", encoding)
        assert read_labels(tmp_path / "a.txt").classes == {name}
