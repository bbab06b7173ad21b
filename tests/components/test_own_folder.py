"""Folders as users have them."""

import re
import shutil

import numpy as np
import pytest
import soundfile

from sed_components.sources import open_source
from sed_core.base.errors import InputError
from sed_core.base.timegrid import TimeGrid
from sed_core.corpus.config import DataConfig
from sed_core.corpus.facts import CorpusFacts
from sed_core.frontends.resolution import resolution_notes
from sed_core.layouts.own_folder import load_corpus
from sed_pipelines.study.fitting import fit_arm
from sed_pipelines.study.planner import Request, plan_study
from support.folders import NAMES, STRONG, audio, load, noted, table, write_files
from support.shared import shared
from support.studies import sedlab


@pytest.mark.parametrize(
    "labels",
    [
        {"playback_test_labels.tsv": table(), "sites.csv": table("{},north,2020\n", header="file,site,year\n")},
        {"meta/all.CSV": table("C:\\rec\\{}.WAV;0,5;1;Dog\n", header="File;Start;End;Class\n"), "README.txt": "Hello"},
        {f"rec/{name}.txt": "0.5\t1\tDog\n" for name in NAMES},
        {f"notes/{name}.Table.1.selections.txt": "Begin Time (s)\tEnd Time (s)\tSpecies\n.5\t1\tDog" for name in NAMES},
        {"a.tsv": table(names=NAMES[:5]), "b.tsv": table(names=NAMES[4:]), "tags.csv": "file,label\nr1,Dog"},
    ],
)
def test_each_layout_gives_the_same_corpus(folder, tmp_path, labels):
    corpus = load(folder(audio("rec/{}.wav") | labels))
    assert {clip.events for clip in corpus.clips} == {(("Dog", 500_000, 1_000_000),)}
    plain = load(write_files(tmp_path / "plain", audio("rec/{}.wav") | {"t.tsv": table()}))
    assert (corpus.clips, len(corpus.sizes)) == (plain.clips, 3)


def test_one_table_may_hold_strong_weak_and_silent_clips(folder):
    rows = "w\t\t\tNA\nquiet\t\t\t\nhalf\t0\t1\tDog\nhalf\t\t\tCat\n"
    corpus = load(folder(audio("{}.wav", [*NAMES, "w", "quiet", "half", "unlisted"]) | {"t.tsv": table() + rows}))
    kinds = {clip.path: (clip.supervision, clip.tags) for clip in corpus.clips if not clip.path.startswith("r")}
    assert kinds == {
        "w.wav": ("weak", ("NA",)),
        "quiet.wav": ("strong", ()),
        "half.wav": ("weak", ("Cat", "Dog")),
        "unlisted.wav": ("unlabelled", ()),
    }
    assert corpus.is_timed


def test_a_folder_a_class_is_scored_by_clip(folder):
    classes = ("none", "train", "Café, door", "no_events", "unlabelled")
    corpus = load(folder({f"all/{name}/day {n % 2}/{n}.wav": None for name in classes for n in range(5)}))
    assert corpus.classes == ("Café, door", "none", "train")
    assert (len(corpus.clips), corpus.sizes["unlabelled"]) == (25, 5)
    assert not corpus.reference("test").timed
    assert corpus.reference("test").events.counts.sum(axis=0).all()


@pytest.mark.parametrize(
    "files",
    [
        {"t.csv": "file,label,split\n" + table("{},Dog,Train\n", NAMES[2:], "") + "r0,Dog,test\nr1,Dog,TEST"}
        | audio("{}.wav"),
        {"train.tsv": table(names=NAMES[2:]), "test.tsv": table(names=NAMES[:2])} | audio("{}.wav"),
        audio("a/b/train/{}.wav", NAMES[2:]) | audio("a/b/test/{}.wav", NAMES[:2]) | {"t.tsv": table()},
        audio("train/Dog/{}.wav", NAMES[2:]) | audio("test/Dog/{}.wav", NAMES[:2]) | audio("train/Cat/c{}.wav"),
        audio("training_set/Dog/{}.wav", NAMES[2:])
        | audio("TestSet/Dog/{}.wav", NAMES[:2])
        | audio("training_set/train_horn/c{}.wav"),
        audio("training_data/train/Dog/{}.wav", NAMES[2:])
        | audio("training_data/test/Dog/{}.wav", NAMES[:2])
        | audio("training_data/train/Cat/c{}.wav"),
        audio("test_data/train_set/Dog/{}.wav", NAMES[2:])
        | audio("test_data/test_set/Dog/{}.wav", NAMES[:2])
        | audio("test_data/train_set/Cat/c{}.wav"),
        audio("train_audio/{}.wav") | {"train.tsv": table(names=NAMES[2:]), "test.tsv": table(names=NAMES[:2])},
        audio("train_audio/{}.wav", NAMES[2:]) | audio("test-audio/{}.wav", NAMES[:2]) | {"t.tsv": table()},
        audio("audio/{}.wav")
        | {f"labels/{'train' if i > 1 else 'test'}/{name}.txt": "0\t1\tDog" for i, name in enumerate(NAMES)},
    ],
)
def test_a_given_test_split_stays_and_validation_is_drawn_from_the_rest(folder, files):
    corpus = load(folder(files))
    assert [clip.path[-6:] for clip in corpus.subset("test")] == ["r0.wav", "r1.wav"]
    assert corpus.sizes["validation"] > 0
    assert set(corpus.classes) <= {"Dog", "Cat", "train_horn"}


