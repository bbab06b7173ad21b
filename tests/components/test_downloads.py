import hashlib
import io
import json
import shutil
import tarfile
import time
import zipfile

import numpy as np
import pytest
import soundfile

import sedlab
from sed_components.benchmark_data import archives, seals, transfer, youtube, youtube_access
from sed_components.benchmark_data.catalogue import Remote
from sed_components.sources import AudioPlace
from sed_core.base.errors import InputError, JobError
from sed_pipelines.study.planner import Request, plan_study
from support.file_server import file_server

CONTENT = np.random.default_rng(0).bytes(300_000)
MD5 = hashlib.md5(CONTENT).hexdigest()


@pytest.fixture
def server(monkeypatch):
    with file_server() as state:
        monkeypatch.setattr(transfer, "WAITS", (0, 0))
        monkeypatch.setattr(youtube_access, "PAUSES", (0, 0))
        monkeypatch.setenv("SEDLAB_YOUTUBE_CLIPS_AN_HOUR", "100000000")
        for name, value in {"WATCH": f"{state.address}/watch?v=", "WAITS": (0,)}.items():
            monkeypatch.setattr(youtube, name, value)
        state.files["/a.zip"], state.remote = CONTENT, Remote(f"{state.address}/a.zip", f"md5:{MD5}")
        yield state


def test_a_transfer_resumes_after_any_number_of_cuts_and_waits_out_a_limit(server, tmp_path):
    server.faults["/a.zip"] += [429, "cut", "cut", "cut", "cut", 503]
    assert transfer.fetch(server.remote, tmp_path).read_bytes() == CONTENT
    assert [first for _, first in server.requests] == [0, 0, 150_000, 225_000, 262_500, 281_250, 281_250]
    transfer.fetch(server.remote, tmp_path)
    assert len(server.requests) == 7


def test_retries_are_bounded_and_the_next_run_goes_on(server, tmp_path):
    server.faults["/a.zip"] += ["cut", 500, 500]
    with pytest.raises(JobError, match="answered 500, 3 times in a row"):
        transfer.fetch(server.remote, tmp_path)
    assert transfer.fetch(server.remote, tmp_path).read_bytes() == CONTENT
    assert server.requests[-1] == ("/a.zip", 150_000)


