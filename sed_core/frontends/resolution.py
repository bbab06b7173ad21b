"""Whether a frame length and a median filter can tell a corpus's events apart, and a band can hold them."""

from collections.abc import Iterator

import numpy as np

from sed_core.base.timegrid import SECOND, TimeGrid
from sed_core.corpus.clips import Corpus
from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.mel_scale import empty_bands

# A class is named if this share of its events would be lost.
_NOTABLE = 0.1


def resolution_notes(
    corpus: Corpus, grid: TimeGrid, time_pool: int, median: int, keeps_apart: bool = False
) -> Iterator[str]:
    """`grid` is the features'. With `keeps_apart` the targets have gaps. The held-out labels are not looked at."""
    events = corpus.events(corpus.subset("strong", "validation"))
    gaps = np.where(events.follows & (not keeps_apart), events.onset - np.roll(events.offset, 1), np.inf)
    frame = grid.pooled(time_pool).frame_seconds
    least = frame * (median // 2 + 1)
    kinds = {
        "last under {}, too short": (events.offset - events.onset) / SECOND,
        "follow the one before within {}, too close": gaps / SECOND,
    }
    for problem, seconds in kinds.items():
        by_class = {name: seconds[events.label == label] for label, name in enumerate(corpus.classes)}
        lost = {name: own for name, own in by_class.items() if len(own) and np.mean(own < least) >= _NOTABLE}
        if not lost:
            continue
        shares = ", ".join(f"{np.mean(own < least):.0%} of {name!r}" for name, own in lost.items())
        setup = f"frames of {frame * 1000:.3g} ms" + (f" and a median of {median}" if median > 1 else "")
        yield f"events {problem.format(f'{least * 1000:.3g} ms')} for {setup}: {shares}"


def band_notes(corpus: Corpus, features: FeatureConfig) -> Iterator[str]:
    if features.is_log_mel and (empty := empty_bands(features)):
        yield f"{empty} of its {features.mels} mel bands lie between the FFT's bins; raise features.n_fft"
    if not corpus.rates:
        return
    lowest, highest, hears = corpus.rates[0] / 2, corpus.rates[-1] / 2, f"hears up to {features.top_hz / 1000:g} kHz"
    if features.max_hz is None and highest > features.top_hz:
        yield f"it {hears}, and recordings go up to {highest / 1000:g} kHz; to hear more, raise features.sample_rate"
    if lowest < min(highest, features.top_hz):
        yield f"it {hears}, and can learn that some recordings end at {lowest / 1000:g} kHz; see features.max_hz"