def test_files_of_one_name_are_told_apart_by_their_folders(folder):
    files = audio("north/{}.wav") | audio("south/{}.wav", NAMES[1:])
    root = folder(files | {"t.tsv": table("north/{}\t0\t1\tDog\n") + table("south/{}\t0\t1\tCat\n", header="")})
    assert {(clip.path[:5], clip.tags) for clip in load(root).clips} == {("north", ("Dog",)), ("south", ("Cat",))}
    assert noted(load(root), "missing: south/r0")
    with pytest.raises(InputError, match=r"t\.tsv, line 3: r1 could be any of north/r1\.wav, south/r1\.wav"):
        load(folder({"t.tsv": table()}))


@pytest.mark.parametrize("config", [{"group_pattern": "^[^_]+"}, {"group_column": "Site"}])
def test_no_group_and_no_audio_is_on_both_sides(folder, config):
    names = [f"{site}_{part}" for site in "abcdefgh" for part in range(4)]
    rows = "".join(f"{name},Dog,{name[0]}\n" for name in names)
    root = folder(audio("{}.wav", names) | {"t.csv": f"file,label,site\n{rows}"})
    shutil.copy(root / "a_0.wav", root / "b_0.wav")
    seen = set()
    for seed in range(6):
        corpus = load(root, seed=seed, **config)
        sides = {(clip.path[0].replace("b", "a"), clip.split) for clip in corpus.clips}
        assert (len(corpus.clips), len(sides), len(corpus.sizes)) == (32, 7, 3)
        seen.add(frozenset(sides))
    assert len(seen) > 3


@pytest.mark.parametrize(
    ("files", "config", "message"),
    [
        ({"notes.txt": "r1 has a dog"}, {}, r"(?s)has no labels for its audio.*notes\.txt is not read"),
        ({"t.tsv": table(), "r1.txt": "0.6\t1\tDog"}, {}, "give different times for 'Dog' in r1.wav"),
        ({"t.tsv": table("{}\t500\t1000\tDog\n")}, {}, "Give the times in seconds"),
        ({"t.tsv": table(names=NAMES[:2])}, {}, "take 3 labelled recordings, and it has 2"),
        ({"t.tsv": table()}, {"group_pattern": "r"}, "groups, and it has 1. Make them finer"),
        ({"t.tsv": table()}, {"group_column": "site"}, "the column 'site' is empty"),
        ({"t.tsv": table()}, {"group_pattern": "r[0-8]"}, "does not match r9.wav"),
        ({"t.csv": "file,label,split\nr0,Dog,train\nr1,Dog,dev"}, {}, "the split 'dev' is none of"),
        ({"train.tsv": table(), "test.tsv": table(names=NAMES[:1])}, {}, "r0.wav is in the splits test and train"),
        ({"labels.txt": table() + "r0\t2\t1\tDog"}, {}, "labels.txt, line 14"),
        (
            {"t.csv": table("{}.wav,0,1,Dog\n", header="slice,start,end,class\n")},
            {},
            "which column names the recordings",
        ),
        ({"a/x.wav": None, "b/y.wav": None, "labels.xlsx": "PK"}, {}, r"labels\.xlsx may hold labels.*Save it as CSV"),
        ({"t.csv": "file,label,group\nr0,Dog,north\nr1,Dog,\nr2,Dog,"}, {}, "'group' is empty for .*r2.wav"),
        (audio("train/Dog/{}.wav") | audio("test/Dog/t{}.wav") | audio("dev/Dog/d{}.wav"), {}, "dev is none of train"),
        ({"t.csv": "file,from,to,label\nr0,1,2,Dog"}, {}, "'to' holds is unclear"),
        ({"t.csv": "file,time,duration,label\nr0,1,1,Dog"}, {}, "'time' holds is unclear"),
        ({"t.csv": "file,t0,t1,label\nr0,100,900,Dog\nr1,NA,NA,NA"}, {}, "'t1' holds is unclear"),
        ({"a/1.wav": None, "b/2.wav": None, "t.csv": "file,start,end,label\n1,0,1,A\n2,1,0,B"}, {}, "t.csv, line 3"),
        (
            {"north/x.wav": None, "north/x.txt": "0\t1\tDog", "south/x.txt": "0\t1\tCat"},
            {},
            "south/x.txt may not be about north/x.wav",
        ),
    ],
)
def test_what_is_unclear_is_refused(folder, files, config, message):
    with pytest.raises(InputError, match=message):
        load(folder(audio("{}.wav") | files), **config)


