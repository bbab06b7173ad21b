"""Labels are read rightly, or refused with settings that work."""

import json
import shutil

import pytest
from praatio import textgrid
from pympi.Elan import Eaf

from sed_core.base.errors import InputError
from support.folders import NAMES, STRONG, audio, load, noted, remedies, table
from support.shared import shared

DOG = (("Dog", 500_000, 1_000_000),)
SITES = audio("north/{}.wav", NAMES[:6]) | audio("south/{}.wav", NAMES[6:])


def beside(ending, text):
    return audio("{}.wav") | {name + ending: text for name in NAMES}


def listed(header, rows):
    return audio("{}.wav") | {"t.csv": table(rows, header=header + "\n")}


def events(corpus):
    assert len(corpus.clips) == len(NAMES)
    return {clip.events for clip in corpus.clips}


@pytest.mark.parametrize(
    "files",
    [
        beside("_annotations.csv", ",name,start_seconds,stop_seconds,channel\n0,Dog,0.5,1,0\n1,Cat,nan,nan,-1\n"),
        beside(".txt", "0\t0.5\tDog\t0.02\n0.5\t1\tDog\t0.5\n0.5\t1\tCat\t0.49\n"),
        beside(".lab", "0 0.5 Dog 0.02\n0.5 1 Dog 0.9\n"),
        beside(".txt", "```tsv\r\n0.5\t1\tDog\t0.8\t\r\n1\t2\tDog\t0.1\t\r\n```"),
        listed("file,start,end,Dog,passing by,Remarks", "{},.5,1,1,0,faint\n"),
        beside(".csv", "0.5,1,Dog,1\n1,2,Dog,0\n"),
        beside(".txt", "00:00:00.5\t0:01\tDog\n"),
        beside(".selections.txt", "Selection\tBegin Time (s)\tEnd Time (s)\tSpecies\tConfidence\n1\t.5\t1\tDog\t0.1\n"),
        beside(".txt", "Begin Time (s)\tEnd Time (s)\tDelta Time (s)\tSpecies\n.5\t1\t0.4\tDog\n"),
        listed(
            "segment_id,start_time_seconds,end_time_seconds,label,present",
            "{0},.5,1,Dog,PRESENT\n{0},0,1,Cat,NOT_PRESENT\n",
        ),
        listed("file,start,end,label,confidence", "{0},.5,1,Dog,\n{0},0,1,Cat,0.3\n"),
        listed("file,start_ms,End (ms),label", "{},500,1000,Dog\n"),
        listed("file,onset_sample,offset_sample,label", "{},500,1000,Dog\n"),
        listed("file,onset_sample,offset_sample,onset_s,offset_s,label", "{},1,2,0.5,1,Dog\n"),
        listed("file,start,end,label", "{},0:00:00.50,0:00:01.00,Dog\n"),
        listed("file,start_time,end_time,Dog,Cat", "{0},0,.5,0,0\n{0},.5,1,1,0\n"),
        listed("file,Start (min),End [minutes],label", "{},0.00833333333,0.01666666667,Dog\n"),
        listed("file,start,end,label,verified_by", "{0},.5,1,Dog,Ann\n"),
        listed("file,start,end,Dog,Cat,site_id", "{0},.5,1,1,0,1\n"),
        listed("file,start,end,label,verified,weather", "{},.5,1,Dog,yes,rain\n"),
    ],
)
def test_ordinary_files_need_no_settings(folder, files):
    assert events(load(folder(files))) == {DOG}


