"""What a student answered and earned."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

import attrs

from quizgen.model.answers import Closed, Criterion, Open, Table
from quizgen.model.exam import Paper, Seat
from quizgen.model.question import Part, Question

NO_ANSWER = "-"
BY_THE_RULES = "printed rules: "  # starts the basis of a mark in which no ruling had a hand


@attrs.frozen
class Column:
    """A part as `paper` prints it (`name`), and as the exam's plan orders it (`item`), such as "2b".

    Each cell of a table has a column of its own, such as "2b.1", and a `part` that is just that number.
    `address` is what a follow-through formula calls it.
    """

    name: str
    item: str
    question: int
    part: Part
    stem: str = ""
    address: str = ""

    @property
    def answer(self) -> Closed | Open:
        assert not isinstance(self.part.answer, Table)
        return self.part.answer


def columns(paper: Paper) -> list[Column]:
    found = []
    for number, (question, slot) in enumerate(zip(paper.questions, paper.slots, strict=True), start=1):
        for label, part in by_cell(question):
            address = label.replace(".", "") or "a"
            found.append(Column(f"{number}{label}", f"{slot + 1}{label}", number, part, question.stem, address))
    return found


def by_cell(question: Question) -> Iterator[tuple[str, Part]]:
    """Its parts with their letters, and in place of a table its cells. A spreadsheet would take "2.1" for a number."""
    for index, (letter, part) in enumerate(question.lettered_parts()):
        table = part.answer
        if not isinstance(table, Table):
            yield letter, part
            continue
        for place, cell in enumerate(table.cells):
            headings = ", ".join(table.headings_of(place))
            prompt = f"{part.prompt}\n\n{headings}".strip()
            share = part.points / len(table.cells)
            yield f"{ascii_lowercase[index]}.{place + 1}", attrs.evolve(part, prompt=prompt, answer=cell, points=share)


def question_in(name: str) -> str:
    """The "2" of "2b.1"."""
    return re.split(r"\D", name)[0]


def part_in(name: str) -> str:
    """The "2b" of "2b.1"."""
    return name.partition(".")[0]


def closed_parts(parts: list[Column]) -> list[str]:
    """The names of those that are not marked by hand."""
    return [column.name for column in parts if not isinstance(column.answer, Open)]


@attrs.frozen
class Marked:
    """One part's result. `most` is zero for a part that no longer counts.

    The student is told of a ruling by the label that `ruling` names, and by its `comment` in Markdown.
    `basis` tells the instructor of it; where that has codes or names, `basis_in_words` says what they stand for.
    `feedback` is the marker's own comment, in plain text.
    """

    response: str
    points: float
    most: float
    ruling: str = ""
    basis: str = ""
    criteria: tuple[Criterion, ...] = ()
    comment: str = ""
    feedback: str = ""
    basis_in_words: str = ""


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
    top_grade: str = ""

    @property
    def percent(self) -> float:
        return round(100 * self.points / self.most, 6)


def spelt(points: float) -> str:
    return f"{round(points, 4) + 0.0:.10g}"
