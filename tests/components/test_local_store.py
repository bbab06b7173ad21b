from pathlib import Path

import pytest

from sed_components.stores import open_store
from support.store_contract import StoreContract


class TestLocalStore(StoreContract):
    @pytest.fixture
    def open_again(self, tmp_path):
        return lambda: open_store(str(tmp_path / "store"))

    @pytest.fixture
    def overwrite(self):
        return lambda path, content: Path(path).unlink() if content is None else Path(path).write_bytes(content)