@pytest.mark.parametrize(
    ("files", "cause", "choice"),
    [
        (beside(".csv", "0.5,0.4,Dog\n"), "is after the offset", None),
        (listed("file,start,end,label,ok", "{0},.5,1,Dog,yes\n{0},0,1,Cat,no\n"), "'ok' could say", 0),
        (listed("file,start,end,label,votes", "{0},.5,1,Dog,0.8\n{0},0,1,Cat,0.1\n"), "'votes' could say", 0),
        (listed("file,start,end,label,verified_by_expert", "{0},.5,1,Dog,1\n{0},0,1,Cat,0\n"), "could say", 0),
        (listed("file,start,end,label,id_correct", "{0},.5,1,Dog,yes\n{0},0,1,Cat,no\n"), "could say", 0),
        (listed("file,start,end,label,ID confidence", "{0},.5,1,Dog,0.9\n{0},0,1,Cat,0.1\n"), "could say", 0),
        (listed("file,start,end,label,ok", "{0},.5,1,Dog,T\n{0},0,1,Cat,F\n"), "could say", 0),
        (listed("file,start,end,label,ok", "{0},.5,1,Dog,1\n{0},0,1,Cat,-1\n"), "could say", 0),
        (listed("file,start,end,label,score", "{0},.5,1,Dog,2\n"), "could say", 1),
        (listed("file,start,end,label,heard", "{0},.5,1,Dog,not well\n"), "could say", 1),
        (listed("file,start,end,label,night", "{},.5,1,Dog,FALSE\n"), "'night' could say", 1),
        (listed("file,start,end,label,present", "{0},.5,1,Dog,yes\n{0},0,1,Cat,maybe\n"), "whether 'maybe'", 0),
        (listed("file,start,end,label,confidence", "{},.5,1,Dog,4\n"), "whether '4'", 1),
        (listed("file,from,to,label", "{},0.5,1,Dog\n"), "'from' and 'to' holds is unclear", 0),
        (listed("file,start,end,label", "{},500,1000,Dog\n"), "start after their audio has ended", 0),
        (listed("file,start,end,label", "{},500,1000,Dog\n"), "start after their audio has ended", 1),
        (listed("file,start,end,what", "{},.5,1,Dog\n"), "no column 'event_label'", 0),
        (listed("file,start,end,species,type", "{},.5,1,Dog,bark\n"), "could each be event_label", 0),
        (beside("_calls.v2.txt", "0.5\t1\tDog\n"), "may label r0", 0),
        (beside(".txt", "0.5\t1\tDog\n") | {"r0.txt": "0.5\t1\tdog\n"}, "differ only by case", 0),
        (beside(".BirdNET.results.txt", "0.5\t1\tDog\t0.2\n0\t2\tnocall\t1\n"), "a detector, BirdNET", 0),
    ],
)
def test_two_readings_are_refused_and_the_printed_setting_works(folder, files, cause, choice):
    corpus = load(root := folder(files), **remedies(root, cause)[choice or 0])
    assert events(corpus) == ({DOG} if choice is not None else {(("Dog", 500_000, 900_000),)})


@pytest.mark.parametrize("separator", [", ", "; ", "|"])
def test_tags_that_always_come_together_need_a_choice(folder, separator):
    rows = table(f"{{}}\train{separator}wind\n", NAMES[:6], "file\tlabels\n") + table("{}\towl\n", NAMES[6:], "")
    one, two = remedies(root := folder(audio("{}.wav") | {"t.tsv": rows}), "could be one class or two")
    assert load(root, **one).classes == ("owl", f"rain{separator}wind")
    assert load(root, **two).classes == ("owl", "rain", "wind")


def test_a_one_hot_table_holds_tags(folder):
    rows = table("{},1,0,north\n", NAMES[:6], 'file,"Cooper\'s hawk","Café, door",site\n')
    corpus = load(folder(SITES | {"t.csv": rows + table("{},FALSE,TRUE,south\n", NAMES[6:], "")}))
    assert {(clip.path[:5], clip.tags) for clip in corpus.clips} == {
        ("north", ("Cooper's hawk",)),
        ("south", ("Café, door",)),
    }


@pytest.mark.parametrize("heading", ["bird", "species_id"])
def test_a_column_that_may_hold_the_labels_keeps_sites_from_becoming_classes(folder, heading):
    rows = table("{},owl\n", NAMES[::2], f"file,{heading}\n") + table("{},frog\n", NAMES[1::2], "")
    column, folders = remedies(root := folder(SITES | {"t.csv": rows}), f"{heading} may be labels")
    assert (load(root, **column).classes, load(root, **folders).classes) == (("frog", "owl"), ("north", "south"))


