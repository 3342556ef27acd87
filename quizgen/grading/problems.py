"""Problems with cells. They are gathered and reported together, so that one edit can mend them all."""

from collections.abc import Iterable, Iterator, Sequence

from quizgen.errors import QuizgenError
from quizgen.grading.responses import Row
from quizgen.model.answers import Numeric
from quizgen.model.results import Column

_MOST_LISTED = 25

# A column, and what is wrong with its cell.
Problem = tuple[str, str]


def placed(place: str, problems: Iterable[Problem]) -> list[str]:
    """A complaint for each. `place` names the file and the row."""
    return [f"{place}, column {name}: {what}." for name, what in problems]


def refuse(refusal: str, complaints: Sequence[str]) -> None:
    """Raise an error that lists the complaints, if there are any."""
    if not complaints:
        return
    lines = [refusal, *complaints[:_MOST_LISTED]]
    if len(complaints) > _MOST_LISTED:
        lines.append(f"There are {len(complaints) - _MOST_LISTED} more.")
    raise QuizgenError("\n".join(lines))


def maybe_thousands(columns: Sequence[Column], row: Row) -> Iterator[Problem]:
    """Among decimal commas, 1.625 may be 1625. It is read as a decimal, unless that would cost the student points."""
    for column in columns:
        answer = column.answer
        cell = row.cells[column.name]
        if isinstance(answer, Numeric) and column.name in row.maybe_thousands:
            whole = cell.replace(".", "")
            if answer.credit(whole) > answer.credit(cell):
                decimal = cell.replace(".", ",")
                yield column.name, f"{cell!r} could have a thousands separator. Write {whole} or {decimal}"
