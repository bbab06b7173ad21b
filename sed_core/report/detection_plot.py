"""A recording's spectrogram above its detections."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from sed_core.audio.reading import audio_duration, stream_audio
from sed_core.base.timegrid import SECOND
from sed_core.frontends.config import SILENCE_DB, FeatureConfig
from sed_core.frontends.mel_scale import band_edges
from sed_core.frontends.windows import windows_of
from sed_core.labels.detections import Detection

_MOST_COLUMNS, _MOST_CLASSES = 1500, 40


def _overview(audio: Path, features: FeatureConfig, seconds: float) -> np.ndarray:
    """(mel, column): the loudest of each column's frames, so that an hour takes no more memory than a minute."""
    features = features if features.is_log_mel else FeatureConfig(**features.shared_settings)
    frames, stride = int(seconds / features.grid.frame_seconds) + 1, features.samples // features.hop
    picture = np.full((min(frames, _MOST_COLUMNS), features.mels), SILENCE_DB)
    blocks = stream_audio(audio, features.sample_rate, audio, features.channel)
    for number, window in enumerate(windows_of(blocks, features, stride)):
        places = number * stride + np.arange(len(window))
        np.maximum.at(picture, places[places < frames] * len(picture) // frames, window[places < frames])
    return picture.T


def save_detection_plot(audio: Path, features: FeatureConfig, found: Sequence[Detection], path: Path) -> None:
    seconds = audio_duration(audio, audio) / SECOND
    labels, decibels = sorted({each.label for each in found})[:_MOST_CLASSES], _overview(audio, features, seconds)
    lower = 0.25 * max(1, len(labels))
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((14, 3 + lower), layout="constrained")
        picture, axes = figure.subplots(2, sharex=True, height_ratios=[2.2, lower])
        style = {"aspect": "auto", "origin": "lower", "cmap": "magma", "vmin": decibels.max() - 70}
        picture.imshow(decibels, extent=(0, seconds, 0, 1), **style)
        centres, bands = band_edges(features)[1:-1], np.linspace(0, features.mels - 1, 5, dtype=int)
        picture.set_yticks((bands + 0.5) / features.mels, [f"{centres[band] / 1000:.3g}" for band in bands])
        picture.set(ylabel="kHz", title=audio.name)
        for row, label in enumerate(labels):
            own = [each for each in found if each.label == label]
            colours = [(f"C{row}", max(0.2, each.confidence)) for each in own]
            spans = [(each.onset, each.offset - each.onset) for each in own]
            axes.broken_barh(spans, (row - 0.4, 0.8), color=colours, linewidth=0.4)
        axes.set_yticks(range(len(labels)), labels)
        axes.set(ylim=(max(1, len(labels)) - 0.5, -0.5), xlim=(0, seconds), xlabel="seconds; paler is less confident")
        figure.savefig(path, format="png", dpi=110)