@pytest.mark.parametrize(
    "files",
    [
        {"north/r0.wav.json": "{}"},
        {"north/r0.yaml": "a: b"},
        {"north/r0.npy": b"\x93NUMPY"},
        {"labels/r7.svl": "<sv/>"},
        {"north/r0.wav.not.mat": b"\0"},
        {"all.json": json.dumps({f"{name}.wav": ["owl"] for name in NAMES})},
        {"labels.xlsx": "PK"},
    ],
)
def test_labels_that_cannot_be_read_are_refused_by_name(folder, files):
    (ignoring,) = remedies(root := folder(SITES | files | {"about.json": "{}"}), f"{next(iter(files))} may hold labels")
    assert load(root, **ignoring).classes == ("north", "south")


def write_praat(path, tiers):
    grid = textgrid.Textgrid(0, 2)
    for name, label in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, [(0.5, 1, label)] if label else [], 0, 2))
    grid.save(str(path.with_suffix(".TextGrid")), "long_textgrid" if "1" in path.name else "short_textgrid", True)


def write_elan(path, tiers):
    file = Eaf()
    for name, label in tiers.items():
        file.add_tier(name)
        if label:
            file.add_annotation(name, 500, 1000, label)
    file.to_file(str(path.with_suffix(".eaf")))


@pytest.mark.parametrize("write", [write_praat, write_elan])
def test_praat_and_elan_files_are_read_and_several_tiers_need_a_choice(folder, write):
    for path in (root := folder(SITES)).rglob("*.wav"):
        write(path, {"calls": "Dog", "notes": ""})
    assert events(load(root)) == {DOG}
    write(root / "north/r0.wav", {"calls": "Dog", "notes": "faint"})
    assert events(load(root, **remedies(root, "has the tiers calls, notes")[0])) == {DOG}
    assert load(root, tiers=["calls", "notes"], label_column="tier").classes == ("calls", "notes")


@pytest.mark.parametrize("stretch", [{"time": 1, "duration": 1}, {"duration": 1}])
def test_an_annotation_of_part_of_a_recording_is_refused(folder, stretch):
    jams = json.dumps({"annotations": [{"namespace": "tag_open", "data": [], **stretch}]})
    root = folder(beside(".txt", "0.5\t1\tDog") | {"a.wav": None, "a.jams": jams})
    corpus = load(root, **remedies(root, r"a\.jams labels only \d to \d s")[0])
    assert [clip.path for clip in corpus.subset("unlabelled")] == ["a.wav"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Сова", "cp1251"), ("Żaba śpiewa", "windows-1250"), ("フクロウ", "Shift-JIS")]
)
def test_another_code_page_is_named_and_can_be_set(folder, name, encoding):
    root = folder(beside(".txt", f"0\t1\t{name}".encode(encoding)) | {"r0.txt": f"0\t1\t{name}"})
    corpus = load(root, encoding=encoding)
    assert (corpus.classes, noted(corpus, "1252")) == ((name,), False)
    try:
        said = " ".join(load(root).notes)
    except InputError as error:
        said = str(error)
    assert "Windows-1252" in said
    assert "data.encoding" in said


def test_a_table_is_a_split_by_its_name_only_where_that_is_plain(folder):
    files = audio("{}.wav") | {"valid_calls.csv": table(names=NAMES[:2])}
    split, none = remedies(root := folder(files | {"more.csv": table(names=NAMES[2:])}), "may or may not be the valid")
    assert [clip.path for clip in load(root, **split).subset("validation")] == ["r0.wav", "r1.wav"]
    assert noted(load(root, **none), "test and validation clips were drawn")
    (root / "more.csv").rename(root / "train_calls.csv")
    assert load(root).sizes == {"strong": 10, "validation": 2}
    (root / "train_calls.csv").unlink()
    assert len(load(folder({"valid_calls.csv": table()})).scored_splits) == 2


