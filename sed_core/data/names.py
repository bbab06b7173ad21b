"""How a clip is named in tables."""

import unicodedata

AUDIO_SUFFIXES = (".wav", ".wavex", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff", ".au", ".caf", ".w64", ".rf64")


def is_audio(name: str) -> bool:
    return name.lower().endswith(AUDIO_SUFFIXES)


def clip_id(name: str) -> str:
    """The name without folder and audio suffix. Other dots stay, since DESED's names hold them."""
    base = name.replace("\\", "/").rpartition("/")[2]
    return unicodedata.normalize("NFC", base.rpartition(".")[0] if is_audio(base) else base)
