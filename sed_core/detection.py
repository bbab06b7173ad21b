"""A trained model with its post-processing, on recordings of any length. docs/detect.md is its manual."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np
import soundfile
import torch
from numpy.typing import ArrayLike, NDArray

from sed_core.accelerated.swap import accelerated
from sed_core.audio.reading import LOWEST_RATE, Source, audio_duration, stream_audio
from sed_core.base.errors import InputError
from sed_core.base.timegrid import SECOND
from sed_core.corpus.scores import Scores
from sed_core.frontends.config import Channel
from sed_core.frontends.shards import as_stored
from sed_core.frontends.windows import windows_of
from sed_core.inference.device import choose_device, prediction_batch
from sed_core.inference.frames import to_device
from sed_core.inference.model_folder import read_postprocessor
from sed_core.inference.predict import Probabilities, predict
from sed_core.inference.trained_model import TrainedModel
from sed_core.labels.detections import Detection
from sed_core.postprocessing.postprocessor import Postprocessor

__all__ = ["Detection", "Detector", "InputError"]

Audio = str | PathLike[str] | ArrayLike
# A class's scores go to a temporary file beyond this, so that memory does not grow with the recording.
_BYTES_IN_MEMORY = 2**16


@dataclass(frozen=True)
class Detector:
    model: TrainedModel
    postprocessor: Postprocessor
    device: torch.device
    # Quicker where the device has it natively, but no longer equal to the evaluation.
    bfloat16: bool = False

    @classmethod
    def load(
        cls, folder: str | PathLike[str], device: str | torch.device | None = None, *, trust_code: bool = False
    ) -> "Detector":
        """On a GPU if there is one, unless `device` says otherwise. A model with a user's code needs `trust_code`."""
        postprocessor, model = read_postprocessor(Path(folder)), TrainedModel.load(Path(folder), trust_code)
        device = choose_device() if device is None else torch.device(device)
        model.network.to(device)
        model.normaliser.to(device)
        return cls(model, postprocessor, device)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes

    @property
    def network(self) -> torch.nn.Module:
        """Plain torch, from normalised features (clip, frame, feature) to the probabilities of frames and clips."""
        return self.model.network

    def with_threshold(self, threshold: float) -> "Detector":
        """One threshold for all classes, in place of the model's own."""
        return replace(self, postprocessor=replace(self.postprocessor, thresholds=(threshold,) * len(self.classes)))

    def with_channel(self, channel: Channel) -> "Detector":
        """Listen to this channel, counted from 1, or to the plain "mean", whatever the model's `features.channel`."""
        recipe = replace(self.model.recipe, features=replace(self.model.recipe.features, channel=channel))
        return replace(self, model=replace(self.model, recipe=recipe))

    def detect(self, audio: Audio, sample_rate: int | None = None) -> list[Detection]:
        """The events by onset. `audio` is a path, or samples as (sample,) or (sample, channel) with their rate."""
        found = []
        for label, raw in enumerate(self._by_class(audio, sample_rate)):
            filtered, events = self.postprocessor.of_class(label).apply(raw)
            firsts, stops = (np.searchsorted(filtered.edges, times) for times in (events.onset, events.offset))
            for onset, offset, first, stop in zip(
                events.onset.tolist(), events.offset.tolist(), firsts, stops, strict=True
            ):
                confidence = float(filtered.values[0, first:stop].mean())
                found.append(Detection(onset / SECOND, offset / SECOND, self.classes[label], confidence))
        return sorted(found)

    def scores(self, audio: Audio, sample_rate: int | None = None) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """The raw probabilities (frame, class), and the frames' boundaries in seconds."""
        by_class = list(self._by_class(audio, sample_rate))
        return np.concatenate([each.values for each in by_class]).T, by_class[0].edges / SECOND

    def _by_class(self, audio: Audio, sample_rate: int | None) -> Iterator[Scores]:
        source, origin = _source(audio, sample_rate)
        duration, frames = audio_duration(source, origin), 0
        with ExitStack() as stack:
            spools = [stack.enter_context(tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)) for _ in self.classes]
            for part in self.model.track(self._windows(source, origin)):
                frames += len(part)
                for spool, own in zip(spools, part.transpose(2, 0, 1), strict=True):
                    spool.write(own.tobytes())
            edges = self.model.edges(frames, duration)
            for name, spool in zip(self.classes, spools, strict=True):
                spool.seek(0)
                own = np.frombuffer(spool.read(), np.float32).reshape(-1, 2)
                yield Scores.from_clips([origin], [name], [own[:, :1]], [edges], ceilings=[own[:, 1:]])

    def _windows(self, source: Source, origin: str) -> Iterator[Probabilities]:
        model, recipe = self.model, self.model.recipe
        blocks = stream_audio(source, recipe.features.sample_rate, origin, recipe.features.channel)
        windows = windows_of(blocks, recipe.features, recipe.output_stride * recipe.model.time_pool)
        while batch := list(islice(windows, prediction_batch(self.device))):
            decibels, lengths = as_stored(batch, recipe.features)
            given = to_device(decibels, self.device), to_device(lengths, self.device)
            with accelerated(model.network):
                probabilities = predict(model.network, model.normaliser, [given], recipe, self.bfloat16)
            yield from zip(*probabilities, strict=True)


def _source(audio: Audio, sample_rate: int | None) -> tuple[Source, str]:
    if isinstance(audio, str | PathLike):
        if not Path(audio).is_file():
            raise InputError(f"there is no file {audio}.")
        return Path(audio), str(audio)
    samples = np.asarray(audio)
    if (sample_rate or 0) < LOWEST_RATE or samples.ndim not in (1, 2) or samples.dtype.kind not in "fi":
        raise InputError("give a path; or samples as (sample,) or (sample, channel), and their sample_rate.")
    if samples.ndim == 2 and not 0 < samples.shape[1] <= min(len(samples), 64):
        raise InputError(f"the samples have the shape {samples.shape}. The channels come last.")
    soundfile.write(file := io.BytesIO(), samples.astype(np.float32), round(sample_rate or 0), "FLOAT", format="W64")
    return file, "the array"
