import os
import socket
import uuid

import pytest

from sed_components.s3 import S3Folder
from sed_components.stores import open_store
from support.servers import ACCESS_KEY, SECRET_KEY
from support.store_contract import StoreContract, put
from support.studies import TINY_STUDY, records, sedlab, trained_in

pytestmark = pytest.mark.stack


def upload(folder, uri):
    S3Folder.at(uri).upload({path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()})


class TestS3Store(StoreContract):
    @pytest.fixture
    def open_again(self, prefix, tmp_path):
        def opened():
            store = open_store(prefix)
            store.scratch = tmp_path / uuid.uuid4().hex  # as on another machine
            return store

        return opened

    @pytest.fixture
    def overwrite(self, s3):
        def change(uri, content):
            place = {"Bucket": "tests", "Key": uri.removeprefix("s3://tests/")}
            s3.delete_object(**place) if content is None else s3.put_object(**place, Body=content)

        return change

    def test_a_large_file_goes_in_parts_and_only_what_is_asked_for_comes_back(self, store, open_again):
        large = os.urandom(40 * 2**20)
        output, other = put(store, "key", {"large": large, "small": b"1"}), open_again()
        assert S3Folder.at(store.locate(output)).etags()["large"].strip('"').endswith("-3")
        assert [path.name for path in other.fetch(output, ["small"]).iterdir()] == ["small"]
        assert (other.fetch(output, ["large"]) / "large").read_bytes() == large

    def test_the_cache_is_used_and_mended(self, store, overwrite):
        output = put(store, "key", {"a": b"1", "b": b"2"})
        overwrite(f"{store.locate(output)}/a", None)
        (store.fetch(output, ["a"]) / "b").write_bytes(b"rotten")
        assert (store.fetch(output, ["a", "b"]) / "b").read_bytes() == b"2"

    def test_a_writer_that_loses_leaves_no_files(self, store):
        winner = put(store, "key", {"a": b"1"})
        put(store, "key", {"a": b"2"})
        assert S3Folder.at(f"{store.uri}/step/key").etags().keys() == {"manifest.json", f"{winner.prefix}/a"}


def test_a_listing_goes_past_one_page(prefix, tmp_path):
    (tmp_path / "x").write_bytes(b"x")
    S3Folder.at(prefix).upload({f"audio/{number}.wav": tmp_path / "x" for number in range(1100)})
    assert len(S3Folder.at(prefix).etags("audio/")) == 1100


def test_a_study_with_store_data_and_study_on_s3_equals_the_local_one(prefix, corpus, tmp_path):
    (corpus / "tiny.yaml").write_text(TINY_STUDY)
    upload(corpus, f"{prefix}/sounds")
    sedlab("run", corpus / "tiny.yaml", "--data", corpus, "--out", "local", cwd=tmp_path)
    remote = (
        "run",
        f"{prefix}/sounds/tiny.yaml",
        "--data",
        f"{prefix}/sounds/",
        "--store",
        f"{prefix}/store",
        "--out",
        "s3",
    )
    assert len(trained_in(sedlab(*remote, cwd=tmp_path))) == 2
    assert records(tmp_path / "s3/results.csv") == records(tmp_path / "local/results.csv")
    assert "model.safetensors" in S3Folder.at(records(tmp_path / "s3/runs.csv")[0]["model"]).etags()
    assert "done in" not in sedlab(*remote, cwd=tmp_path, env={"SEDLAB_CACHE": str(tmp_path / "new machine")}).stderr

    changed = corpus / "audio/train/weak/weak_00001.wav"
    changed.write_bytes(changed.read_bytes()[:-2] + b"ab")
    upload(corpus, f"{prefix}/sounds")
    result = sedlab(*remote, "--only", "crnn", cwd=tmp_path)
    assert (len(trained_in(result)), result.stderr.count("extract ")) == (1, 1)

    changed.write_bytes(b"no audio")
    upload(corpus, f"{prefix}/sounds")
    assert (
        f"{prefix}/sounds/audio/train/weak/weak_00001.wav cannot be decoded"
        in sedlab(*remote, cwd=tmp_path, code=2).stderr
    )


@pytest.mark.parametrize("wrong", ["AWS_SECRET_ACCESS_KEY", "AWS_ACCESS_KEY_ID", "AWS_ENDPOINT_URL"])
def test_an_s3_that_cannot_be_used_ends_the_run_before_any_work(prefix, tmp_path, wrong):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        value = f"http://me:hunter2@127.0.0.1:{deaf.getsockname()[1]}" if "URL" in wrong else "hunter2"
        result = sedlab("run", "demo", "--store", prefix, cwd=tmp_path, code=2, env={wrong: value})
    assert result.stderr.startswith(f"Error: {prefix}: ")
    assert len(result.stderr.splitlines()) == 1
    assert not any(secret in result.stderr for secret in ("hunter2", ACCESS_KEY, SECRET_KEY))
