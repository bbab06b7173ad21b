import io

import librosa
import numpy as np
import pytest
import scipy.signal
import soundfile

from benchmarks.workloads import RECIPES
from sed_core.audio.reading import audio_duration, decode_audio
from sed_core.base import formats
from sed_core.base.errors import InputError
from sed_core.base.timegrid import TimeGrid, microseconds
from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.logmel import log_mel, prepare
from sed_core.frontends.shards import write_shard
from support.shared import shared

FPSL, CONFORMER = RECIPES["crnn+fpsl"].features, RECIPES["conformer"].features


def sound(seconds, rate=16_000):
    time = np.arange(round(seconds * rate)) / rate
    noise = np.random.default_rng(0).standard_normal(len(time))
    return (0.2 * scipy.signal.chirp(time, 100, seconds, 7000) + 0.02 * noise + 0.05).astype(np.float32)


def librosa_db(waveform, n_fft, hop, mels, htk, rate=16_000, **band):
    options = {"n_fft": n_fft, "hop_length": hop, "window": np.hamming(n_fft), "pad_mode": "reflect", "power": 1}
    mel = librosa.feature.melspectrogram(y=waveform, sr=rate, n_mels=mels, htk=htk, norm=None, **options, **band)
    return librosa.amplitude_to_db(mel, top_db=None).T


@pytest.mark.parametrize("seconds", [2.4, 10, 11])
def test_the_fpsl_front_end_equals_librosa(seconds):
    waveform = librosa.util.fix_length(sound(seconds), size=160_000)
    ours = log_mel(sound(seconds), FPSL)
    assert ours.shape == (626, 128)
    np.testing.assert_allclose(ours, librosa_db(waveform / np.abs(waveform).max(), 2048, 256, 128, True), atol=1e-3)


@pytest.mark.parametrize(("seconds", "frames"), [(2.4, 119), (10, 496), (11, 496)])
def test_the_conformer_front_end_equals_librosa(seconds, frames):
    # SoX's highpass is the biquad of Bristow-Johnson's cookbook, with Q = 1/√2.
    cosine, alpha = np.cos(2 * np.pi * 10 / 16_000), np.sin(2 * np.pi * 10 / 16_000) / np.sqrt(2)
    numerator, denominator = (1 + cosine) * np.array([0.5, -1, 0.5]), [1 + alpha, -2 * cosine, 1 - alpha]
    waveform = scipy.signal.lfilter(numerator, denominator, sound(seconds))
    expected = librosa_db(waveform / np.abs(waveform).max() * 10 ** (-3 / 20), 1024, 323, 64, False)
    ours = log_mel(sound(seconds), CONFORMER)
    assert ours.shape == (frames, 64)
    np.testing.assert_allclose(ours, expected[:frames], atol=1e-3)


@pytest.mark.parametrize(("scale", "n_fft"), [("htk", 512), ("slaney", 510), ("htk", 511)])
def test_rate_and_frequency_range_are_settings(scale, n_fft):
    band = {"min_hz": 1200, "max_hz": 9000}
    config = FeatureConfig(sample_rate=32_000, n_fft=n_fft, hop=130, mels=20, mel_scale=scale, clip_seconds=1, **band)
    expected = librosa_db(
        prepare(sound(1, 32_000), config), n_fft, 130, 20, scale == "htk", 32_000, fmin=1200, fmax=9000
    )
    np.testing.assert_allclose(log_mel(sound(1, 32_000), config), expected, atol=1e-3)


def test_a_shard_holds_padded_frames_and_lengths(tmp_path):
    clips = {"long": sound(10), "short": sound(0.001), "silent": np.zeros(16_000, np.float32)}
    write_shard(tmp_path / "shard", list(clips), lambda clip: [clips[clip]], CONFORMER)
    arrays, header = formats.read_arrays(tmp_path / "shard", "shard")
    assert header["clips"] == list(clips)
    assert arrays["lengths"].tolist() == [496, 1, 50]
    assert np.array_equal(arrays["log_mel"][0], log_mel(clips["long"], CONFORMER).astype(np.float16))
    assert (arrays["log_mel"][1, 1:] == -100).all()
    assert (arrays["log_mel"][2] == -100).all()


