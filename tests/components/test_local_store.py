from pathlib import Path

import pytest
from support.store_contract import StoreContract

from sed_components.stores import open_store


class TestLocalStore(StoreContract):
    @pytest.fixture
    def open_again(self, tmp_path):
        return lambda: open_store(str(tmp_path / "store"))

    @pytest.fixture
    def overwrite(self):
        return lambda path, content: Path(path).unlink() if content is None else Path(path).write_bytes(content)
