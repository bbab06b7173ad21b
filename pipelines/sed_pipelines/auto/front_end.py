"""The rules for the band, the sample rate, the frames and the window."""

import math

import numpy as np

from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.mel_scale import band_edges
from sed_pipelines.auto.derivation import Derivation, duration

_USUAL_RATES = (1000, 2000, 4000, 8000, 12_000, 16_000, 24_000, 32_000, 48_000, 96_000, 192_000, 384_000, 768_000)
# Other recordings of a class may lie this factor beyond the sampled ones' band.
_BAND_MARGIN = math.sqrt(2)
# The resampler's filter falls off above this share of the Nyquist frequency.
_PASSBAND = 0.9

_FRAMES_IN_COLLAR, _FRAMES_IN_CROWDED_COLLAR = 3, 5
_FEWEST_FRAMES_IN_EVENT, _MOST_FRAMES_IN_EVENT, _COLLARS_IN_FRAME = 2, 128, 1.5
# Without any times, the frames are those that suit everyday sounds.
_FRAME_WITHOUT_EVENTS = 0.064
_SHORTEST_HOP, _FFT_SIZES = 4, sorted(2**power * factor for power in range(4, 15) for factor in (1, 3))
_HOPS_IN_FFT, _BINS_BETWEEN_MELS, _MELS = 2.2, 0.65, (8, 16, 32, 64)

# In output frames.
_SHORT_WINDOW, _AMPLE_WINDOW, _LONGEST_WINDOW = 128, 320, 640


def choose_band(arm: Derivation) -> None:
    sound = arm.corpus.sound
    recorded = min(max(sound.usual_rate, _USUAL_RATES[0]), _USUAL_RATES[-1])
    low, high = sound.band_hz or (0, recorded / 2)
    reason = f"no band sets every class's events apart, so it hears all that a rate of {recorded:,} Hz holds"
    if sound.band_hz:
        reason = (
            f"events rise above the rest from {low:,.0f} to {high:,.0f} Hz, and half an octave is added at each end"
        )
    high = high if arm.unless_kept("features.min_hz", 0) < high else recorded / 2
    high = arm.unless_kept("features.max_hz", math.ceil(high * _BAND_MARGIN)) or math.inf
    enough = [rate for rate in _USUAL_RATES if high <= _PASSBAND * rate / 2]
    rate = arm.unless_kept("features.sample_rate", min([recorded, *enough]))
    high, low = min(high, rate / 2, sound.usual_rate / 2), math.floor(low / _BAND_MARGIN)
    settings = {"features.sample_rate": rate, "features.min_hz": low if low < high else 0, "features.max_hz": high}
    arm.choose("Band", reason, settings)


def _frame_seconds(arm: Derivation) -> tuple[float, str]:
    if not (lengths := arm.corpus.of_classes("typical_event")):
        clip = arm.corpus.long_clip
        return min(_FRAME_WITHOUT_EVENTS, clip / _SHORT_WINDOW), f"no label has times, and clips last {duration(clip)}"
    shortest = f"the shortest class's events, of {duration(event := min(lengths))}"
    wanted, reason = arm.collar / _FRAMES_IN_COLLAR, f"the collar of {duration(arm.collar)} needs three frames"
    if (gap := min(arm.corpus.of_classes("short_gap"), default=math.inf)) < arm.collar:
        wanted = arm.collar / _FRAMES_IN_CROWDED_COLLAR
        reason = f"events follow each other within {duration(gap)}, so the collar needs five frames"
    # A median filter that stays as it is removes whatever is shorter than half of it.
    filters = arm.given.postprocess
    stays = arm.is_kept("postprocess.median") or (arm.config.derive == "front-end" and not filters.boxes)
    fewest = _FEWEST_FRAMES_IN_EVENT + (filters.median - 1 if stays and filters.median != "search" else 0)
    if (frame := event / fewest) < wanted:
        return frame, f"{shortest}, need {fewest} frames"
    # Rounding to longer frames than this would put onsets outside the collar.
    if (frame := min(event / _MOST_FRAMES_IN_EVENT, _COLLARS_IN_FRAME * arm.collar or math.inf)) > wanted:
        return frame, f"{shortest}, need no shorter frames"
    return wanted, reason


def _is_resolved(arm: Derivation, mels: int, n_fft: int) -> bool:
    """A mel band between two bins is always silent, and shifting the pitch moves that hole through the spectrum."""
    band = {name: arm[f"features.{name}"] for name in ("sample_rate", "min_hz", "max_hz", "mel_scale")}
    narrowest = np.diff(band_edges(FeatureConfig(mels=mels, **band))).min()
    return bool(narrowest >= _BINS_BETWEEN_MELS * band["sample_rate"] / n_fft)


def choose_frames(arm: Derivation, time_pool: int, chooses_mels: bool) -> None:
    """`time_pool` is the network's. The mel bands stay as they are for a network whose pooling was made for them."""
    (frame, reason), rate = _frame_seconds(arm), arm["features.sample_rate"]
    longest = arm.unless_kept("features.n_fft", _FFT_SIZES[-1])
    hop = arm.unless_kept("features.hop", min(longest, max(_SHORTEST_HOP, round(frame * rate / time_pool))))
    wanted = max(_HOPS_IN_FFT * hop, 0 if chooses_mels else hop * time_pool)
    n_fft = arm.unless_kept("features.n_fft", min(_FFT_SIZES, key=lambda size: abs(math.log(size / wanted))))
    settings = {"features.hop": hop, "features.n_fft": n_fft}
    if chooses_mels:
        settings["features.mels"] = max((mels for mels in _MELS if _is_resolved(arm, mels, n_fft)), default=_MELS[0])
    mels = arm.unless_kept("features.mels", settings.get("features.mels", arm["features.mels"]))
    resolving = (size for size in _FFT_SIZES if size >= max(n_fft, hop) and _is_resolved(arm, mels, size))
    settings["features.n_fft"] = min(resolving, default=_FFT_SIZES[-1])
    arm.choose(f"Frames of {duration(hop * time_pool / rate)}", reason, settings)


def choose_window(arm: Derivation, time_pool: int, pooled_frames: int) -> None:
    corpus, frame = arm.corpus, arm["features.hop"] * time_pool / arm["features.sample_rate"]
    seconds, reason = _AMPLE_WINDOW * frame, f"there are events enough to learn from {_AMPLE_WINDOW} frames of context"
    if arm.is_scarce:
        seconds, reason = (
            _SHORT_WINDOW * frame,
            f"with few events, more than {_SHORT_WINDOW} frames are learnt by heart",
        )
    if (event := max(corpus.of_classes("long_event"), default=0)) > seconds:
        holds = "holds" if event <= _LONGEST_WINDOW * frame else f"has at most {_LONGEST_WINDOW} frames, which cuts"
        seconds, reason = event, f"it {holds} a long event, of {duration(event)}"
    if (seconds := min(seconds, _LONGEST_WINDOW * frame)) >= corpus.long_clip:
        seconds, reason = corpus.long_clip, "the clips are short, and are taken whole"
    elif arm.leans_on_tags and corpus.long_clip <= _LONGEST_WINDOW * frame:
        seconds, reason = corpus.long_clip, "a tag is of a whole clip, so the clips are taken whole"
    # The network's pooling must leave a few frames.
    seconds = min(600, max(seconds, 4 * pooled_frames * frame / time_pool))
    arm.choose("Window", reason, {"features.clip_seconds": math.ceil(seconds * 1e4) / 1e4, "features.pad": "window"})
