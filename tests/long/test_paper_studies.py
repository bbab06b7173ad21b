"""Both papers' studies, from download to page, with one seed, narrow models and a few steps."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from support.browser import page_of
from support.file_server import file_server
from support.miniatures import CLIPS, ODD, REMOTES, Miniatures, path_of
from support.shared import shared
from support.studies import records, sedlab

pytestmark = pytest.mark.long

NARROW = {
    "fpsl": "model.gru_width=4 train.batch.weak=4 features.hop=1024 features.mels=16 model.pools=[[2,4],[1,4]]",
    "esa-net": "model.width=8 model.ff_width=8 model.pools=[[8,8],[1,8]] "
    "train.batch.strong=4 train.batch.weak=2 train.batch.unlabelled=2",
}
WRITTEN = {
    "fpsl": (["I", "II", "III", "IV", "V", "VI", "VII", "IV-E", "unmasked"], ["figure-2", "figure-3", "II", "VII"]),
    "esa-net": (["1", "2", "3", "4", "5", "6"], ["figure-5"]),
}


def options(study, *more):
    settings = [*NARROW[study].split(), "model.channels=[4,4]", "train.steps=4", "train.threads=1", *more]
    return ["run", study, "--seeds", "1", *(word for each in settings for word in ("--set", each))]


def check_written(out, study):
    tables, figures = WRITTEN[study]
    files = [f"{name}.{suffix}" for name in tables for suffix in ("md", "tex", "csv")] + [
        f"{name}.pdf" for name in figures
    ]
    assert [name for name in files if not (out / name).exists()] == []
    assert "missing" not in "".join((out / f"{name}.md").read_text() for name in tables)
    assert "This is no reproduction, and the paper&#39;s claims get no verdict" in (out / "report.html").read_text()
    assert not (out / "verdicts.md").exists()


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    miniatures = Miniatures(folder)
    with file_server() as server:
        server.files |= miniatures.files

        def run(*arguments, code=0):
            result = subprocess.run(
                [*miniatures.command(server.address), *map(str, arguments)], cwd=folder, capture_output=True, text=True
            )
            assert (result.returncode, "Traceback" in result.stderr) == (code, False), result.stderr[-4000:]
            return result

        server.run, server.folder = run, folder
        yield server


@pytest.fixture(scope="module")
def fpsl(mirror):
    urban, labels = (path_of(REMOTES[name].url) for name in ("URBAN-SED_v2.0.0.tar.gz", "weak.tsv"))
    mirror.faults[labels] += [404]
    mirror.faults[urban] += ["corrupt", 429, "cut"]
    mirror.faults["/watch?v=train----05"] += [429]
    arguments = options("fpsl", "features.clip_seconds=2")
    assert "weak.tsv: the server answered 404" in mirror.run(*arguments, code=1).stderr
    assert "It was deleted; run again" in mirror.run(*arguments, code=1).stderr
    mirror.run(*arguments)
    assert [first > 0 for path, first in mirror.requests if path == urban] == [False, False, False, True]
    return mirror.folder / "sedlab-out/fpsl"


@pytest.fixture(scope="module")
def esa_net(mirror):
    mirror.run(*options("esa-net", "features.clip_seconds=2"))
    return mirror.folder / "sedlab-out/esa-net"


def test_fpsl_on_miniatures(fpsl):
    check_written(fpsl, "fpsl")
    assert len({Path(row["model"], "model.safetensors").read_bytes() for row in records(fpsl / "runs.csv")}) == 37
    lock = json.loads((fpsl / "data-lock-1.json").read_text())
    assert [(each["clip"][:11], "is gone" in each["reason"]) for each in lock["missing"]] == [
        ("train----00", True),
        ("test-----00", True),
    ]
    assert len(lock["clips"]) == 3 * CLIPS - 2
    rows = [row for row in records(fpsl / "III.csv") if row["metric"] == "psds1_50"]
    assert [row["published"] for row in rows] == ["0.222", "0.268", "0.257", "0.293", "0.270", "0.112"]
    assert {row["clips"] for row in rows} == {f"{CLIPS - 1}/{CLIPS}"}


def test_esa_net_on_miniatures(esa_net):
    check_written(esa_net, "esa-net")
    assert (
        "synthetic20 was not supplied, so the ready synthetic21 set stands in" in (esa_net / "report.html").read_text()
    )
    assert r"\[0.491 ± 0.014\]" in (esa_net / "4.md").read_text()
    assert [row["Clips"] for row in records(esa_net / "1.csv")] == [
        "14 [2,584]",
        "13 [1,432]",
        "13 [12,807]",
        "13 [1,027]",
        "14 [692]",
    ]


def test_a_users_copy_works_in_place_without_the_network(mirror, fpsl, tmp_path):
    shutil.unpack_archive(mirror.folder / "URBAN-SED_v2.0.0.tar.gz", tmp_path / "copy")
    mirror.requests.clear()
    more = "--data", f"urban-sed={tmp_path / 'copy'}", "--only", "urban-sed", "--only", "crnn"
    mirror.run(
        *options("fpsl", "features.clip_seconds=2"), *more, "--store", tmp_path / "store", "--out", tmp_path / "out"
    )
    assert (mirror.requests, list((tmp_path / "store").rglob("*.wav"))) == ([], [])
    downloaded = [row for row in records(fpsl / "results.csv") if (row["dataset"], row["arm"]) == ("urban-sed", "crnn")]
    assert records(tmp_path / "out/results.csv") == downloaded


def test_a_copy_of_desed_with_synthetic20_downloads_only_what_it_lacks(mirror, esa_net, tmp_path):
    synthetic = mirror.folder / "dcase_synth/dcase_synth"
    shutil.copytree(synthetic / "audio/train/synthetic21_train", tmp_path / "copy/audio/train/synthetic20")
    shutil.copytree(synthetic / "metadata/train/synthetic21_train", tmp_path / "copy/metadata/train/synthetic20")
    (tmp_path / "copy/audio/train/synthetic20/soundscapes/3.wav").write_bytes(b"")
    more = "--data", f"desed={tmp_path / 'copy'}", "--only", "conformer", "--out", tmp_path / "out"
    text = mirror.run(*options("esa-net", "features.clip_seconds=2"), *more).stdout
    assert "synthetic21" not in text
    assert "13 of the 14 strong clips are present" in text
    assert "the labels of the part 'synthetic20' are the copy's own" in text


def test_the_latex_compiles(fpsl, esa_net, tmp_path):
    tables = [path.read_text() for out in (fpsl, esa_net) for path in sorted(out.glob("*.tex"))]
    assert sum(r"a\_b 50\% \& \textless{}c\textgreater{}" in table for table in tables) >= 3
    body = "\\clearpage\n".join(tables)
    (tmp_path / "all.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\\end{{document}}"
    )
    result = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-2000:]


def test_the_page_stands_alone_shows_its_figures_and_plays_its_audio(fpsl, esa_net):
    for out in (fpsl, esa_net):
        with page_of((out / "report.html").as_uri()) as page:
            assert (
                page.evaluate("[...document.images].filter(image => image.naturalWidth > 0).length")
                == page.locator("img").count()
                > 4
            )
            page.wait_for_function(
                "[...document.querySelectorAll('audio')].every(audio => Math.abs(audio.duration - 2) < 0.2)"
            )
            assert page.locator("audio").count() >= 3
            assert page.get_by_role("cell", name=ODD, exact=True).count() > 0
            assert page.evaluate("performance.getEntriesByType('resource').length") == 0


@pytest.mark.parametrize(("study", "data"), [("fpsl", "household"), ("esa-net", "desed=household")])
def test_on_another_corpus_it_is_no_reproduction(tmp_path, study, data):
    subprocess.run(
        [sys.executable, shared("tools/mix_household.py"), tmp_path / "household", "--scale", "0.05"], check=True
    )
    assert (
        "not one of the paper's data sets"
        in sedlab(*options(study), "--data", data, "--out", "out", cwd=tmp_path).stdout
    )
    check_written(tmp_path / "out", study)
    assert {
        row["published"]
        for name in ("I", "4")
        if (tmp_path / f"out/{name}.csv").exists()
        for row in records(tmp_path / f"out/{name}.csv")
    } == {""}


def anonymous_memory(pid):
    """Resident bytes of a process and its children, less the file cache."""
    try:
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        own = int(Path(f"/proc/{pid}/status").read_text().partition("RssAnon:")[2].split()[0]) * 1024
    except (OSError, IndexError):
        return 0
    return own + sum(map(anonymous_memory, children))


def test_a_corpus_of_dcase2017s_size_trains_within_4_gb(tmp_path):
    """The clips are tiny, to save disk, but each is padded to the recipe's 626 by 128 cells: 8.2 GB of shards."""
    if shutil.disk_usage(tmp_path).free < 15e9:
        pytest.skip("it takes 15 GB of free disk")
    (tmp_path / "copy").mkdir()
    rng = np.random.default_rng(0)
    for table, count in (
        ("weak_label_training", 51_172),
        ("strong_label_testing", 20),
        ("strong_label_evaluation", 20),
    ):
        names = [f"{table[-4:]}{number:07}_0.000_10.000.wav" for number in range(count)]
        (tmp_path / f"copy/groundtruth_{table}_set.csv").write_text(
            "".join(f"{name}\t0\t0.01\tCar\n" for name in names)
        )
        for name in names:
            soundfile.write(tmp_path / f"copy/Y{name}", rng.uniform(-1, 1, 160), 16_000)
    settings = [
        "features.n_fft=256",
        "model.channels=[2]",
        "model.pools=[[32,128]]",
        "model.gru_width=2",
        "train.steps=20",
    ]
    command = [sys.executable, "-m", "sed_pipelines", "run", "fpsl", "--data", "dcase2017=copy", "--seeds", "1"]
    command += ["--only", "dcase2017", "--only", "crnn", *(word for each in settings for word in ("--set", each))]
    try:
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
            peak = 0
            while process.poll() is None:
                peak = max(peak, anonymous_memory(process.pid))
                time.sleep(0.1)
        shards = sum(path.stat().st_size for path in tmp_path.rglob("shard.safetensors"))
    finally:
        shutil.rmtree(tmp_path / "sedlab-store", ignore_errors=True)
    print(f"peak {peak / 1e9:.2f} GB with {shards / 1e9:.1f} GB of shards")
    assert (process.returncode, shards > 8e9) == (0, True)
    assert 0.2e9 < peak < 4e9
