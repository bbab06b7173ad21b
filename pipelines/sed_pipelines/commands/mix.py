"""`sedlab mix`"""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sed_components.sources import open_source
from sed_core.data.config import DataConfig, MixConfig
from sed_core.data.mixer import mix_corpus
from sed_core.data.own_folder import load_corpus
from sed_core.data.sound_bank import banks_of
from sed_core.errors import InputError
from sed_core.parsing import parse
from sed_pipelines.overrides import settings_of

# DESED's length and levels. The demo's generated sounds have MixConfig's own.
_FOR_RECORDINGS = {"seconds": 10, "events": [1, 4], "snr_db": [6, 30]}


def mix(bank: str, out: Path, classes: Sequence[str], backgrounds: Sequence[str], overrides: Sequence[str]) -> None:
    settings = settings_of(overrides)
    data, config = (
        parse(DataConfig, settings.pop("data", {}), "--set, data"),
        parse(MixConfig, _FOR_RECORDINGS | settings, "--set"),
    )
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder. Give a new one.")
    if out.resolve().is_relative_to(Path(bank).resolve()):
        raise InputError(f"{out} is inside {bank}, whose labels it would become. Give a folder outside it.")
    with (
        tempfile.TemporaryDirectory() as scratch,
        (source := open_source(bank, Path(scratch))).files() as files,
    ):
        corpus = load_corpus(files, data)
        banks, notes = banks_of(corpus, lambda path: source.read(path) or b"", config.sample_rate, classes, backgrounds)
    if lacking := [split for split in ("validation", "test") if getattr(config, split) and split not in banks]:
        raise InputError(f"{bank} has no sounds for the {lacking[0]} split. Add some, or give --set {lacking[0]}=0.")
    for note in (*(note for note in corpus.notes if not note.startswith("no scored label")), *notes):
        print(f"Note: {note}", file=sys.stderr)
    # The corpus appears only once it is whole.
    draft = out.resolve().with_name(f".{out.resolve().name}.{os.getpid()}")
    try:
        draft.mkdir(parents=True)
        mix_corpus(banks, config, draft)
        draft.rename(out.resolve())
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    print(f"{config.clips} clips of {config.seconds:g} s with {len(banks['train'].events)} classes are in {out}")
