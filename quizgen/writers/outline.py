"""A paper's questions in their sections, for the writers that lay out a whole paper."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from quizgen.errors import QuizgenError
from quizgen.model.exam import Exam, Paper, Section
from quizgen.model.question import Question


def by_section(exam: Exam, paper: Paper) -> list[tuple[Section, dict[int, Question]]]:
    """Each section with its questions, by their printed numbers."""
    outline = []
    for index, places in groupby(range(len(paper.slots)), key=lambda place: exam.slots[paper.slots[place]].section):
        questions = {place + 1: paper.questions[place] for place in places}
        outline.append((exam.sections[index], questions))
    return outline


@contextmanager
def named_in_errors(number: int, question: Question) -> Iterator[None]:
    try:
        yield
    except QuizgenError as error:
        raise QuizgenError(f"Question {number} ({question.type}): {error}") from error
