"""What a student answered and earned."""

import attrs

from quizgen.model.answers import Open
from quizgen.model.exam import Paper, Seat
from quizgen.model.question import Part

NO_ANSWER = "-"


@attrs.frozen
class Column:
    """A part as `paper` prints it (`name`), and as the exam's plan orders it (`item`), such as "2b"."""

    name: str
    item: str
    question: int
    part: Part
    stem: str = ""


def columns(paper: Paper) -> list[Column]:
    return [
        Column(f"{number}{letter}", f"{slot + 1}{letter}", number, part, question.stem)
        for number, (question, slot) in enumerate(zip(paper.questions, paper.slots, strict=True), start=1)
        for letter, part in question.lettered_parts()
    ]


def closed_parts(parts: list[Column]) -> list[str]:
    """The names of those that are not marked by hand."""
    return [column.name for column in parts if not isinstance(column.part.answer, Open)]


@attrs.frozen
class Criterion:
    """An item of a rubric. `comment` is Markdown."""

    code: str
    points: float
    comment: str


@attrs.frozen
class Marked:
    """One part's result. `most` is zero for a part that no longer counts.

    The student is told of a ruling by the label that `ruling` names, and by its `comment` in Markdown.
    `basis` tells the instructor of it. `feedback` is the marker's own comment, in plain text.
    """

    response: str
    points: float
    most: float
    ruling: str = ""
    basis: str = ""
    criteria: tuple[Criterion, ...] = ()
    comment: str = ""
    feedback: str = ""


@attrs.frozen
class Result:
    """`parts` is keyed by printed name. `student` need not be the person whom the paper was printed for."""

    student: Seat
    code: str
    parts: dict[str, Marked]
    points: float
    most: float
    grade: str = ""
    feedback: str = ""

    @property
    def percent(self) -> float:
        return round(100 * self.points / self.most, 6)


def spelt(points: float) -> str:
    return f"{round(points, 4) + 0.0:.10g}"
