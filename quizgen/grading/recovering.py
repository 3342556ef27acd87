"""Find the answers behind a grades.csv that has no graded.json beside it."""

from collections.abc import Iterator, Set
from contextlib import suppress
from pathlib import Path

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.notices import counted, some
from quizgen.grading.gradebooks import GRADES
from quizgen.grading.ledger import Entry
from quizgen.grading.marking import Marker
from quizgen.grading.responses import Row, read_responses
from quizgen.model.results import Result, spelt


def recover_entries(folder: Path, marker: Marker, regraded: Set[str]) -> list[Entry]:
    """The folder's rows that earn just what grades.csv says. Only the `regraded` students may be without one."""
    register = marker.register
    or_drop = phrased("or give --replace to drop them", studio="or use “Grade afresh” to drop them")
    try:
        grades = read_responses(folder / GRADES, marker.columns)
    except QuizgenError as error:
        raise QuizgenError(
            f"Nothing was graded. {folder / GRADES} cannot be read, so its results could not be kept. "
            f"Move it elsewhere, {or_drop}."
        ) from error
    earlier = {register.key(row.cells["student"]): row for row in grades.rows if row.cells["student"]}
    found = {}
    for entry, result in _candidates(folder, marker):
        key = register.key(entry.student)
        if key in earlier and _agrees(result, earlier[key]):
            found[key] = entry
    if lost := [row.cells["student"] for key, row in earlier.items() if key not in found and key not in regraded]:
        raise QuizgenError(
            f"Nothing was graded. {folder / GRADES} holds {counted(len(lost), 'result')} whose answers cannot be found "
            f"in the folder: {some(lost)}. First grade the file that they came from, {or_drop}."
        )
    return [found[key] for key in earlier if key in found]


def _candidates(folder: Path, marker: Marker) -> Iterator[tuple[Entry, Result]]:
    for path in sorted(folder.glob("responses*")):
        with suppress(QuizgenError):
            yield from marker.mark_readable(read_responses(path, marker.columns), path.name)


def _agrees(result: Result, grades: Row) -> bool:
    """A spreadsheet may have saved the file again, with decimal commas."""
    same_points = (grades.cells[name].replace(",", ".") == spelt(mark.points) for name, mark in result.parts.items())
    return grades.cells["version"] == result.code and all(same_points)
