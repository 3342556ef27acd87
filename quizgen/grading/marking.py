"""Mark a response file. Whatever cannot be read is reported, and then nothing is marked."""

import re
from collections import defaultdict
from collections.abc import Mapping

import attrs

from quizgen.errors import QuizgenError
from quizgen.grading.identify import Register, comparable
from quizgen.grading.responses import Responses, Row
from quizgen.grading.rulings import NAME, Rulings
from quizgen.model.answers import Closed, Matching, Numeric, Open, Ordering, Unreadable
from quizgen.model.exam import Seat
from quizgen.model.record import Listed
from quizgen.model.results import NO_ANSWER, Column, Marked, Result, closed_parts
from quizgen.model.scoring import Scoring

_MOST_LISTED = 25
_DASHES = {NO_ANSWER, "–", "—", "−"}
_POINTS = Numeric(0, 0, 2)


@attrs.frozen
class Marker:
    register: Register
    parts: Mapping[str, list[Column]]
    scoring: Scoring
    rulings: Rulings
    _problems: list[tuple[int, str, str]] = attrs.field(factory=list, init=False)

    def mark(self, responses: Responses) -> list[Result]:
        """A row without any answer is an absent student."""
        names = [column.name for column in next(iter(self.parts.values()))]
        results, first_rows = [], dict[str, int]()
        for row in responses.rows:
            if any(map(row.cells.get, names)) and (result := self._row(row)):
                who = result.student.student_id
                if (first := first_rows.setdefault(comparable(who), row.number)) != row.number:
                    self._problems.append((row.number, "student", f"{who!r} is also in row {first}. Keep one row"))
                results.append(result)
        if self._problems:
            lines = [f"{responses.path}, row {row}, column {name}: {what}." for row, name, what in self._problems]
            more = [f"There are {len(lines) - _MOST_LISTED} more."] * (len(lines) > _MOST_LISTED)
            raise QuizgenError("\n".join(["Nothing was graded.", *lines[:_MOST_LISTED], *more]))
        if not results:
            raise QuizgenError(f"{responses.path} holds no answers. Fill it in, or name the file that has them.")
        return results

    def _row(self, row: Row) -> Result | None:
        try:
            listed = self.register.paper(row.cells["version"])
        except Unreadable as error:
            self._problems.append((row.number, "version", str(error)))
            return None
        try:
            student = self._student(row.cells["student"], listed)
        except Unreadable as error:
            self._problems.append((row.number, "student", str(error)))
            student = None
        closed = closed_parts(self.parts[listed.code])
        if closed and not any(map(row.cells.get, closed)):
            fix = f"Scan or type them, or put {NO_ANSWER} here if there were none"
            self._problems.append((row.number, closed[0], f"this row has points but no answers. {fix}"))
        marks, by_question = {}, defaultdict(list)
        for column in self.parts[listed.code]:
            try:
                marks[column.name] = self._part(listed.code, column, row.cells[column.name])
                by_question[column.question].append(marks[column.name].points)
            except Unreadable as error:
                self._problems.append((row.number, column.name, str(error)))
        if student is None or len(marks) < len(self.parts[listed.code]):
            return None
        points, most = self.scoring.total(by_question.values()), sum(mark.most for mark in marks.values())
        result = Result(student, listed.code, marks, round(points, 9), round(most, 9))
        return attrs.evolve(result, grade=self.rulings.grade(result.percent))

    def _student(self, typed: str, listed: Listed) -> Seat:
        _refuse_doubtful(typed)
        owner = listed.seat
        if not typed and not owner.student_id:
            raise Unreadable("the student's ID is missing. Fill it in")
        found = self.register.student(typed or owner.student_id)
        student = found or Seat(student_id=typed)
        if student.stream not in self.rulings.allowed:
            fix = f"Correct the row, or list the ID under `allow` in {NAME}"
            if owner.student_id and found != owner:
                raise Unreadable(f"{listed.code} is the paper of {owner.student_id!r}, not of {typed!r}. {fix}")
            if self.register.roster and not found:
                raise Unreadable(f"{typed!r} is not on the roster. {fix}")
        return student

    def _part(self, code: str, column: Column, cell: str) -> Marked:
        part, target, response = column.part, (code, column.name), "" if cell in _DASHES else cell
        if target in self.rulings.removed:
            return Marked("", 0, 0, "void")
        if target in self.rulings.credited:
            return Marked("", part.points, part.points, "credited")
        _refuse_doubtful(cell)
        if isinstance(part.answer, Open):
            return Marked(response, _awarded(cell, part.points), part.points)
        response = _tidied(response, part.answer) or response
        keys = [part.answer, *self.rulings.keys.get(target, ())]
        try:
            usual, *further = (self.scoring.part(key, part.points, response) for key in keys)
        except Unreadable as error:
            gap = ", with _ in a place that is empty" * isinstance(part.answer, Ordering | Matching)
            raise Unreadable(f"cannot read {cell[:30]!r}; {error}{gap}, or {NO_ANSWER} for no answer") from error
        best = max([usual, *further])
        return Marked(response, best, part.points, "accepted_later" if best > usual else "")


def _tidied(response: str, answer: Closed) -> str:
    if isinstance(answer, Numeric):
        return re.sub(r"^[-–−] ?", "-", response)
    return re.sub(r" and |[().+&]", " ", response).strip()


def _refuse_doubtful(cell: str) -> None:
    if cell.startswith("?"):
        raise Unreadable(f"{cell[:30]!r} is still open. Replace it with what the sheet says; see review.html")


def _awarded(cell: str, most: float) -> float:
    complaint = Unreadable(f"this part is marked by hand. Enter its points, from 0 to {most:g}")
    try:
        points = 0.0 if cell in _DASHES else _POINTS.read(cell)
    except Unreadable:
        raise complaint from None
    if "/" in cell or not 0 <= points <= most:  # "1/2" could be half a point or one point of two
        raise complaint
    return points
