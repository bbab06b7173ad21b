"""Input that would explode is refused under a memory cap, and names that look like code stay text."""

import csv
import io
import re
import struct

import numpy as np
import pytest
import soundfile

from sed_core.labels.reading import Reading, read_labels
from support.studies import TINY_STUDY, records, sedlab

ARM = "arms: {a: {extends: demo/crnn, %s}}"
HUNDRED = list(range(1, 101))
BOMB = "".join(f"{b}: &{b} [{', '.join([f'*{a}'] * 10)}]\n" for a, b in zip("abcdefghij", "bcdefghijk", strict=True))


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (ARM % "train: {step: 1}", "unknown setting 'step'. Did you mean 'steps'?"),
        (ARM % "model: {gru_width: 1000000000}", "gru_width must be at most 16384"),
        ("arms: {a: {extends: demo/crn}}", "Did you mean 'demo/crnn'?"),
        ("seeds: 1000000000\n" + ARM % "", "the limit is 10,000"),
        (ARM % f"sweep: {{a: {HUNDRED}, b: {HUNDRED}, c: {HUNDRED}, d: {HUNDRED}}}", "more than 10,000 trainings"),
        (
            f"arms:\n a: &a {{sweep: {{a: {HUNDRED}, b: {HUNDRED}}}}}\n" + "".join(f" a{n}: *a\n" for n in range(999)),
            "more than 10,000",
        ),
        (
            f"defaults: {{a: [&a {HUNDRED * 9}{', *a' * 900}]}}\n" + ARM % f"sweep: {{a: {HUNDRED}, b: {HUNDRED}}}",
            "20,000 characters",
        ),
        ("a: &a [x]\n" + BOMB, "expands to more than 1,000,000 values"),
        (f"a: &a {'x' * 100_000}\n" + BOMB[: BOMB.index("g:")], "expands to more than 1,000,000 values"),
        ("arms:\n" + "".join(f" a{n}: {{extends: a{n + 1}}}\n" for n in range(2000)), "a chain of more than 100"),
        ("a: " + "[" * 100_000, "is not valid YAML"),
        ("# " + "x" * 2_000_000, "longer than 1,000,000 characters"),
    ],
    ids=lambda text: re.sub(r"\W+", "-", text[:30]),
)
def test_a_study_is_refused_before_any_work(tmp_path, study, message):
    (tmp_path / "s.yaml").write_text(study)
    assert message in sedlab("run", "s.yaml", "--data", ".", cwd=tmp_path, code=2, gigabytes=0.5).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]


def test_audio_whose_header_lies_is_refused_by_name(corpus, tmp_path):
    def encoded(kind):
        soundfile.write(file := io.BytesIO(), np.random.default_rng(0).uniform(-1, 1, 2_000_000), 16_000, format=kind)
        return file.getvalue()

    flac, wav, folder = encoded("FLAC"), encoded("WAV"), corpus / "audio/train/weak"
    forged = {
        "weak_00001.flac": flac[:21] + b"\xff" * 5 + flac[26:],
        "weak_00002.flac": flac[:22] + b"\x7f" * 4 + flac[26:],
        "weak_00003.flac": flac[: len(flac) // 2],
        "weak_00004.wav": wav[:24] + struct.pack("<II", 1, 2) + wav[32:],
    }
    for name, content in forged.items():
        (folder / name).with_suffix(".wav").unlink()
        (folder / name).write_bytes(content)
    log = sedlab("check", corpus, cwd=tmp_path, code=2, gigabytes=1).stderr
    assert re.findall(r"weak_0000\d\.\w+", log) == list(forged)
    assert "its header claims 4,294,967 s" in log


def test_names_stay_text_everywhere(corpus, tmp_path):
    names = {
        "Beep": "<script>alert(1)</script>",
        "Buzz": "=cmd|' /C calc'!A0",
        "Chirp": r"\input{/x}$%&_",
        "Hiss": "../../up",
    }
    file_name = "=1+1 <img src=x onerror=alert(1)> $(touch x) %s"
    for table in corpus.glob("metadata/*/*.tsv"):
        text = re.sub("|".join(names), lambda found: names[found[0]], table.read_text())
        table.write_text(text.replace("test_", file_name))
    for path in corpus.glob("audio/eval/public/*"):
        path.rename(path.with_name(path.name.replace("test_", file_name)))
    study = TINY_STUDY.replace("wide-filter", "'@<b>/../x'")
    result = sedlab(
        "run", study, "--data", f"-<i>'={corpus}", "--out", "out", "--only", "crnn", "--only", "@<b>/../x", cwd=tmp_path
    )
    assert "Warning" not in result.stderr
    assert all(row["mlflow_run_id"] for row in records(tmp_path / "out/runs.csv"))
    page, latex = ((tmp_path / "out" / name).read_text() for name in ("report.html", "classes.tex"))
    assert "&lt;script&gt;" in page
    assert "&lt;img src=x" in page
    assert not re.search("<script|<img src=x|<b>|<i>", page)
    assert r"\textbackslash{}input\{/x\}\$\%\&\_" in latex
    for table in (*tmp_path.glob("out/*.csv"), *tmp_path.glob("sedlab-store/postprocess/*/events/*.tsv")):
        cells = [
            cell
            for row in csv.reader(table.read_text().splitlines(), delimiter="\t,"[table.suffix == ".csv"])
            for cell in row
        ]
        assert not [cell for cell in cells if re.match(r"[=+@]|-(?!\d)", cell)], table
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "sedlab-store", "sounds"]
    stored = [path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("sedlab-store/**/*")]
    assert all(re.fullmatch(r"[\w./-]+", path) for path in stored)
    found = sedlab(
        "detect", records(tmp_path / "out/runs.csv")[0]["model"], "sounds/audio/eval", "--threshold", 0, cwd=tmp_path
    )
    (tmp_path / "found.tsv").write_text(found.stdout)
    assert "\t=" not in found.stdout
    assert read_labels(tmp_path / "found.tsv", Reading(of_detector=True)).classes == {*names.values(), "Siren"}
