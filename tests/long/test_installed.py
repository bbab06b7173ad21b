"""sedlab as users install it, with the newest libraries, and MLflow as they then see it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.browser import page_of
from support.servers import answers, free_ports, running
from support.shared import ROOT
from support.studies import records, write_corpus

pytestmark = pytest.mark.long


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, (result.stdout + result.stderr)[-4000:]
    return result.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder outside the checkout, in which the wheel has run the demo on the newest Python, with nothing pinned."""
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    run(shutil.which("python3.15") or sys.executable, "-m", "venv", "venv", cwd=folder)
    run("venv/bin/pip", "install", "-q", "--no-compile", *folder.glob("*.whl"), cwd=folder)
    run("venv/bin/sedlab", "run", "demo", cwd=folder)
    return folder


def scores_in(out, metric):
    rows = (
        row
        for row in records(out / "results.csv")
        if (row["split"], row["metric"], row["class"]) == ("test", metric, "")
    )
    return {row["arm"]: float(row["value"]) for row in rows}


def test_the_wheel_runs_the_demo_far_above_untrained_models(installed):
    versions = run(
        "venv/bin/python", "-c", "import numpy, pandas; print(numpy.__version__, pandas.__version__)", cwd=installed
    )
    numpy, pandas = (tuple(map(int, version.split(".")[:2])) for version in versions.split())
    assert (numpy >= (2, 4), pandas >= (3, 0)) == (True, True)
    run("venv/bin/sedlab", "run", "demo", "--set", "train.steps=0", "--out", "untrained", cwd=installed)
    for metric, margin in (("psds1", 0.2), ("intersection_f1", 0.35)):
        trained, untrained = (scores_in(installed / out, metric) for out in ("sedlab-out/demo", "untrained"))
        print(metric, trained, untrained)
        assert len(trained) == 4
        assert all(trained[arm] > untrained[arm] + margin for arm in trained)


def run_the_example(folder, store):
    shutil.copytree(ROOT / "examples", folder / "examples", dirs_exist_ok=True)
    script = "import sedlab\nfound = sedlab.run('examples/tcn.yaml', 'sounds', only='tcn+focal+tilt', seeds=1,"
    script += f" store='{store}',"
    script += " overrides={'train.steps': 5})\nprint(sedlab.load(found.runs.model[0], trust_code=True).network.kind)"
    if not (folder / "sounds").exists():
        write_corpus(folder / "sounds")
    return run("venv/bin/python", "-c", script, cwd=folder)


def test_the_wheel_runs_the_example_from_python(installed):
    assert run_the_example(installed, "of-the-wheel") == "mine:Tcn\n"


def test_an_install_from_git_runs_the_demo_and_records_its_commit(installed):
    run("venv/bin/pip", "install", "-q", "--force-reinstall", "--no-deps", f"git+file://{ROOT}", cwd=installed)
    run("venv/bin/sedlab", "run", "demo", "--set", "train.steps=5", "--store", "other", "--out", "git", cwd=installed)
    manifest = Path(records(installed / "git/runs.csv")[0]["model"]).with_name("manifest.json")
    commit = json.loads(manifest.read_text())["outcome"]["provenance"]["commit"]
    assert commit == run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    assert run_the_example(installed, "other") == "mine:Tcn\n"


def test_mlflows_table_and_compare_view_show_which_arm_is_better(installed):
    (port,), scores = free_ports(1), scores_in(installed / "sedlab-out/demo", "psds1")
    expected = [f"{arm}, seed 0: PSDS1 {scores[arm]:.3f}" for arm in sorted(scores, key=scores.get, reverse=True)]
    link = run("venv/bin/sedlab", "run", "demo", cwd=installed).split()[-1].replace(":5000", f":{port}")
    ids = json.dumps([row["mlflow_run_id"] for row in records(installed / "sedlab-out/demo/runs.csv")])
    command, address = [installed / "venv/bin/sedlab", "ui", "--port", port], f"http://127.0.0.1:{port}"
    with running(command, lambda: answers(f"{address}/health"), installed / "ui.log", cwd=installed, env=os.environ):
        with page_of(link) as page:
            page.get_by_text(expected[-1]).wait_for()
            assert sorted(expected, key=lambda name: page.get_by_text(name).bounding_box()["y"]) == expected
            assert page.get_by_text(f"{max(scores.values()):.10f}"[:6]).count() > 0
            page.screenshot(path=installed / "table.png")
        with page_of(f'{address}/#/compare-runs?runs={ids}&experiments=["1"]') as page:
            page.locator("svg text", has_text="psds1").first.wait_for()
            assert all(page.get_by_text(name).count() for name in expected)
            page.screenshot(path=installed / "compare.png")
