"""Reading a corpus as a study would, without training."""

import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sed_components.sources import AudioPlace
from sed_core.audio.survey import take_fingerprint
from sed_core.base.errors import InputError, Problems
from sed_core.base.plugins import imports_undone
from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import Corpus, CorpusError
from sed_core.corpus.config import DataConfig
from sed_core.corpus.facts import CorpusFacts
from sed_core.corpus.fingerprint import CorpusFingerprint
from sed_core.frontends.config import Channel
from sed_core.layouts.own_folder import load_corpus
from sed_pipelines.api.options import Names, Overrides, Place, StudyOption, request_of
from sed_pipelines.auto.explanation import by_arms, explained, scarcity_notes
from sed_pipelines.auto.rules import derive
from sed_pipelines.study.fitting import arm_notes, fit_arm
from sed_pipelines.study.planner import plan_study

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Checked:
    """`readings` say how each group of files was read, and `notes` what a reader of the results must know."""

    corpus: Corpus = field(repr=False)
    readings: list[str]
    notes: list[str]
    # By heading, what `auto` would choose and why, with guesses in place of its trials.
    derived: dict[str, list[str]]

    @property
    def clips(self) -> "DataFrame":
        """The columns filename, subset, duration and tags."""
        from pandas import DataFrame

        rows = [(clip.path, clip.subset, clip.duration / SECOND, sorted(clip.tags)) for clip in self.corpus.clips]
        return DataFrame(rows, columns=["filename", "subset", "duration", "tags"])

    @property
    def events(self) -> "DataFrame":
        """The columns filename, subset, onset, offset and event_label."""
        from pandas import DataFrame

        rows = [
            (clip.path, clip.subset, onset / SECOND, offset / SECOND, label)
            for clip in self.corpus.clips
            for label, onset, offset in clip.events
        ]
        return DataFrame(rows, columns=["filename", "subset", "onset", "offset", "event_label"])


class FailedCheckError(InputError):
    """`found` has the corpus as far as it could be read."""

    found: Checked


@imports_undone()
def check(data: Place, *, study: StudyOption = "quick", only: Names = (), overrides: Overrides = ()) -> Checked:
    """Read a corpus, and hold a study's arms against it.

    Args:
        data: A folder of audio with labels, or s3://….
        study, only, overrides: As for `run`. The settings under `data` say how the files are read.

    Returns:
        `clips` and `events` as DataFrames; `readings`, which say how the files were read; and `notes`.

    Raises:
        InputError: With all that is wrong in its `problems`.

    Example:
        >>> sedlab.check("kitchen").events.groupby(["subset", "event_label"]).size()
    """
    planned = plan_study(request_of(study, data, None, only, overrides))
    name, config = list(planned.datasets.items())[-1]
    with tempfile.TemporaryDirectory() as scratch:
        source = config.source(Path(scratch))
        assert source is not None
        with source.files() as files:
            try:
                corpus, problems = load_corpus(files, config.data or DataConfig()), []
            except CorpusError as error:
                corpus, problems = error.corpus, error.problems
        place = AudioPlace(str(config.path), str(config.path))

        @cache
        def fingerprint_of(channel: Channel) -> CorpusFingerprint:
            return take_fingerprint(corpus, lambda clip: place.read(clip.path, clip.sha256, Path(scratch)), channel)

        fitted, derived, unfit = {}, {}, Problems()
        for arm, settings in planned.grid[name].items() if corpus.clips else ():
            with unfit.caught():
                if settings.auto and not problems:
                    measured = fingerprint_of(settings.features.channel)
                    settings, decisions = derive(settings, measured, planned.metrics.event.collar, f"the arm {arm}")
                    derived[arm] = explained(measured, decisions)
                fitted[arm] = fit_arm(settings, CorpusFacts.of(corpus), f"the arm {arm}")
    notes = [*corpus.notes, *(scarcity_notes(corpus) if derived else ()), *arm_notes(fitted, corpus)]
    found = Checked(corpus, list(corpus.readings), notes, by_arms(derived, name))
    if problems or unfit:
        (failure := FailedCheckError(*(problems or unfit))).found = found
        raise failure
    return found
