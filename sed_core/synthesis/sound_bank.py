"""A folder of isolated sounds as the mixer's banks: one for each split, so that no recording is in two."""

from collections.abc import Callable, Sequence

import numpy as np

from sed_core.audio.reading import decode_audio
from sed_core.base.errors import InputError, some_of, unknown_name
from sed_core.base.noise import Sound
from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import Clip, Corpus
from sed_core.synthesis.mixer import Bank, coloured_noise

# An event is what lies within 25 dB of its recording's loudest 10 ms. Shorter pauses than 0.2 s belong to it.
_STEP_SECONDS, _RANGE_DB, _PAUSE_STEPS, _SHORTEST_STEPS = 0.01, 25, 20, 5
_BACKGROUND_NAMES = ("background", "backgrounds")


def events_in(sound: Sound, rate: int) -> list[Sound]:
    """The audible parts. Clicks under 50 ms count only if there is nothing longer."""
    step = round(_STEP_SECONDS * rate)
    power = np.square(np.pad(sound, (0, -len(sound) % step))).reshape(-1, step).mean(axis=1)
    if not len(loud := np.flatnonzero(power > power.max() * 10 ** (-_RANGE_DB / 10))):
        return []
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > _PAUSE_STEPS) + 1)
    lasting = [run for run in runs if run[-1] - run[0] + 1 >= _SHORTEST_STEPS] or runs
    return [sound[run[0] * step : (run[-1] + 1) * step] for run in lasting]


def _sounds(clip: Clip, label: str, waveform: Sound, rate: int) -> list[Sound]:
    """By the labels' times where there are some, and else by loudness."""
    if clip.supervision != "strong":
        return events_in(waveform, rate)
    parts = (waveform[on * rate // SECOND : off * rate // SECOND] for name, on, off in clip.events if name == label)
    return [part for part in parts if part.any()]


def banks_of(
    corpus: Corpus, read: Callable[[str], bytes], rate: int, classes: Sequence[str], backgrounds: Sequence[str]
) -> tuple[dict[str, Bank], list[str]]:
    """The banks by split, and notes. `classes` and `backgrounds` are the corpus's; by default all are events."""
    for name in (name for name in (*classes, *backgrounds) if name not in corpus.classes):
        raise unknown_name("class", name, corpus.classes)
    behind = set(backgrounds or (name for name in corpus.classes if name.casefold() in _BACKGROUND_NAMES))
    if not (wanted := set(classes or corpus.classes) - behind):
        raise InputError("the bank has only backgrounds. It needs a folder of sounds for each class.")
    banks, notes, unusable = dict[str, Bank](), [], []
    for split in ("train", *corpus.scored_splits):
        events, ground = dict[str, list[Sound]](), []
        for clip in (clip for clip in corpus.clips if clip.split == split and (wanted | behind) & set(clip.tags)):
            waveform = decode_audio(read(clip.path), rate, clip.path)
            # A second sound in a recording would go unlabelled.
            if len(clip.tags) > 1 or not waveform.any():
                unusable.append(clip.path)
            elif (label := clip.tags[0]) in behind:
                ground.append(waveform)
            elif sounds := _sounds(clip, label, waveform, rate):
                events.setdefault(label, []).extend(sounds)
        if not events:
            raise InputError(f"the bank leaves no sounds for the {split} split. It needs three or more of a class.")
        if lacking := sorted(wanted - events.keys()):
            notes.append(f"the {split} split has no sounds of {some_of(lacking, 10)}")
        if not ground:
            notes.append(f"the {split} split has no backgrounds, so it gets generated noise")
            rng = np.random.default_rng(len(banks))
            ground = [coloured_noise(10 * rate, rate, rng) for _ in range(10)]
        banks[split] = Bank(events, ground)
    left_out = f"left out {len(unusable)} recordings that are silent or hold several classes: {some_of(unusable)}"
    return banks, [*notes, *([left_out] if unusable else [])]
