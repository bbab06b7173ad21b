import os
import shutil

import pytest
import torch

# Tests talk only to servers that they started, whatever the caller's environment says.
for name in [name for name in os.environ if name.startswith(("MLFLOW_", "AWS_", "SEDLAB_"))]:
    del os.environ[name]
os.environ |= {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true", "AWS_EC2_METADATA_DISABLED": "true"}
torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def pristine_corpus(tmp_path_factory):
    from support.studies import write_corpus  # a bare GPU host has no audio library

    return write_corpus(tmp_path_factory.mktemp("pristine"))


@pytest.fixture
def corpus(pristine_corpus, tmp_path):
    """A copy that the test may change."""
    return shutil.copytree(pristine_corpus, tmp_path / "sounds")


@pytest.fixture
def folder(tmp_path):
    """Adds files to a data folder, and returns it."""
    from support.folders import write_files

    return lambda files: write_files(tmp_path / "data", files)


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=2, help="moments at which a study is killed, on each kind of store")