def test_channels_are_averaged_and_resampled_as_librosa_does(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.stack([sound(1, 44_100), sound(1, 44_100)[::-1]], 1), 44_100)
    ours = decode_audio((tmp_path / "a.wav").read_bytes(), 16_000, "a.wav")
    np.testing.assert_allclose(ours, librosa.load(tmp_path / "a.wav", sr=16_000)[0][: len(ours)], atol=1e-5)
    assert (len(ours), audio_duration(tmp_path / "a.wav", "")) == (16_000, 1_000_000)


def test_odd_audio_is_read_whole_or_refused_by_name():
    for path in shared("data/odd-audio").iterdir():
        if path.name.startswith("empty"):
            with pytest.raises(InputError, match=path.name):
                audio_duration(path, path)
        else:
            seconds = len(decode_audio(path.read_bytes(), 16_000, path)) / 16_000
            assert seconds == pytest.approx(audio_duration(path, path) / 1e6, abs=1e-3), path


def test_audio_that_is_not_numbers_is_refused():
    soundfile.write(file := io.BytesIO(), np.array([0, np.nan]), 16_000, "FLOAT", format="WAV")
    with pytest.raises(InputError, match=r"a\.wav has values that are NaN"):
        decode_audio(file.getvalue(), 16_000, "a.wav")
    with pytest.raises(InputError, match=r"b\.wav cannot be decoded"):
        decode_audio(b"no audio", 16_000, "b.wav")


def test_the_time_grid_is_exact_on_a_boundary_and_ends_with_the_clip():
    grid = TimeGrid(16_000, 256).pooled(4)
    times = microseconds([0.191999, 0.192, 0.192001])
    assert (grid.floor(times).tolist(), grid.ceil(times).tolist()) == ([2, 3, 3], [3, 3, 4])
    assert grid.edges(156, 10_000_000)[-1] == 9_984_000
    assert grid.edges(156, 150_000).tolist() == [0, 64_000, 128_000, 150_000]
    assert grid.edges(156, 128_000).tolist() == [0, 64_000, 128_000]
    assert TimeGrid(16_000, 323).pooled(8).edges(62, 10_000_000)[-2:].tolist() == [9_851_500, 10_000_000]


def test_a_transposed_array_is_saved_whole_and_a_newer_format_is_refused(tmp_path, monkeypatch):
    array = np.arange(6).reshape(2, 3).T
    formats.write_arrays(tmp_path / "a", "shard", {"x": array}, {})
    assert np.array_equal(formats.read_arrays(tmp_path / "a", "shard")[0]["x"], array)
    monkeypatch.setitem(formats.VERSIONS, "shard", 0)
    with pytest.raises(InputError, match="Upgrade sedlab"):
        formats.read_arrays(tmp_path / "a", "shard")


@pytest.mark.parametrize("tag", [b"", b"ID3\x03\0\0\0\0\1\0" + bytes(128)])
def test_an_mp3_that_does_not_state_its_length_is_read_to_its_end(tmp_path, tag):
    waveform = np.concatenate([np.random.default_rng(0).uniform(-1, 1, 16_000), np.zeros(19 * 16_000)])
    soundfile.write(file := io.BytesIO(), waveform, 16_000, format="MP3", bitrate_mode="VARIABLE", compression_level=0)
    stated = file.getvalue()
    (tmp_path / "a.mp3").write_bytes(bare := tag + stated[stated.index(b"\xff\xf3", stated.index(b"LAME")) :])
    assert soundfile.info(tmp_path / "a.mp3").duration < 10, "libsndfile guesses rightly now, so the workaround can go"
    assert audio_duration(io.BytesIO(tag + stated), "") == 20_000_000
    assert (
        audio_duration(tmp_path / "a.mp3", "") / 1e6
        == len(decode_audio(bare, 16_000, "")) / 16_000
        == pytest.approx(20, abs=0.2)
    )
