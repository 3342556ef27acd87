"""The results by the exam's entries, whatever place a paper printed them in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from quizgen.model.exam import Seat
from quizgen.model.results import Column, Marked, Result, question_in
from quizgen.numerics.arrays import Floats


@attrs.frozen
class Attempt:
    """One student's go at one part, on the paper with this `code`."""

    code: str
    column: Column
    mark: Marked
    student: Seat = attrs.field(factory=Seat)


@attrs.frozen
class Attempts:
    """Everyone's, for the part with this `name`. `rest` holds each student's points on the other questions."""

    name: str
    all: Sequence[Attempt]
    rest: Floats

    @property
    def most(self) -> float:
        return self.all[0].mark.most

    @property
    def points(self) -> Floats:
        return np.array([attempt.mark.points for attempt in self.all])


@attrs.frozen
class Sitting:
    """`table` has a row for each student, and a column for each question of `parts`. Void parts are left out."""

    parts: Mapping[int, Sequence[Attempts]]
    table: Floats


def by_entry(results: Sequence[Result], parts: Mapping[str, list[Column]], floor_questions: bool) -> Sitting:
    found: dict[int, dict[str, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for column in parts[result.code]:
            if (mark := result.parts[column.name]).most:
                number = int(question_in(column.item))
                found[number][column.item].append(Attempt(result.code, column, mark, result.student))
    numbers = sorted(found)
    table = np.zeros((len(results), len(numbers)))
    for place, number in enumerate(numbers):
        for attempts in found[number].values():
            table[:, place] += [attempt.mark.points for attempt in attempts]
    if floor_questions:
        table = np.maximum(table, 0)
    questions = {}
    for place, number in enumerate(numbers):
        rest = table.sum(axis=1) - table[:, place]
        questions[number] = [Attempts(name, attempts, rest) for name, attempts in found[number].items()]
    return Sitting(questions, table)