def test_check_lists_every_problem_at_once(folder, tmp_path):
    labels = {f"{name}.txt": "0.5\t1\tDog\n" for name in NAMES}
    labels |= {"r0.txt": "2\t1\tDog", "r1.txt": "0\t1\tdog", "r2.txt": "0\t1\tDog\n0.5\t9\tDog", "r3.txt": ""}
    root = folder(audio("{}.wav") | labels | {"r4.wav": "no sound", "gone.txt": "0\t1\tDog", "phone.m4a": "x"})
    soundfile.write(root / "r5.wav", [], 8000)
    result = sedlab("check", root, cwd=tmp_path, code=2)
    for part in (
        "4 problems",
        "r0.txt, line 1",
        "'Dog' and 'dog'",
        "r4.wav cannot be decoded",
        "r5.wav holds no audio",
    ):
        assert part in result.stderr
    for part in ("Median (s)", "merged 1", "end after the audio", "nothing, so their audio has no events: r3.txt"):
        assert part in result.stdout
    assert "have no audio: gone.txt" in result.stdout
    assert "convert them: phone.m4a" in result.stdout


def test_odd_audio_is_a_corpus_once_its_empty_file_is_gone(folder):
    root = shutil.copytree(shared("data/odd-audio"), folder({}), copy_function=shutil.copyfile)
    folder({"t.csv": table("{},x\n", [path.name for path in root.iterdir()], "file,label\n")})
    with pytest.raises(InputError, match=r"^\S*empty_2c\.wav holds no audio"):
        load(root)
    (root / "empty_2c.wav").unlink()
    assert len(load(root).clips) == 13


def test_check_says_which_of_the_finchs_syllables_an_arm_cannot_resolve(tmp_path):
    with open_source(str(shared("data/finch")), tmp_path).files() as files:
        corpus = load_corpus(files, DataConfig(group_pattern="^[^_]+"))
    short, close = resolution_notes(corpus, TimeGrid(16_000, 1024), 2, 3)
    assert "100% of '0'" in short
    assert "too close for frames of 128 ms and a median of 3" in close
    (left,) = resolution_notes(corpus, TimeGrid(16_000, 128), 2, 1)
    assert re.fullmatch(r"\d+% of '5'", left.split(": ")[1])
    assert list(resolution_notes(corpus, TimeGrid(16_000, 128), 2, 1, keeps_apart=True)) == []


def test_the_labels_of_a_missing_recording_never_go_to_its_namesake_at_another_site(folder):
    labels = {f"{site}/labels/{name}.txt": f"0\t1\t{site}" for site in ("north", "south") for name in NAMES}
    corpus = load(folder(audio("north/audio/{}.wav") | audio("south/audio/{}.wav", NAMES[1:]) | labels))
    assert {(clip.path[:5], clip.tags) for clip in corpus.clips} == {("north", ("north",)), ("south", ("south",))}
    assert noted(corpus, "have no audio: south/labels/r0.txt")


@pytest.mark.parametrize("columns", ["", "\tBegin File\tSpecies"])
def test_an_empty_raven_table_means_no_events(folder, columns):
    empty = {"r0.Table.1.selections.txt": f"Selection\tBegin Time (s)\tEnd Time (s){columns}\n"}
    corpus = load(folder(audio("{}.wav") | {"t.tsv": table(names=NAMES[1:])} | empty))
    assert [(clip.supervision, clip.events) for clip in corpus.clips if clip.path == "r0.wav"] == [("strong", ())]


def test_other_numbers_beside_tags_are_not_taken_for_times(folder):
    rows = table("{},Dog,2020,3000,1.5,9.5\n", header="file,label,year,source,latitude,longitude\n")
    assert load(folder(audio("{}.wav") | {"t.csv": rows})).classes == ("Dog",)


