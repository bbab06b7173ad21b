"""A hash beside each download. Without it, later damage would be hashed into the next corpus as if it were right."""

from pathlib import Path

from sed_core.base.formats import sha256_of
from sed_core.base.settings import fingerprint
from sed_core.corpus.names import files_under


def _digest(path: Path) -> bytes:
    files = {name: sha256_of(path / name) for name in files_under(path)} if path.is_dir() else sha256_of(path)
    return fingerprint(files).encode()


def _seal_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.seal")


def publish(draft: Path, path: Path) -> None:
    """Give a finished file or folder its name."""
    _seal_of(path).write_bytes(_digest(draft))
    draft.rename(path)


def is_intact(path: Path) -> bool:
    """What has no seal yet is sealed as it is."""
    if not path.exists():
        return False
    seal, digest = _seal_of(path), _digest(path)
    if not seal.exists():
        seal.write_bytes(digest)
    return seal.read_bytes() == digest
