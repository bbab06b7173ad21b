"""Figures of single clips: examples, case studies and activations."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import soundfile
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sed_core.audio.reading import stream_audio
from sed_core.base.timegrid import SECOND
from sed_core.corpus.events import Events
from sed_core.frontends.config import FeatureConfig
from sed_core.frontends.front_end import frames_of
from sed_core.frontends.logmel import log_mel
from sed_core.metrics.errors import overlapping
from sed_core.report.findings import Findings

_PICTURE = FeatureConfig(n_fft=512, hop=160, mels=64, mel_scale="slaney", pad="features")
_LONGEST_SHOWN_SECONDS = 30


class ShownClip(NamedTuple):
    findings: Findings
    dataset: str
    position: int

    @property
    def split(self) -> str:
        return self.findings.final_split(self.dataset)

    @property
    def name(self) -> str:
        return str(self.findings.reference(self.dataset, self.split).clips[self.position])

    @property
    def span(self) -> tuple[float, float]:
        """In seconds. Of a long recording, a part that starts just before its first event."""
        reference = self.findings.reference(self.dataset, self.split)
        duration, onsets = (
            reference.durations[self.position] / SECOND,
            reference.events.onset[reference.events.clip == self.position],
        )
        start = max(0, min(int(min(onsets, default=0) / SECOND) - 1, int(duration - _LONGEST_SHOWN_SECONDS)))
        return float(start), float(min(duration, start + _LONGEST_SHOWN_SECONDS + 1))

    def waveform(self, rate: int = _PICTURE.sample_rate) -> np.ndarray:
        (start, stop), passed, parts = (round(time * rate) for time in self.span), 0, []
        for block in stream_audio(io.BytesIO(self.findings.read_audio(self.dataset, self.name)), rate, self.name):
            parts.append(block[max(0, start - passed) : stop + 1 - passed].copy())
            if (passed := passed + len(block)) > stop:
                break
        return np.concatenate(parts)

    def as_mp3(self) -> bytes:
        waveform = self.waveform()
        soundfile.write(
            file := io.BytesIO(), 0.9 * waveform / (abs(waveform).max() + 1e-9), _PICTURE.sample_rate, format="MP3"
        )
        return file.getvalue()

    def draw_spectrogram(self, axes: Axes) -> None:
        decibels = log_mel(self.waveform(), replace(_PICTURE, clip_seconds=_LONGEST_SHOWN_SECONDS + 1)).T
        style = {"aspect": "auto", "origin": "lower", "cmap": "magma", "vmin": decibels.max() - 70}
        axes.imshow(decibels, extent=(*self.span, 0, 1), **style)
        axes.set(yticks=[], ylabel="mel", xlim=self.span)

    def spans(self, events: Events, label: int) -> list[tuple[float, float]]:
        """(start, length) in seconds."""
        rows = events.rows[(events.clip == self.position) & (events.label == label)]
        return [(onset / SECOND, (offset - onset) / SECOND) for *_, onset, offset in rows]


def example_clips(findings: Findings, dataset: str, arms: Sequence[str], count: int) -> list[ShownClip]:
    """Evenly spaced from the clip with events on which the arms do best to that on which they do worst."""
    split = findings.final_split(dataset)
    counts = [findings.evaluation(findings.shown(dataset, arm)[1], split).segment for arm in arms]
    f1 = sum(each.hits.sum(1) / np.maximum(1, (each.hits + each.false + each.references).sum(1)) for each in counts)
    ranked = [clip for clip in np.argsort(-np.asarray(f1), kind="stable") if counts[0].references[clip].any()]
    places = dict.fromkeys(np.linspace(0, len(ranked) - 1, count).round().astype(int))
    return [ShownClip(findings, dataset, int(ranked[place])) for place in places]


def example_figure(clip: ShownClip, arms: Sequence[str]) -> Figure:
    findings, reference = clip.findings, clip.findings.reference(clip.dataset, clip.split)
    tracks = {"truth": reference.events}
    for arm in arms:
        seed, cell = findings.shown(clip.dataset, arm)
        detections = findings.evaluation(cell, clip.split).detections
        assert detections is not None
        tracks[f"{arm}, seed {seed}"] = detections
    lines = [
        (number, name, label, spans)
        for number, (name, events) in enumerate(tracks.items())
        for label in np.flatnonzero(events.counts[clip.position]).tolist() or [None]
        for spans in [[] if label is None else clip.spans(events, label)]
    ][:40]
    figure = Figure((10, 1.9 + 0.22 * len(lines)), layout="constrained")
    picture, axes = figure.subplots(2, sharex=True, height_ratios=[1.3, 0.22 * len(lines)])
    clip.draw_spectrogram(picture)
    for row, (number, _, label, spans) in enumerate(lines):
        axes.axhspan(row - 0.5, row + 0.5, color="0.92" if number % 2 == 0 else "white", zorder=0)
        axes.broken_barh(spans, (row - 0.35, 0.7), color=f"C{label or 0}")
    names = [f"{name}: {'nothing' if label is None else reference.classes[label]}" for _, name, label, _ in lines]
    axes.set_yticks(range(len(lines)), names, fontsize=8)
    axes.set(ylim=(len(lines) - 0.5, -0.5), xlabel="seconds")
    return figure


def _labels(findings: Findings, dataset: str, wanted: Sequence[str]) -> list[int]:
    """The wanted classes that have events here; or else those with the shortest and the longest."""
    reference = findings.reference(dataset, findings.final_split(dataset))
    truth = reference.events
    lengths = {
        int(label): np.median((truth.offset - truth.onset)[truth.label == label]) for label in np.unique(truth.label)
    }
    named = [reference.classes.index(name) for name in wanted if name in reference.classes]
    if named and len(named) == len(wanted) and set(named) <= lengths.keys():
        return named
    return list(dict.fromkeys([min(lengths, key=lengths.__getitem__), max(lengths, key=lengths.__getitem__)]))


def _draw_scores(axes: Axes, clip: ShownClip, arm: str, label: int) -> None:
    evaluation = clip.findings.evaluation(clip.findings.shown(clip.dataset, arm)[1], clip.split)
    scores, position = evaluation.scores, clip.position
    assert scores is not None
    assert evaluation.detections is not None
    start, stop = scores.starts[position : position + 2]
    axes.broken_barh(clip.spans(evaluation.reference.events, label), (0, 1), color="0.85", label="truth")
    axes.stairs(
        scores.values[label, start:stop], scores.edges[start + position : stop + position + 1] / SECOND, label="score"
    )
    axes.broken_barh(clip.spans(evaluation.detections, label), (1.04, 0.1), color="C1", label="detected")
    axes.set(ylim=(0, 1.18), yticks=[0, 1], xlim=clip.span)
    axes.set_title(f"{arm}: {scores.classes[label]}", fontsize=9, loc="left")


def case_figure(findings: Findings, dataset: str, arms: Sequence[str], classes: Sequence[str]) -> Figure:
    """For each class, the clip with its median labelled time. The choice does not look at any system."""
    labels, truth = (
        _labels(findings, dataset, classes),
        findings.reference(dataset, findings.final_split(dataset)).events,
    )
    figure = Figure((5 * len(labels), 1.8 + 1.2 * len(arms)), layout="constrained")
    for (picture, *panels), label in zip(
        figure.subplots(1 + len(arms), len(labels), squeeze=False).T, labels, strict=True
    ):
        time = np.bincount(truth.clip, (truth.offset - truth.onset) * (truth.label == label))
        ranked = [position for position in np.argsort(time, kind="stable") if time[position]]
        clip = ShownClip(findings, dataset, int(ranked[len(ranked) // 2]))
        clip.draw_spectrogram(picture)
        picture.set_title(clip.name.rpartition("/")[2], fontsize=9)
        for axes, arm in zip(panels, arms, strict=True):
            _draw_scores(axes, clip, arm, label)
        axes.set_xlabel("seconds")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def activation_figure(findings: Findings, dataset: str, arms: Sequence[str], classes: Sequence[str]) -> Figure:
    """What each arm's classifier reads for two classes, on the first clip in which they overlap."""
    from sed_core.inference.trained_model import TrainedModel

    labels, truth = (
        _labels(findings, dataset, classes),
        findings.reference(dataset, findings.final_split(dataset)).events,
    )
    overlaps = np.zeros(truth.counts.shape, bool)
    overlaps[truth.clip[overlapping(truth)], truth.label[overlapping(truth)]] = True
    fit = 4 * overlaps[:, labels].sum(axis=1) + (truth.counts[:, labels] > 0).sum(axis=1)
    clip = ShownClip(findings, dataset, int(fit.argmax()))
    figure = Figure((5 * len(arms), 2.6 * len(labels)), layout="constrained")
    figure.suptitle(clip.name.rpartition("/")[2], fontsize=9)
    for column, arm in zip(figure.subplots(2 * len(labels), len(arms), squeeze=False).T, arms, strict=True):
        folder = findings.shown(dataset, arm)[1].model
        assert folder is not None
        model = TrainedModel.load(folder, findings.trust_code)
        features = model.recipe.features
        read = model.activations(frames_of(clip.waveform(features.sample_rate), features))
        end = clip.span[0] + read.shape[1] * model.recipe.output_grid.frame_seconds
        for picture, axes, label in zip(column[: len(labels)], column[len(labels) :], labels, strict=True):
            # Each unit about its own mean, which shows when it changes.
            units = read[label % len(read)]
            picture.imshow(
                (units - units.mean(axis=0)).T, aspect="auto", cmap="RdBu_r", extent=(clip.span[0], end, 0, 1)
            )
            picture.set(yticks=[], ylabel="unit", xlim=clip.span)
            kind = f"branch of {model.classes[label]}" if len(read) > 1 else "shared by all classes"
            picture.set_title(f"{arm}: {kind}", fontsize=9, loc="left")
            _draw_scores(axes, clip, arm, label)
        axes.set_xlabel("seconds")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
