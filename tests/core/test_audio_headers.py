"""Files whose header and content disagree are read whole or refused, never in part."""

import io
import struct

import numpy as np
import pytest
import soundfile

from sed_core.data.audio import audio_duration, decode_audio
from sed_core.errors import InputError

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
    with pytest.raises(InputError, match=message):
        decode_audio(content, 16_000, "a")


@pytest.mark.parametrize(
    "kind", ["WAV", "WAV PCM_16 BIG", "WAV IMA_ADPCM", "WAVEX", "AIFF", "AU", "W64", "RF64", "OGG", "OGG OPUS", "MP3"]
)
def test_a_file_that_is_cut_short_is_refused(kind):
    whole = encoded(*kind.split())
    assert audio_duration(io.BytesIO(whole), "") == pytest.approx(8e6, rel=0.01)
    refuse(whole[: len(whole) * 3 // 4], "a (is cut short|holds only)")


@pytest.mark.parametrize(("kind", "between"), [("OGG", b""), ("MP3", b""), ("MP3", b"TAG" + bytes(125) + TAG)], ids=len)
def test_files_joined_end_to_end_are_refused(kind, between):
    refuse((one := encoded(kind)) + between + one, "joined end to end")


def test_a_wav_whose_recorder_never_finished_the_header_is_refused():
    stale = with_sizes(encoded("WAV"), 32_036, 32_000)
    for content in (stale, stale[:32_044] + bytes(9000) + stale[32_044:]):
        refuse(content, "goes on after the 1.0 s")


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
