"""Strongly labelled soundscapes from isolated sounds, written in DESED's layout."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from sed_core.base.noise import Sound, shaped_noise
from sed_core.base.text import guarded
from sed_core.synthesis.config import MixConfig

Placed = tuple[float, float, str]

# Subset: (audio folder, label table, the part of the bank that it draws on).
_PARTS = {
    "strong": ("train/synthetic", "train/synthetic.tsv", "train"),
    "weak": ("train/weak", "train/weak.tsv", "train"),
    "unlabelled": ("train/unlabel_in_domain", "train/unlabel_in_domain.tsv", "train"),
    "validation": ("validation", "validation/validation.tsv", "validation"),
    "test": ("eval/public", "eval/public.tsv", "test"),
}
_FADE_SECONDS, _GAP_SECONDS = 0.005, 0.5


@dataclass(frozen=True)
class Bank:
    """Isolated sounds by class, each trimmed to its event, and backgrounds."""

    events: Mapping[str, Sequence[Sound]]
    backgrounds: Sequence[Sound]


def _unit_power(sound: Sound) -> Sound:
    """Digital silence, as in a gap of a background, stays silent."""
    return sound / (float(np.sqrt(np.mean(sound**2))) or 1)


def coloured_noise(samples: int, rate: int, rng: np.random.Generator) -> Sound:
    slope = rng.uniform(0.2, 0.8)
    return shaped_noise(samples, rate, lambda hertz: (hertz + 100) ** -slope, rng)


def soundscape(bank: Bank, config: MixConfig, rng: np.random.Generator) -> tuple[Sound, list[Placed]]:
    """A background with events at random times and levels. Events of one class keep apart."""
    rate, samples = config.sample_rate, round(config.seconds * config.sample_rate)
    background = bank.backgrounds[int(rng.integers(len(bank.backgrounds)))]
    audio = _unit_power(np.resize(np.roll(background, rng.integers(len(background))), samples))
    placed: list[Placed] = []
    classes = sorted(bank.events)
    for _ in range(rng.integers(config.events[0], config.events[1] + 1)):
        label = classes[rng.integers(len(classes))]
        sound = bank.events[label][int(rng.integers(len(bank.events[label])))][:samples]
        start = int(rng.integers(samples - len(sound) + 1))
        onset, offset = start / rate, (start + len(sound)) / rate
        if any(name == label and onset < off + _GAP_SECONDS and on < offset + _GAP_SECONDS for on, off, name in placed):
            continue
        from_edge = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
        fade = np.minimum(1, from_edge / (_FADE_SECONDS * rate))
        audio[start : start + len(sound)] += _unit_power(sound) * fade * 10 ** (rng.uniform(*config.snr_db) / 20)
        placed.append((onset, offset, label))
    return 0.9 * audio / (np.abs(audio).max() or 1), sorted(placed)


def _rows(subset: str, name: str, placed: list[Placed]) -> list[dict[str, str]]:
    if subset == "unlabelled":
        return [{"filename": name}]
    if subset == "weak":
        tags = sorted({label for *_, label in placed})
        quoted = ('"' + tag.replace('"', '""') + '"' if "," in tag else tag for tag in tags)
        return [{"filename": name, "event_labels": guarded(",".join(quoted))}]
    events = [(f"{onset:.3f}", f"{offset:.3f}", label) for onset, offset, label in placed] or [("", "", "")]
    return [{"filename": name, "onset": on, "offset": off, "event_label": guarded(label)} for on, off, label in events]


def mix_corpus(banks: Mapping[str, Bank], config: MixConfig, root: Path) -> None:
    """`banks` has one bank each for train, validation and test, so that no sound is in two splits."""
    for number, (subset, (folder, table, part)) in enumerate(_PARTS.items()):
        rows = []
        for index in range(getattr(config, subset)):
            audio, placed = soundscape(banks[part], config, np.random.default_rng([config.seed, number, index]))
            path = root / "audio" / folder / f"{subset}_{index:05d}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            # Written by Python, since libsndfile would not say that the disk is full.
            soundfile.write(encoded := io.BytesIO(), audio, config.sample_rate, "PCM_16", format="WAV")
            path.write_bytes(encoded.getbuffer())
            rows += _rows(subset, path.name, placed)
        if rows:
            path = root / "metadata" / table
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", lineterminator="\n")
                writer.writeheader()
                writer.writerows(rows)