def test_a_server_that_ignores_ranges_starts_again(server, tmp_path):
    server.faults["/a.zip"] += ["cut", "no range"]
    assert transfer.fetch(server.remote, tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize(("fault", "message"), [(404, "answered 404"), ("corrupt", f"not {MD5}")])
def test_a_missing_or_wrong_file_is_not_kept_or_retried(server, tmp_path, fault, message):
    server.faults["/a.zip"].append(fault)
    with pytest.raises(JobError, match=message):
        transfer.fetch(server.remote, tmp_path)
    assert (len(server.requests), sum(path.stat().st_size for path in tmp_path.iterdir())) == (1, 0)


def test_a_checksum_comes_from_zenodos_record_or_not_at_all(server):
    server.files["/record"] = json.dumps({"files": [{"key": "a.zip", "size": 7, "checksum": f"md5:{MD5}"}]}).encode()
    described = transfer.described(Remote(f"{server.remote.url}?download=1", record=f"{server.address}/record"))
    assert (described.checksum, described.size) == (f"md5:{MD5}", 7)
    with pytest.raises(JobError, match=r"gives no checksum for b\.zip"):
        transfer.described(Remote(f"{server.address}/b.zip", record=f"{server.address}/record"))


def test_too_little_disk_is_found_first(tmp_path):
    with pytest.raises(JobError, match=r"it needs about 1000000\.0 GB"):
        transfer.require_space(tmp_path, 10**15, "it")


@pytest.mark.parametrize("suffix", [".zip", ".tar.gz"])
@pytest.mark.parametrize(
    ("name", "size", "message"), [("../x.wav", 1, "outside"), ("/x.wav", 1, "outside"), ("x.wav", 10**6, "10 times")]
)
def test_an_archive_that_escapes_or_explodes_leaves_nothing(tmp_path, monkeypatch, suffix, name, size, message):
    monkeypatch.setattr(archives, "_SMALLEST_LIMIT", 0)
    archive = tmp_path / f"a{suffix}"
    if suffix == ".zip":
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
            file.writestr(name, bytes(size))
    else:
        with tarfile.open(archive, "w:gz") as file:
            (member := tarfile.TarInfo(name)).size = size
            file.addfile(member, io.BytesIO(bytes(size)))
    with pytest.raises(JobError, match=message):
        archives.unpack(archive, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [archive]


def test_links_in_an_archive_are_passed_over(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as file:
        link = tarfile.TarInfo("link.wav")
        link.type, link.linkname = tarfile.SYMTYPE, "../secret"
        file.addfile(link)
        file.addfile(tarfile.TarInfo("./real.wav"), io.BytesIO())
    archives.unpack(tmp_path / "a.tar", tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["real.wav"]


def get(clips, folder):
    return youtube.download_clips(clips, folder, lambda *_: None)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_ytdlp_cuts_exactly_records_what_is_gone_and_resumes_after_a_limit(server, tmp_path):
    samples = np.random.default_rng(0).integers(-9000, 9000, 5 * 8000, np.int16)
    soundfile.write(video := io.BytesIO(), samples, 8000, format="WAV")
    server.files |= {"/watch?v=-starts-opt": video.getvalue(), "/watch?v=Ylimited___": video.getvalue()}
    there, gone, limited = "Y-starts-opt_1.000_3.000", "Yvanished____0.000_2.000", "Ylimited____0.000_2.000"
    assert list(get([there, gone], tmp_path)) == [gone]
    assert np.array_equal(soundfile.read(tmp_path / f"{there}.flac", dtype="int16")[0], samples[8000:24_000])
    server.faults["/watch?v=Ylimited___"] += [429] * 3
    with pytest.raises(JobError, match="keeps limiting"):
        get([there, gone, limited], tmp_path)
    server.requests.clear()
    assert "the video is gone" in get([there, gone, limited], tmp_path)[gone]
    assert {path for path, _ in server.requests} == {"/watch?v=Ylimited___"}
    assert (tmp_path / f"{limited}.flac").exists()


@pytest.mark.parametrize(
    ("problem", "is_gone"),
    [
        ("[youtube] x: Video unavailable. This video has been removed by the uploader", True),
        ("[youtube] x: Private video. Sign in if you've been granted access to this video", True),
        ("[youtube] x: Video unavailable. This content isn't available, try again later.", False),
        ("[youtube] x: Video unavailable. This content isn’t available.", False),
        ("[youtube] x: Sign in to confirm you’re not a bot.", False),
        ("[youtube] x: Requested format is not available.", False),
        ("Unable to download webpage: Temporary failure in name resolution", False),
    ],
)
def test_only_a_vanished_video_is_recorded_as_one(server, tmp_path, monkeypatch, problem, is_gone):
    monkeypatch.setattr(youtube, "_save", lambda clip, path: problem)
    if is_gone:
        assert problem in get(["clip"], tmp_path)["clip"]
    else:
        with pytest.raises(JobError, match="again"):
            get(["clip"], tmp_path)
    assert (tmp_path / "clip.gone").exists() == is_gone


def test_all_threads_keep_one_pace_and_a_limit_pauses_them_all(server, tmp_path, monkeypatch):
    asked, notes, answers = [], [], ["", "", "HTTP Error 429", "", "", "", ""]
    monkeypatch.setenv("SEDLAB_YOUTUBE_CLIPS_AN_HOUR", str(3600 * 5))
    monkeypatch.setattr(youtube_access, "PAUSES", (1.0,))
    monkeypatch.setattr(youtube, "_save", lambda clip, path: asked.append(time.monotonic()) or answers.pop(0))
    began = time.monotonic()
    assert youtube.download_clips(list("abcdef"), tmp_path, lambda *_: None, tell=notes.append) == {}
    assert all(time - began >= 0.2 * number for number, time in enumerate(asked))
    assert (len(asked), asked[-1] - began >= 1.6, len(notes)) == (7, True, 1)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_cookies_are_sent_but_never_written_or_shown_and_a_stream_is_awaited(server, tmp_path, monkeypatch, capfd):
    from yt_dlp import YoutubeDL

    soundfile.write(video := io.BytesIO(), np.zeros(8000), 8000, format="WAV")
    server.files["/watch?v=abcdefghijk"], extract, due = video.getvalue(), YoutubeDL.extract_info, time.time() + 3
    monkeypatch.setattr(
        YoutubeDL, "extract_info", lambda *given, **options: extract(*given, **options) | {"available_at": due}
    )
    text = "# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tSID\thunter2\n"
    (cookies := tmp_path / "cookies.txt").write_text(text)
    monkeypatch.setenv("SEDLAB_YOUTUBE_COOKIES", str(cookies))
    assert get(["abcdefghijk_0_1"], tmp_path / "clips") == {}
    assert (server.headers[0]["Cookie"], cookies.read_text(), time.time() >= due) == ("SID=hunter2", text, True)
    cookies.write_text(text.replace("\t", " "))
    with pytest.raises(InputError, match="Netscape") as refusal:
        youtube.require_tools()
    stored = b"".join(path.read_bytes() for path in (tmp_path / "clips").iterdir()).decode(errors="ignore")
    assert "hunter2" not in f"{refusal.value}{capfd.readouterr()}{stored}"


def test_plan_states_youtubes_hours_and_what_needs_none(tmp_path):
    plan = sedlab.plan("fpsl", store=tmp_path)
    assert plan.youtube_hours == {"dcase2017": 173, "dcase2018": 10}
    assert sedlab.plan("fpsl", only="urban-sed", store=tmp_path).tables_without_youtube


def test_a_name_that_is_no_video_never_reaches_ytdlp(server, tmp_path):
    with pytest.raises(InputError, match="does not name a YouTube video"):
        get(["--exec=x y_0_1"], tmp_path)
    assert not server.requests


def test_a_passing_fault_a_torn_record_and_a_damaged_clip_cost_no_clip(server, tmp_path, monkeypatch):
    clips, asked, faults = [str(number) for number in range(200)], [], {"0": ["Connection reset"] * 2}

    def save(clip, path):
        asked.append(clip)
        if faults.get(clip):
            return faults[clip].pop()
        path.with_suffix(".part").write_text(clip)
        seals.publish(path.with_suffix(".part"), path)
        return ""

    monkeypatch.setattr(youtube, "_save", save)
    (tmp_path / "1.gone").touch()
    assert get(clips, tmp_path) == {}
    assert [(tmp_path / f"{clip}.flac").read_text() for clip in clips] == clips
    (tmp_path / "2.flac").write_text("damaged")
    faults["2"], asked[:] = ["No space left on device"] * 2, []
    with pytest.raises(JobError, match="No space left"):
        get(clips, tmp_path)
    assert (get(clips, tmp_path), set(asked), (tmp_path / "2.flac").read_text()) == ({}, {"2"}, "2")


def test_a_clip_that_merely_failed_is_left_out_only_on_request(server, tmp_path, monkeypatch):
    clips, failing = [str(number) for number in range(200)], {"7"}

    def save(clip, path):
        if clip not in failing:
            path.write_text(clip)
        return "Connection reset" * (clip in failing)

    monkeypatch.setattr(youtube, "_save", save)
    with pytest.raises(JobError, match=r"1 clips are not gone.*\(7\).*--set data\.skip_failed_downloads=true"):
        get(clips, tmp_path)
    assert list(youtube.download_clips(clips, tmp_path, lambda *_: None, skip_failed=True)) == ["7"]
    failing.clear()
    assert get(clips, tmp_path) == {}
    plain, skipping = (
        plan_study(Request("esa-net", overrides=given)).datasets["desed"]
        for given in (["data.seed=1"], ["data.skip_failed_downloads=true"])
    )
    assert (plain.data, skipping.data.skip_failed_downloads) == (None, True)


@pytest.mark.parametrize("damage", [lambda path: path.write_text("b"), lambda path: path.unlink()])
def test_damage_to_an_unpacked_archive_shows_and_unpacking_again_mends_it(tmp_path, damage):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as file:
        file.writestr("audio/a.wav", "a")
    for _ in range(2):
        archives.unpack(tmp_path / "a.zip", tmp_path / "out")
        assert seals.is_intact(tmp_path / "out")
        damage(tmp_path / "out/audio/a.wav")
        assert not seals.is_intact(tmp_path / "out")


@pytest.mark.parametrize("attempt", ["", "/attempt"])
def test_damaged_audio_in_the_store_names_the_folder_to_delete(tmp_path, attempt):
    with pytest.raises(JobError, match=f"Delete {tmp_path}/download/key to"):
        AudioPlace("", f"{tmp_path}/download/key{attempt}").read("downloaded/a.wav", "", tmp_path)
