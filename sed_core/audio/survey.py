"""Listening to a sample of a corpus: its rates, its levels, and the band in which its events differ from the rest."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from sed_core.audio.reading import Samples, audio_rate, stream_audio
from sed_core.base.errors import InputError
from sed_core.base.timegrid import SECOND, Ints, TimeGrid
from sed_core.corpus.clips import Clip, Corpus
from sed_core.corpus.fingerprint import (
    ClassFingerprint,
    CorpusFingerprint,
    SoundFingerprint,
    measure_classes,
    measure_corpus,
    well_known,
)
from sed_core.frontends.config import Channel

Levels = NDArray[np.floating]

# Beyond one recording of each class, the sample ends at either of these.
_MOST_CLIPS, _MOST_SECONDS = 100, 1200
_BANDS_IN_OCTAVE = 3
_WINDOW_SAMPLES = (32, 4096)
# A sweep is in each band for only a moment, so events and the rest are compared by their louder frames.
_LOUD_FRAMES = 90
# A class's band rises by at least this share of its best band's rise, and by at least this much.
_SHARE_OF_BEST, _LEAST_RISE_DB = 0.3, 2.0
_FEWEST_OTHER_FRAMES = 8


def _sample(corpus: Corpus) -> list[Clip]:
    """The classes take turns. The order follows the audio's hashes, and so no file's name."""
    labelled = sorted(corpus.subset("strong", "weak", "validation"), key=lambda clip: (not clip.events, clip.sha256))
    by_class = [[clip for clip in labelled if name in clip.tags] for name in corpus.classes]
    chosen = dict.fromkeys(clips[0] for clips in by_class if clips)
    seconds = sum(clip.duration for clip in chosen) / SECOND
    for clip in filter(None, chain.from_iterable(zip_longest(*by_class))):
        if clip not in chosen and len(chosen) < _MOST_CLIPS and seconds < _MOST_SECONDS:
            chosen[clip], seconds = None, seconds + clip.duration / SECOND
    return list(chosen)


def _band_powers(blocks: Iterable[Samples], window: int, first_bins: Ints) -> Levels:
    """(frame, band), of frames that lie end to end."""
    taper, rest, powers = np.hanning(window).astype(np.float32), np.zeros(0, np.float32), []
    for block in blocks:
        samples = np.concatenate([rest, block])
        whole, rest = np.split(samples, [len(samples) // window * window])
        frames = whole.reshape(-1, window)
        spectra = np.abs(scipy.fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * taper)) ** 2
        powers.append(np.add.reduceat(spectra, first_bins, axis=1) * (2 / window / np.square(taper).sum()))
    return np.concatenate(powers)


def _rises(clip: Clip, levels: Levels, grid: TimeGrid) -> dict[str, Levels]:
    """For each class of the clip, how many dB its events lie above the frames without any, in each band."""
    active = defaultdict[str, NDArray[np.bool_]](lambda: np.zeros(len(levels), bool))
    for name, onset, offset in clip.events:
        first, last = grid.floor(np.array([onset, offset - 1]))
        active[name][first : last + 1] = True
    if not active or (others := ~np.any(list(active.values()), axis=0)).sum() < _FEWEST_OTHER_FRAMES:
        return {}
    rest = np.percentile(levels[others], _LOUD_FRAMES, axis=0)
    return {name: np.percentile(levels[own], _LOUD_FRAMES, axis=0) - rest for name, own in active.items() if own.any()}


def _band(rises: Sequence[Levels], edges_hz: NDArray[np.float64]) -> tuple[float, float] | None:
    """The span of all classes' bands. A class that rises nowhere could be anywhere."""
    if not rises or min(rise.max() for rise in rises) < _LEAST_RISE_DB:
        return None
    rising = np.any([rise >= max(_LEAST_RISE_DB, _SHARE_OF_BEST * rise.max()) for rise in rises], axis=0)
    first, last = np.flatnonzero(rising)[[0, -1]]
    return float(edges_hz[first]) if first else 0.0, float(edges_hz[last + 1])


def _measure_sound(
    corpus: Corpus, classes: Sequence[ClassFingerprint], read: Callable[[Clip], bytes], channel: Channel
) -> SoundFingerprint:
    clips = _sample(corpus)
    rates = [audio_rate(io.BytesIO(read(clip))) for clip in clips]
    of_classes = ([own for own, clip in zip(rates, clips, strict=True) if each.name in clip.tags] for each in classes)
    rate = max(int(np.percentile(own, 10, method="lower")) for own in of_classes)
    shortest = min((each.typical_event for each in well_known(classes) if each.typical_event), default=1.0)
    window = int(np.clip(2 ** int(np.log2(max(1, shortest * rate / 2))), *_WINDOW_SAMPLES))
    octaves = np.arange(0, np.log2(window / 2), 1 / _BANDS_IN_OCTAVE)
    first_bins = np.unique(np.rint(2**octaves).astype(np.int64))
    by_class, loudness = defaultdict[str, list[Levels]](list), []
    for clip in clips:
        blocks = stream_audio(io.BytesIO(read(clip)), rate, clip.path, channel)
        if len(powers := _band_powers(blocks, window, first_bins)):
            loudness.append(10 * np.log10(powers.sum(axis=1).mean() + 1e-20))
            # Far below the recording's level lies only the codec's or the resampler's noise.
            levels = 10 * np.log10(powers + 1e-8 * powers.sum(axis=1).mean() + 1e-20)
            for name, rise in _rises(clip, levels, TimeGrid(rate, window)).items():
                by_class[name].append(rise)
    rises = [np.mean(own, axis=0) for own in by_class.values()]
    edges_hz = np.r_[(first_bins - 0.5) * rate / window, rate / 2]
    quiet, loud = np.percentile(loudness or [-200.0], [10, 90]).round(1).tolist()
    return SoundFingerprint(
        rates=tuple(sorted(set(rates))),
        usual_rate=rate,
        band_hz=_band(rises, edges_hz) if len(rises) == len(classes) else None,
        contrast_db=round(float(np.median([rise.max() for rise in rises])), 1) if rises else None,
        level_dbfs=(quiet, loud),
    )


def take_fingerprint(corpus: Corpus, read: Callable[[Clip], bytes], channel: Channel) -> CorpusFingerprint:
    """`read` gives a clip's file. The held-out clips, and classes that only they have, are not looked at."""
    if not (classes := corpus.trained_classes):
        raise InputError("no training clip has a label, so auto has nothing to derive a recipe from. Label some.")
    seen = (clip.with_classes(classes) for clip in corpus.clips if clip.split != "test")
    corpus = Corpus(classes, tuple(seen))
    by_class = measure_classes(corpus)
    return measure_corpus(corpus, by_class, _measure_sound(corpus, by_class, read, channel))
