import os
import uuid

import pytest

from support.servers import mlflow_server, s3_server


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    """A client of a real S3 server, which this process and its children also reach through AWS_*."""
    import boto3

    with s3_server(tmp_path_factory.mktemp("s3")) as variables, pytest.MonkeyPatch.context() as patch:
        for name, value in (variables | {"AWS_CONFIG_FILE": os.devnull}).items():
            patch.setenv(name, value)
        client = boto3.session.Session().client("s3")
        client.create_bucket(Bucket="tests")
        yield client


@pytest.fixture
def prefix(s3, tmp_path, monkeypatch):
    """An empty place on the server, and an empty cache."""
    monkeypatch.setenv("SEDLAB_CACHE", str(tmp_path / "cache"))
    return f"s3://tests/{uuid.uuid4().hex}"


@pytest.fixture(scope="session")
def mlflow_uri(tmp_path_factory):
    with mlflow_server(tmp_path_factory.mktemp("mlflow")) as uri:
        yield uri
