import os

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
