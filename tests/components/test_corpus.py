import os
import shutil

import numpy as np
import pytest
import soundfile

from sed_components.sources import folder, open_source
from sed_core.base.errors import InputError
from sed_core.corpus.clips import Corpus
from sed_core.corpus.config import DataConfig
from sed_core.layouts.own_folder import load_corpus
from sed_core.synthesis.config import MixConfig
from sed_core.synthesis.mixer import Bank, soundscape


def load(root):
    with open_source(str(root), root.parent / "scratch").files() as files:
        return load_corpus(files, DataConfig())


def append(path, text):
    path.write_text(path.read_text() + text)


def test_a_mixed_corpus_loads_and_survives_saving(corpus, tmp_path):
    loaded = load(corpus)
    assert loaded.sizes == {"strong": 8, "weak": 10, "unlabelled": 4, "validation": 12, "test": 14}
    assert loaded.classes == ("Beep", "Buzz", "Chirp", "Hiss", "Siren")
    assert {clip.duration for clip in loaded.clips} == {3_000_000}
    assert all(clip.tags and not clip.events for clip in loaded.subset("weak"))
    loaded.save(tmp_path / "corpus.json")
    assert Corpus.load(tmp_path / "corpus.json") == loaded


def test_the_mixers_labels_are_where_its_sounds_are():
    bank, config = Bank({"x": [np.tile([1.0, -1], 2000)]}, [np.ones(100)]), MixConfig(events=(6, 6))
    audio, placed = soundscape(bank, config, np.random.default_rng(0))
    labelled = np.zeros(len(audio), bool)
    for onset, offset, _ in placed:
        labelled[round(onset * 16_000) + 1 : round(offset * 16_000) - 1] = True
    assert len(placed) > 1
    assert np.array_equal(audio != np.median(audio), labelled)


def test_missing_and_unlisted_audio_is_left_out_and_reported(corpus):
    (corpus / "audio/eval/public/test_00003.wav").rename(corpus / "audio/eval/public/stranger.wav")
    (corpus / "audio/eval/public/._test_00001.wav").write_bytes(b"macOS")
    loaded = load(corpus)
    assert loaded.sizes["test"] == 13
    assert "metadata/eval/public.tsv: only 13 of its 14 clips have audio; missing: test_00003" in loaded.notes
    assert "metadata/eval/public.tsv: left out 1 audio files that it does not list: stranger" in loaded.notes


def test_scored_audio_is_never_trained_or_tuned_on(corpus):
    for copy in ("train/weak/weak_00002.wav", "validation/validation_00001.wav"):
        shutil.copy(corpus / "audio/eval/public/test_00000.wav", corpus / "audio" / copy)
    loaded = load(corpus)
    assert [loaded.sizes[subset] for subset in ("weak", "validation", "test")] == [9, 11, 14]
    assert any("left out 2 clips whose audio is also in a later split" in note for note in loaded.notes)


def test_repairs_are_reported(corpus):
    rows = ["0\t1", "0\t1", "1\t3.5", "2\t2"]
    append(corpus / "metadata/eval/public.tsv", "".join(f"test_00000.wav\t{times}\tGong\n" for times in rows))
    loaded = load(corpus)
    truth, gong = loaded.reference("test").events, loaded.classes.index("Gong")
    assert truth.rows[truth.label == gong].tolist() == [[0, gong, 0, 3_500_000]]
    for part in ("1 events of no length", "1 duplicate", "merged 1", "end after", "no training clip holds Gong"):
        assert any(part in note for note in loaded.notes), part


def test_deseds_nested_synthetic_folder_and_a_linked_one(corpus, tmp_path):
    (corpus / "audio/train/synthetic21_train").mkdir()
    (corpus / "metadata/train/synthetic21_train").mkdir()
    (corpus / "audio/train/synthetic21_train/soundscapes").symlink_to(
        (corpus / "audio/train/synthetic").rename(tmp_path / "elsewhere")
    )
    (corpus / "metadata/train/synthetic.tsv").rename(corpus / "metadata/train/synthetic21_train/soundscapes.tsv")
    assert load(corpus).sizes["strong"] == 8


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda root: shutil.rmtree(root / "audio"), "holds no audio files"),
        (lambda root: (root / "metadata/train/weak.tsv").unlink(), "audio/train/weak has no label table"),
        (lambda root: (root / "audio/train/weak/weak_00001.wav").write_text("x"), "weak_00001.wav cannot be decoded"),
        (lambda root: soundfile.write(root / "audio/train/weak/weak_00001.wav", [], 8000), "holds no audio"),
        (lambda root: (root / "audio/train/weak/weak_00001.flac").touch(), "have the same name"),
        (lambda root: (root / "metadata/eval/public.tsv").write_text("filename\ntest_00000"), "needs onset and offset"),
        (lambda root: (root / "metadata/train/weak.tsv").write_text("file,tags\nz,Beep"), "names none of the files"),
        (lambda root: (root / "audio/eval").rename(root / "audio/testing"), "is in no split"),
        (lambda root: append(root / "metadata/train/weak.tsv", "weak_00001\tbeep\n"), "differ only by case"),
    ],
)
def test_a_broken_corpus_is_refused_by_name(corpus, damage, message):
    damage(corpus)
    with pytest.raises(InputError, match=message):
        load(corpus)


def test_hashes_are_remembered_but_a_change_that_keeps_size_and_mtime_is_seen(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_SETTLED_NS", 0)
    before, path = open_source(str(corpus), tmp_path).hashes(), corpus / "audio/train/weak/weak_00001.wav"
    status, read, real = path.stat(), [], folder.sha256_of
    path.write_bytes(path.read_bytes()[:-2] + b"ab")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    monkeypatch.setattr(folder, "sha256_of", lambda file: read.append(file) or real(file))
    after = open_source(str(corpus), tmp_path).hashes()
    assert read == [path]
    assert [name for name in after if after[name] != before[name]] == ["audio/train/weak/weak_00001.wav"]
