"""A recording keeps its split while others come and go."""

import shutil

import numpy as np
import pytest

from sed_core.corpus.splits import cover_classes, draw, merged_groups
from support.folders import STRONG, audio, load, noted, table, write_files

SPLITS = ["train", "test", "validation"]


def splits_of(corpus):
    return {clip.path: clip.split for clip in corpus.clips}


def recordings(rng, names, classes="abc"):
    return audio("{}.wav", names) | {f"{name}.txt": f"0\t1\t{rng.choice(list(classes))}" for name in names}


@pytest.mark.parametrize("config", [{}, {"group_pattern": "^[^_]+"}, {"seed": 3, "test": 0.3}])
@pytest.mark.parametrize("seed", range(3))
def test_adding_and_removing_recordings_moves_no_other(folder, tmp_path, seed, config):
    rng = np.random.default_rng(seed)
    names = [f"site{rng.integers(60)}_{seed}-{number}" for number in range(180)]
    before = splits_of(load(root := folder(recordings(rng, names[:150])), **config))
    assert set(before.values()) == set(SPLITS)
    folder(recordings(rng, names[150:]) | audio("{}.wav", ["site1_unlabelled"]))
    # Its copy sorts before every other name.
    shutil.copy(root / f"{names[0]}.wav", root / f"{names[0].partition('_')[0]}_!.wav")
    for name in rng.choice(names[1:150], 20, replace=False):
        for suffix in ("wav", "txt"):
            (root / f"{name}.{suffix}").unlink()
    after = splits_of(load(shutil.copytree(root, tmp_path / "elsewhere"), **config))
    assert len(kept := before.keys() & after.keys()) == 130
    assert {clip: after[clip] for clip in kept} == {clip: before[clip] for clip in kept}


@pytest.mark.parametrize("seed", range(8))
def test_only_a_rare_class_moves_a_recording_and_that_is_said(folder, seed):
    rng = np.random.default_rng(seed)
    root = folder(recordings(rng, [f"{seed}-{number}" for number in range(80)], "ab"))
    before, said = splits_of(load(root)), ""
    for number in range(8):
        corpus = load(folder(recordings(rng, [f"rare{seed}-{number}"], "z")))
        earlier, said = said, " ".join(note for note in corpus.notes if "rare class" in note)
        for clip, split in before.items():
            assert splits_of(corpus)[clip] == split or (clip.startswith("rare") and clip in earlier + said)
        assert {clip.split for clip in corpus.clips if "z" in clip.tags} == set(SPLITS[: number + 1])
        before = splits_of(corpus)


@pytest.mark.parametrize("seed", range(10))
def test_the_splits_keep_their_shares_and_every_class(seed):
    rng = np.random.default_rng(seed)
    classes = {str(n): set(rng.choice(list("abcd"), rng.integers(3), p=[0.6, 0.2, 0.1, 0.1])) for n in range(2000)}
    classes |= {f"rare{n}": {"z", "a"} for n in range(3)}
    drawn = draw(classes, 0.2, 0.15, seed)
    moves = cover_classes(drawn, classes, SPLITS, seed)
    assert {name for _, name in moves.values()} <= {"z"}
    drawn |= {group: split for group, (split, _) in moves.items()}
    for split, share in zip(SPLITS, (0.65, 0.2, 0.15), strict=True):
        own = [classes[group] for group in drawn if drawn[group] == split]
        assert set().union(*own) == set("abcdz")
        assert len(own) / len(drawn) == pytest.approx(share, abs=0.035)


def test_groups_join_through_any_chain_of_keys():
    keys = {"a": "1", "b": "2", "c": "3", "d": "23", "e": "13", "f": "4"}
    assert merged_groups(keys) == {"1": list("abcde"), "4": ["f"]}


def test_an_unlabelled_test_folder_is_set_aside_and_changes_no_split(folder, tmp_path):
    files = audio("train/{}.wav") | {"t.tsv": table()}
    corpus = load(folder(files | audio("test/new{}.wav")))
    assert corpus.is_timed
    assert corpus.clips == load(write_files(tmp_path / "alone", files)).clips
    assert noted(corpus, "left out 12 clips of the scored splits")


def test_clips_without_audio_count_in_their_splits_coverage(folder):
    rows = table("{}\t0\t1\tDog\ttrain\n", header=STRONG.replace("\n", "\tsplit\n"))
    rows += table("{}\t0\t1\tDog\ttest\n", ["a", "b", "gone"], "") + "lost\t0\t1\tOwl\ttest\n"
    corpus = load(folder(audio("{}.wav") | audio("{}.wav", "ab") | {"t.tsv": rows}))
    assert (corpus.coverage("test"), corpus.classes) == ((2, 4), ("Dog",))


def test_label_files_without_audio_count_too(folder):
    files = {f"{split}/{split}{n}.txt": "0\t1\tDog" for split in SPLITS for n in range(3)}
    corpus = load(folder(files | dict.fromkeys(name.replace("txt", "wav") for name in files if "test2" not in name)))
    assert (corpus.coverage("test"), corpus.coverage("validation")) == ((2, 3), (3, 3))
