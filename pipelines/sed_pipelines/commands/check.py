"""`sedlab check`"""

from collections.abc import Callable

from sed_core.report.census import census
from sed_core.report.markup import as_text
from sed_pipelines.api.check import Checked, FailedCheckError

_MOST_READINGS = 20


def check_and_show(check: Callable[[], Checked]) -> None:
    try:
        _show(check())
    except FailedCheckError as error:
        _show(error.found)
        raise
    print("The corpus can be trained on. `sedlab run auto --data FOLDER` derives the settings that suit it.")


def _show(found: Checked) -> None:
    print(*map(as_text, census(found.corpus)), sep="\n")
    for reading in found.readings[:_MOST_READINGS]:
        print(f"Read: {reading}")
    for heading, lines in found.derived.items():
        print(heading, *(f"- {line}" for line in lines), sep="\n")
    for note in found.notes:
        print(f"Note: {note}")