def test_a_few_timed_clips_among_many_tagged_ones_need_a_choice_of_what_is_scored(folder):
    tagged = [f"t{number}" for number in range(60)]
    files = audio("{}.wav", [*NAMES[:6], *tagged]) | {"a.tsv": table(names=NAMES[:6])}
    choices = remedies(root := folder(files | {"b.csv": table("{},Dog\n", tagged, "file,label\n")}), "data.scored")
    assert [load(root, **choice).is_timed for choice in choices] == [False, True]


def test_classes_can_be_merged_and_kept(folder):
    root = folder(beside(".txt", "0.5\t1\tBark\n1\t2\t7\n"))
    assert events(load(root, rename={"Bark": "Dog"}, classes=["Dog"])) == {DOG}
    assert load(root, classes=[7]).classes == ("7",)
    with pytest.raises(InputError, match="names 'Barc', but no label"):
        load(root, classes=["7", "Barc"])


def test_class_folders_as_birdnet_has_them(folder):
    corpus = load(folder({f"{name}/{n}.wav": None for name in ("owl", "owl,frog", "-owl", "-3dB") for n in range(4)}))
    tags = {clip.path.partition("/")[0]: clip.tags for clip in corpus.clips}
    assert tags == {"owl": ("owl",), "owl,frog": ("frog", "owl"), "-owl": (), "-3dB": ("-3dB",)}


def test_a_folders_name_with_a_comma_is_one_class_unless_other_folders_share_a_part(folder):
    root = folder(audio("Air horn, truck horn/{}.wav") | audio("rain, wind/x{}.wav"))
    assert load(root).classes == ("Air horn, truck horn", "rain, wind")
    folder(audio("rain, hail/y{}.wav"))
    assert remedies(root, "'rain, hail' could be one class or two")[0] == {"whole_names": ["rain, hail", "rain, wind"]}


def test_the_settings_apply_in_deseds_layout_too(corpus):
    (path := corpus / "metadata/eval/public.tsv").write_text(path.read_text().replace(STRONG, "f\ta\tb\tc\n"))
    columns = dict(zip("fabc", STRONG.split(), strict=True))
    found = load(corpus, columns=columns, classes=["Beep", "Siren"], group_pattern=r"\w+_0000|1")
    assert (found.classes, found.sizes["test"]) == (("Beep", "Siren"), 14)
    assert max(map(len, found.groups)) == 10


@pytest.mark.parametrize(
    ("case", "config", "expected"),
    [
        ("soft-labels", {}, [("car", 1, 2), ("voices", 3, 4)]),
        ("not-present-rows", {}, [("music", 0.96, 1.92)]),
        ("das-name-column", {}, [("frog", 5, 6), ("owl", 2.3, 2.9)]),
        ("das-name-column", {"label_column": "name"}, [("frog", 5, 6), ("owl", 2.3, 2.9)]),
        ("textgrid-json-sites-become-classes", r"site1_0\.wav\.json may hold labels", [("owl", 1, 2)]),
        ("jams-partial-range", "labels only 10 to 20 s", [("owl", 1, 2)]),
        ("birdnet-results-name", "a detector, BirdNET", [("Strix aluco, Tawny Owl", 0, 3)]),
    ],
)
def test_the_reported_corpora(tmp_path, case, config, expected):
    root = shutil.copytree(shared(f"data/failing-inputs/{case}/corpus"), tmp_path / "data")
    corpus = load(root, **(config if isinstance(config, dict) else remedies(root, config)[0]))
    found = {clip.events for clip in corpus.clips if clip.supervision == "strong"}
    assert found == {tuple((label, round(on * 1e6), round(off * 1e6)) for label, on, off in expected)}


def test_the_reported_class_folders_and_missing_clips(tmp_path):
    cases = shutil.copytree(shared("data/failing-inputs"), tmp_path / "cases", copy_function=shutil.copyfile)
    (cases / "coverage-own-folder").chmod(0o755)
    (cases / "comma-and-minus-folders").chmod(0o755)
    assert load(cases / "comma-and-minus-folders/corpus").classes == ("frog", "owl")
    assert load(cases / "coverage-own-folder/corpus").coverage("test") == (4, 6)
