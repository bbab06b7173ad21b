"""`sedlab check`"""

import tempfile
from pathlib import Path

from sed_components.steps.download import facts_of
from sed_core.data.assembly import CorpusError
from sed_core.data.config import DataConfig
from sed_core.data.corpus import Corpus
from sed_core.data.own_folder import load_corpus
from sed_core.errors import Problems
from sed_core.report.census import census
from sed_core.report.markup import as_text
from sed_pipelines.fitting import arm_notes, fit_arm
from sed_pipelines.planner import Request, plan_study
from sed_pipelines.study import Arm

_MOST_READINGS = 20


def _review(corpus: Corpus, arms: dict[str, Arm], problems: Problems) -> None:
    """Arms are held against the corpus only as far as it could be read."""
    fitted, unfit = {}, Problems()
    for name, arm in arms.items() if corpus.clips else ():
        with unfit.caught():
            fitted[name] = fit_arm(arm, facts_of(corpus), f"the arm {name}")
    print(*map(as_text, census(corpus)), sep="\n")
    for reading in corpus.readings[:_MOST_READINGS]:
        print(f"Read: {reading}")
    for note in (*corpus.notes, *arm_notes(fitted, corpus)):
        print(f"Note: {note}")
    (problems or unfit).refuse()
    print("The corpus can be trained on.")


def check(request: Request) -> None:
    study = plan_study(request)
    name, config = list(study.datasets.items())[-1]
    with tempfile.TemporaryDirectory() as scratch:
        source = config.source(Path(scratch))
        assert source is not None
        with source.files() as files:
            try:
                corpus, problems = load_corpus(files, config.data or DataConfig()), Problems()
            except CorpusError as error:
                corpus, problems = error.corpus, Problems(error.problems)
            _review(corpus, study.grid[name], problems)
