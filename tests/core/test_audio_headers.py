"""Files whose header and content disagree are read whole or refused, never in part."""

import io
import struct

import numpy as np
import pytest
import soundfile

from sed_core.audio.reading import audio_duration, decode_audio
from sed_core.base.errors import InputError

TAG = b"ID3\x03\0\0\0\2\0\0" + b"picture!" * 4096


def encoded(kind, subtype=None, endian=None):
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, 8 * 16_000)
    soundfile.write(file := io.BytesIO(), samples, 16_000, subtype, endian, format=kind)
    return file.getvalue()


def with_sizes(wav, riff, data):
    return wav[:4] + struct.pack("<I", riff) + wav[8:40] + struct.pack("<I", data) + wav[44:]


def refuse(content, message):
    with pytest.raises(InputError, match=message):
        audio_duration(io.BytesIO(content), "a")


def reads_as(content, whole):
    assert audio_duration(io.BytesIO(content), "") == 8_000_000
    assert np.array_equal(decode_audio(content, 16_000, ""), decode_audio(whole, 16_000, ""))


@pytest.mark.parametrize(
    "kind", ["WAV", "WAV PCM_16 BIG", "WAV IMA_ADPCM", "WAVEX", "AIFF", "AU", "W64", "RF64", "OGG", "OGG OPUS", "MP3"]
)
def test_a_file_that_is_cut_short_is_refused(kind):
    whole = encoded(*kind.split())
    assert audio_duration(io.BytesIO(whole), "") == pytest.approx(8e6, rel=0.01)
    refuse(whole[: len(whole) * 3 // 4], "a (is cut short|holds only)")


@pytest.mark.parametrize(
    ("kind", "between"),
    [*((kind, b"") for kind in ("OGG", "MP3", "FLAC", "AU", "RF64")), ("MP3", b"TAG" + bytes(125) + TAG)],
    ids=lambda each: each if isinstance(each, str) else len(each),
)
def test_files_joined_end_to_end_are_refused(kind, between):
    refuse((one := encoded(kind)) + between + one, "joined end to end|cannot be decoded")


@pytest.mark.parametrize("stated", [0, 32_000])
@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "PCM_U8"])
@pytest.mark.parametrize("half_a_sample", [False, True])
def test_a_wav_whose_recorder_never_finished_the_header_is_read_whole(subtype, stated, half_a_sample):
    whole = encoded("WAV", subtype)
    reads_as(with_sizes(whole, 36 + stated, stated) + b"\1" * (half_a_sample and subtype != "PCM_U8"), whole)


def test_a_flac_that_does_not_state_its_length_is_read_whole():
    whole = encoded("FLAC")
    reads_as(whole[:21] + bytes([whole[21] & 0xF0, 0, 0, 0, 0]) + whole[26:], whole)


def test_long_remarks_hide_no_cut():
    wav, remarks = encoded("WAV"), b"INFO" + (b"ICMT" + struct.pack("<I", 1000) + b"a" * 999 + b"\0") * 4
    refuse(wav[:36] + b"LIST" + struct.pack("<I", len(remarks)) + remarks + wav[36:99_000], "is cut short")


@pytest.mark.parametrize("kind", ["MP3", "OGG"])
@pytest.mark.parametrize("ending", [TAG, b"\xff" * 9000], ids=["tag", "padding"])
def test_what_follows_compressed_audio_is_no_second_file(kind, ending):
    assert audio_duration(io.BytesIO(encoded(kind) + ending), "") == 8_000_000


@pytest.mark.parametrize(
    "change",
    [
        lambda wav: with_sizes(wav, 2**32 - 1, 2**32 - 1),
        lambda wav: with_sizes(wav, 0x7FFFF024, 0x7FFFF000),
        lambda wav: with_sizes(wav, len(wav), len(wav) - 44),
        lambda wav: wav[:-2],
        lambda wav: wav + TAG,
        lambda wav: wav + bytes(2**15),
        lambda wav: wav + b"\xff" * 2**15,
        lambda wav: wav + b"\0\0guan" + struct.pack("<I", len(TAG)) + TAG,
    ],
)
def test_pipes_tags_and_padding_change_nothing(change):
    wav = encoded("WAV")
    ours = decode_audio(change(wav), 16_000, "")
    assert np.array_equal(ours[:127_999], decode_audio(wav, 16_000, "")[:127_999])
    assert len(ours) <= 128_000