def test_labels_and_columns_that_may_be_misplaced_are_noted(folder):
    files = {"south/r0.txt": "0\t1\tDog", "t.csv": table("{},Dog,rain\n", NAMES[1:], "file,label,weather\n")}
    corpus = load(folder(audio("north/{}.wav") | files))
    assert noted(corpus, "in other folders: south/ for north/")
    assert "passed over: weather" in corpus.readings[1]


def test_a_recording_in_two_class_folders_has_both_tags(folder):
    root = folder(audio("dog/{}.wav") | audio("cat/c{}.wav"))
    shutil.copy(root / "dog/r0.wav", root / "cat")
    corpus = load(root)
    assert [clip.path for clip in corpus.clips if clip.tags == ("cat", "dog")] == ["cat/r0.wav", "dog/r0.wav"]
    assert noted(corpus, "2 files have copies with other tags")


@pytest.mark.parametrize(
    ("kinds", "is_timed", "validation", "note"),
    [
        ("strong weak strong", True, "train", "left out 12 clips of the scored splits"),
        ("weak weak strong", True, None, "too few training clips have times to draw validation clips"),
        ("strong strong weak", False, "validation", "the test clips have no times"),
        ("weak none weak", False, "train", "validation clips were drawn"),
    ],
)
def test_the_test_split_decides_whether_events_are_scored(folder, kinds, is_timed, validation, note):
    files, rows = {}, {"strong": "{}\t0\t1\tDog\n", "weak": "{}\t\t\tDog\n"}
    for split, kind in zip(("train", "validation", "test"), kinds.split(), strict=True):
        if kind in rows:
            names = [split + name for name in NAMES]
            files |= audio("{}.wav", names) | {f"{split}.tsv": table(rows[kind], names)}
    files |= {"quiet.wav": None, "test.tsv": files["test.tsv"] + "quiet\t\t\t\n"}
    corpus = load(folder(files))
    origins = {clip.path.rpartition("r")[0] for clip in corpus.subset("validation")}
    assert (corpus.is_timed, origins, corpus.sizes["test"]) == (is_timed, {validation} - {None}, 13)
    assert noted(corpus, note)
    assert noted(corpus, "were drawn") == (validation == "train")


@pytest.mark.parametrize(("setting", "takes_them"), [(None, True), ("false", False)])
def test_one_weak_clip_does_not_keep_a_weak_arm_from_the_strong_ones(folder, setting, takes_them):
    corpus = load(folder(audio("{}.wav", [*NAMES, "w"]) | {"t.tsv": table() + "w\t\t\tCat\n"}))
    overrides = [f"train.batch.strong_as_weak={setting}"] if setting else []
    arm, _ = fit_arm(plan_study(Request("quick", overrides=overrides)).arms["crnn"], CorpusFacts.of(corpus), "")
    assert arm.train.batch.strong_as_weak is takes_them


@pytest.mark.parametrize(
    ("files", "classes"),
    [
        ({f"{name}_sounds/{n}.wav": None for name in ("train", "car", "test") for n in range(5)}, 3),
        (
            audio("a/{}.wav")
            | audio("b/b{}.wav")
            | {"t.csv": table("{},1,me\n", header="file,channels,labelled_by\n")},
            2,
        ),
        (audio("{}.wav") | {"t.csv": table("{},Dog,0530,2\n", header="file,label,time,duration\n")}, 1),
        (
            audio("{}.wav", range(9))
            | {"t.tsv": table(names=range(9)), "classes.csv": "id,description\n1,a\n2,b\n3,c"},
            1,
        ),
        (
            audio("site/{}.wav")
            | {f"{place}/{n}.txt": f"0\t1\t{place}" for place in ("site", "labels_birds") for n in NAMES},
            2,
        ),
    ],
)
def test_what_only_resembles_a_split_a_label_or_a_time_is_none(folder, files, classes):
    assert len(load(folder(files)).classes) == classes


def test_check_names_what_no_arm_would_hear_or_learn(folder, tmp_path):
    rows = table("{}\t0.1\t0.1\tClick\t1\n", header=STRONG.replace("\n", "\tconfidence\n")) + table(header="")
    soundfile.write(folder(audio("{}.wav") | {"t.tsv": rows}) / "r0.wav", np.ones(200_000), 96_000)
    notes = sedlab("check", tmp_path / "data", "--only", "crnn", cwd=tmp_path).stdout
    assert "hears up to 8 kHz, and recordings go up to 48 kHz" in notes
    assert "some recordings end at 0.5 kHz" in notes
    assert "no training clip holds Click" in notes
    assert "Read: t.tsv as events of the recordings in its rows" in notes
