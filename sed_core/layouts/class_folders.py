"""Tags from a folder for each class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from sed_core.base.errors import InputError
from sed_core.corpus.config import DataConfig, option
from sed_core.labels.tag_lists import split_tags
from sed_core.layouts.recordings import folders_of, shared_depth


def folder_tags(
    root: Path, splits: Mapping[str, set[str]], split_of: Mapping[str, str], config: DataConfig
) -> dict[str, set[str]]:
    """By the first folder in which the recordings differ, below their split's. `splits` has every recording's.

    As in BirdNET, `owl,frog/` holds both classes, and `-owl/` holds sounds that are no owl.
    """
    folders, beside_splits = {}, set()
    for clip, own_splits in splits.items():
        own = folders_of(clip)
        split_at = next((i for i, name in enumerate(own) if split_of.get(name.casefold()) in own_splits), -1)
        folders[clip] = [name for i, name in enumerate(own) if i != split_at]
        if split_at >= 0:
            beside_splits.add(tuple(own[:split_at]))
    names, depth = {}, shared_depth(folders.values())
    for clip, own in folders.items():
        # dev/owl/a.wav, beside train/ and test/, is no sound of the class dev.
        if not splits[clip] and tuple(own[:-2]) in beside_splits and len(own) > 1:
            remedy = f"Say which, as with {option(splits={own[-2]: 'validation'})}"
            raise InputError(f"{root / '/'.join(own[:-1])} is none of train, validation and test. {remedy}.")
        # Scaper's banks are foreground/<class>/ and background/<scene>/.
        own = own[1:] if own[depth : depth + 1] == ["foreground"] else own
        name = unicodedata.normalize("NFC", own[depth]).strip() if len(own) > depth else ""
        if name and not name.casefold().startswith("unlabel"):
            names[clip] = "" if re.fullmatch(r"no[ _-]?events?", name, re.IGNORECASE) else name
    # BirdNET puts no space after its comma. `Air horn, truck horn/` is one class, unless other folders share a part.
    uses = Counter(part for name in set(names.values()) for part in re.split(r",\s*", name))
    whole = {name for name in names.values() if all(uses[part] == 1 for part in name.split(", "))}
    known = {*config.classes, *(whole if config.whole_names is None else ())}
    tags_in = split_tags(list(names.values()), known, config.whole_names, root, is_singular=True)
    negated = {f"-{tag}" for tags in tags_in.values() for tag in tags} - set(config.whole_names or ())
    return {clip: set(filter(None, map(config.class_of, tags_in[name] - negated))) for clip, name in names.items()}
