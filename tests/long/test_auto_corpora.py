"""`auto` learns corpora of any scale, with no setting but the collar."""

import pytest

from support.studies import records, sedlab
from support.tones import EXTREMES, Tones

pytestmark = pytest.mark.long


def held_out(made, tmp_path, *overrides):
    options = [word for override in overrides for word in ("--set", override)]
    run = sedlab("run", "auto", "--data", made.write(tmp_path / "tones"), *options, cwd=tmp_path)
    rows = records(tmp_path / "sedlab-out/auto/results.csv")
    return {row["metric"]: float(row["value"]) for row in rows if (row["split"], row["class"]) == ("test", "")}, run


@pytest.mark.parametrize("name", EXTREMES)
def test_events_are_found(name, tmp_path):
    made, collar = EXTREMES[name]
    values, run = held_out(made, tmp_path, f"metrics.event.collar={collar}", "auto.budget=0.06")
    assert values["event_f1_macro"] > 0.8
    assert ("too little data to score" in run.stdout) == (name not in ("clicks", "one class"))


def test_tags_alone_are_learnt(tmp_path):
    made = Tones(classes=3, chance=0.3, clips={"train": 60, "validation": 30, "test": 30}, is_timed=False)
    assert held_out(made, tmp_path, "auto.budget=0.06")[0]["clip_map"] > 0.9
