"""Mixing a corpus from isolated sounds."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sed_components.sources import open_source
from sed_core.base.errors import InputError
from sed_core.base.parsing import parse
from sed_core.corpus.config import DataConfig
from sed_core.layouts.own_folder import load_corpus
from sed_core.synthesis.config import MixConfig
from sed_core.synthesis.mixer import mix_corpus
from sed_core.synthesis.sound_bank import banks_of
from sed_pipelines.api.options import Names, Overrides, Place, listed, overrides_of
from sed_pipelines.study.overrides import settings_of

# DESED's length and levels. The demo's generated sounds have MixConfig's own.
_FOR_RECORDINGS = {"seconds": 10, "events": [1, 4], "snr_db": [6, 30]}


@dataclass(frozen=True)
class Mixed:
    out: Path
    clips: int
    seconds: float
    classes: list[str]
    notes: list[str]


def mix(bank: Place, out: Place, *, classes: Names = (), background: Names = (), overrides: Overrides = ()) -> Mixed:
    """Mix strongly labelled soundscapes from isolated sounds.

    Args:
        bank: A folder for each class, or recordings with a table. It may be s3://….
        out: A new folder for the corpus.
        classes: Only these classes.
        background: Classes to use as backgrounds.
        overrides: Settings such as `strong` and `seed`, and under `data` how the bank is read.

    Returns:
        The corpus's folder `out`, its number of `clips`, their `seconds`, its `classes`, and `notes` on the bank.

    Raises:
        InputError: The bank cannot be read or has too few sounds, or `out` is not empty.

    Example:
        >>> mixed = sedlab.mix("sounds", "soundscapes", background="rain", overrides={"strong": 1000})
        >>> sedlab.run("quick", data=mixed.out)
    """
    bank, out, settings = os.fspath(bank), Path(out).expanduser(), settings_of(overrides_of(overrides))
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
        banks, notes = banks_of(
            corpus, lambda path: source.read(path) or b"", config.sample_rate, listed(classes), listed(background)
        )
    if lacking := [split for split in ("validation", "test") if getattr(config, split) and split not in banks]:
        raise InputError(f"{bank} has no sounds for the {lacking[0]} split. Add some, or give --set {lacking[0]}=0.")
    notes = [*(note for note in corpus.notes if not note.startswith("no scored label")), *notes]
    # The corpus appears only once it is whole.
    draft = out.resolve().with_name(f".{out.resolve().name}.{os.getpid()}")
    try:
        draft.mkdir(parents=True)
        mix_corpus(banks, config, draft)
        draft.rename(out.resolve())
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Mixed(out, config.clips, config.seconds, list(banks["train"].events), notes)
