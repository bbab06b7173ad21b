"""What every store must do. A test class inherits this and gives `open_again`, which opens the same store anew."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from sed_components.execute import execute
from sed_components.job import Input, Job, Step
from sed_components.stores.base import Outcome
from sed_components.tracking.tracker import Relay, Tracker
from sed_core.base.errors import JobError
from sed_core.base.settings import Settings, setting


def put(store, key, files):
    with store.stage("step") as folder:
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        return store.commit("step", key, folder, Outcome({"names": list(files)}, {"score": 0.5}))


@dataclass(frozen=True, kw_only=True)
class Repeat(Settings):
    times: float = 2
    host: str = setting("", in_key=False)


def repeat(config, context):
    (context.out / "a").write_bytes(b"partial")
    if config.times < 0:
        raise JobError("negative")
    (context.out / "a").write_bytes((context.inputs["given"] / "a").read_bytes() * int(config.times))
    return Outcome()


def job_on(output, version=1, **config):
    return Job(Step("repeat", repeat, version), Repeat(**config), {"given": Input(output, ("a",))}, "label")


class StoreContract:
    @pytest.fixture
    def store(self, open_again):
        store = open_again()
        store.prepare()
        return store

    def test_an_output_comes_back_whole_in_another_process(self, store, open_again):
        files = {"a": b"1", "sub/é b+%.txt": b"22", "empty": b""}
        committed, other = put(store, "key", files), open_again()
        assert other.find("step", "key") == committed
        assert other.find("step", "other") is other.find("other", "key") is None
        folder = other.fetch(committed, files)
        assert {name: (folder / name).read_bytes() for name in files} == files

    def test_the_first_writer_wins(self, store, open_again):
        with ThreadPoolExecutor(4) as pool:
            outputs = list(pool.map(lambda n: put(open_again(), "key", {"a": b"%d" % n, "b": b"%d" % n}), range(4)))
        assert outputs == [store.find("step", "key")] * 4
        folder = store.fetch(outputs[0], "ab")
        assert (folder / "a").read_bytes() == (folder / "b").read_bytes()
        assert put(store, "key", {"a": b"late"}) == outputs[0]

    @pytest.mark.parametrize("content", [b"altered", None])
    def test_an_altered_or_missing_file_is_refused_by_name(self, store, open_again, overwrite, content):
        output = put(store, "key", {"a": b"1", "weights": b"2"})
        overwrite(f"{store.locate(output)}/weights", content)
        assert (open_again().fetch(output, ["a"]) / "a").read_bytes() == b"1"
        with pytest.raises(JobError, match="weights is missing or altered"):
            open_again().fetch(output, ["weights"])

    def test_a_damaged_manifest_names_the_folder_to_delete(self, store, overwrite):
        put(store, "key", {"a": b"1"})
        overwrite(f"{store.uri}/step/key/manifest.json", b'{"format": "sedl')
        with pytest.raises(JobError, match=f"truncated or altered. Delete {store.uri}/step/key "):
            store.find("step", "key")

    def test_a_job_runs_once(self, store):
        calls, job = [], job_on(put(store, "key", {"a": b"x"}))
        tracker = Relay(lambda method, arguments: calls.append((method, arguments[2:])))
        first = execute(job, store, tracker)
        assert execute(job, store, tracker) == first
        assert calls == [("started", ()), ("finished", (False,)), ("finished", (True,))]
        assert (store.fetch(first, ["a"]) / "a").read_bytes() == b"xx"
        assert {"commit", "packages", "device", "seconds"} <= first.outcome.provenance.keys()

    def test_a_failed_job_leaves_nothing(self, store):
        job = job_on(put(store, "key", {"a": b"x"}), times=-1)
        with pytest.raises(JobError, match="negative"):
            execute(job, store, Tracker())
        assert store.find("repeat", job.key) is None
        assert not list((store.scratch / "staging").iterdir())

    def test_a_key_follows_content_config_and_version_only(self, store):
        given, same, other = (
            put(store, str(n), {"a": a, "unread": b"%d" % n}) for n, a in enumerate([b"x", b"x", b"y"])
        )
        assert job_on(given).key == job_on(same, times=2.0, host="elsewhere").key
        assert len({job.key for job in (job_on(given), job_on(other), job_on(given, times=3), job_on(given, 2))}) == 4
