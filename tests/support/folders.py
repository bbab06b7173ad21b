"""Small folders of noise with labels, and the corpora that they become."""

import re
import shlex
import zlib

import numpy as np
import pytest
import soundfile

from sed_components.sources import open_source
from sed_core.base.errors import InputError
from sed_core.base.parsing import parse
from sed_core.corpus.config import DataConfig
from sed_core.layouts.own_folder import load_corpus
from sed_pipelines.study.overrides import settings_of

NAMES = [f"r{number}" for number in range(12)]
STRONG = "filename\tonset\toffset\tevent_label\n"


def write_files(root, files):
    """None stands for two seconds of noise, which follow from the file's name."""
    for name, content in files.items():
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            soundfile.write(path, np.random.default_rng(zlib.crc32(name.encode())).uniform(-1, 1, 2000), 1000)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def load(root, **config):
    with open_source(str(root), root.parent / "scratch").files() as files:
        return load_corpus(files, parse(DataConfig, config, "data"))


def audio(pattern, names=NAMES):
    return {pattern.format(name): None for name in names}


def table(rows="{}\t0.5\t1\tDog\n", names=NAMES, header=STRONG):
    return header + "".join(map(rows.format, names))


def noted(corpus, text):
    return any(text in note for note in corpus.notes)


def remedies(root, cause, **config):
    """The settings of each `--set` that the refusal prints, as a shell and the command would take them."""
    with pytest.raises(InputError, match=cause) as refusal:
        load(root, **config)
    assert len(str(refusal.value).splitlines()) <= 6
    options = re.findall(r"--set ('(?:[^']|'\"'\"')*'|[\w.=-]*\w)", refusal.value.problems[0])
    return [config | settings_of(shlex.split(option))["data"] for option in options]
