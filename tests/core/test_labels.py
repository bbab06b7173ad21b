import pytest

from sed_core.base.errors import InputError
from sed_core.labels.reading import ordered_classes, read_labels
from support.shared import shared

HEADER = "filename\tonset\toffset\tevent_label\n"
CLEAN = HEADER + "a.1.wav\t0.5\t1.25\tCafé, door\nb.wav\t\t\t\na.1.wav\t2\t3\tNA\n"
EXPECTED = {"a.1": [("Café, door", 500_000, 1_250_000), ("NA", 2_000_000, 3_000_000)], "b": []}


def read(tmp_path, content):
    path = tmp_path / "labels.tsv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_labels(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("Café, door", '"Café, door"').replace("\t", ","),
        CLEAN.replace("\t", ";").replace("0.5", "0,5").replace("1.25", "1,25"),
        "Labels of file set 2\n\n" + CLEAN.replace("\nb", "\n\t\t\t\n\nb"),
        CLEAN.replace(HEADER, "File Name\tStart (s)\tEnd Time\tClass\n"),
        CLEAN.replace("a.1.wav", "audio\\a.1.WAV", 1).replace("a.1.wav", "a.1").replace("b.wav\t\t\t", "b"),
        CLEAN.replace("b.wav\t\t\t", "b.wav\tNaN\tNaN\tNaN\n" + HEADER),
        ',label,offset,onset,file\n0,"Café, door",1.25,.5,a.1\n1,,,,b\n2, NA ,3e0,2,a.1',
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    assert read(tmp_path, content).events == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "a\t2\t1\tDog", "line 2: the onset 2 is after the offset 1"),
        (HEADER + "\na\t-1\t1\tDog", "line 3: onset is -1"),
        (HEADER + "a\tNaN\tNaN\tDog", "line 2: 'Dog' has no onset and offset"),
        (HEADER + "a\t1\t\tDog", "line 2: offset is ''"),
        (HEADER + "a\t1\t1e99\tDog", "line 2: offset is 1e99"),
        (HEADER + "a\t1\t2\t", "line 2: the event has no label"),
        (HEADER + "\t1\t2\tDog", "line 2: the file name is empty"),
        (HEADER + "a\t1.5\t1,500\tDog", "both decimal points and commas"),
        (HEADER + "x/a\t1\t2\tDog\ny/a\t1\t2\tDog", "line 3: y/a has the same name"),
        (HEADER + 'a\t1\t2\t"Dog\nb\t1\t2\tCat', "quotation marks"),
        ("filename,onset,offset,event_label\na,1,5,2,5,Dog", "line 2: more cells"),
        ("filename\tonset\tevent_label\na\t1\tDog", "no column 'offset'"),
        ("filename\tfrom\tto\tlabel\na\t1\t2\tDog", "'to' holds is unclear"),
        ("filename\tstart\tbegin\tend\tlabel\n", "could each be onset"),
        ("a.wav\tDog", "no header line"),
        ("0.1\t\tDog\n1\t2\tDog", "line 1: offset is ''"),
        ("NaN\t1\tDog\n1\t2\tDog", "line 1: onset is 'NaN'"),
        ("nr\tt0\tt1\tpitch\twhat\n1\t2\t3\t4\tDog", "no header line"),
        ("1\t2\t\n", "line 1: the event has no label"),
    ],
)
def test_a_bad_table_is_refused_with_its_place_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"labels\.tsv.*{message}"):
        read(tmp_path, content)


def test_weak_and_unlabelled_tables(tmp_path):
    weak = read(tmp_path, "filename\tevent_labels\na.wav\tDog, none\nb.wav\t\na.wav\t0\n")
    assert (weak.supervision, weak.tags) == ("weak", {"a": {"Dog", "none", "0"}, "b": set()})
    assert read(tmp_path, "filename\na.wav\n").supervision == "unlabelled"


def test_words_that_differ_only_by_case_are_refused():
    assert ordered_classes(iter("aAb"), "here") == ("A", "a", "b")
    with pytest.raises(InputError, match="'Dog' and 'dog' differ only by case"):
        ordered_classes(["dog", "Dog"], "here")


@pytest.mark.parametrize(
    ("name", "supervision", "clips", "events"),
    [
        ("train/weak.tsv", "weak", 1578, 0),
        ("train/unlabel_in_domain.tsv", "unlabelled", 14_412, 0),
        ("train/synthetic20.tsv", "strong", 2584, 7582),
        ("validation/validation.tsv", "strong", 1168, 4236),
        ("eval/public.tsv", "strong", 692, 2765),
    ],
)
def test_deseds_own_tables(name, supervision, clips, events):
    labels = read_labels(shared(f"data/benchmarks/desed/{name}"))
    assert (labels.supervision, len(labels.events), sum(map(len, labels.events.values()))) == (
        supervision,
        clips,
        events,
    )
    assert len(labels.classes) == (0 if supervision == "unlabelled" else 10)
