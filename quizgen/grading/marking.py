"""Mark a response file. Whatever cannot be read is reported, and then nothing is marked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs

from quizgen.errors import QuizgenError
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Entry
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

# A column, and what is wrong with its cell.
Problem = tuple[str, str]


@attrs.frozen
class Marker:
    register: Register
    parts: Mapping[str, list[Column]]
    scoring: Scoring
    rulings: Rulings

    @property
    def columns(self) -> list[Column]:
        """The first paper's. Their names are the same on all papers."""
        return next(iter(self.parts.values()))

    def is_answered(self, row: Row) -> bool:
        """A row without any answer is an absent student."""
        return not row.is_total and any(row.cells[column.name] for column in self.columns)

    def mark(self, responses: Responses, source: str) -> list[Entry]:
        """An entry for each answered row."""
        entries = []
        complaints = []
        first_rows: dict[str, int] = {}
        for row in filter(self.is_answered, responses.rows):
            result, problems = self._row(row)
            if result:
                who = result.student.student_id
                first = first_rows.setdefault(self.register.key(who), row.number)
                if first != row.number:
                    problems.append(("student", f"{who!r} is also in row {first}. Keep one row"))
                entries.append(_entry(row, result, source))
            place = f"{responses.sheet.path}, row {row.number}"
            complaints += [f"{place}, column {name}: {what}." for name, what in problems]
        _refuse(complaints)
        return entries

    def mark_readable(self, responses: Responses, source: str) -> Iterator[tuple[Entry, Result]]:
        """The answered rows that have no problem."""
        for row in filter(self.is_answered, responses.rows):
            result, problems = self._row(row)
            if result and not problems:
                yield _entry(row, result, source), result

    def mark_entries(self, entries: Sequence[Entry]) -> list[Result]:
        """Under today's rulings. Whose paper it is was settled when each was entered."""
        results = []
        complaints = []
        for entry in entries:
            if entry.version not in self.parts:
                raise QuizgenError(
                    f"The earlier result of {entry.student!r} is for {entry.version}, which is not a paper of this "
                    "exam. Give --replace to drop the earlier results."
                )
            student = self.register.student(entry.student) or Seat(student_id=entry.student)
            marks, problems = self._parts(entry.version, entry.answers)
            place = f"{entry.source}, as graded earlier for {entry.student!r}"
            complaints += [f"{place}, column {name}: {what}. Grade a corrected row." for name, what in problems]
            if not problems:
                results.append(self._result(student, entry.version, marks))
        _refuse(complaints)
        return results

    def _row(self, row: Row) -> tuple[Result | None, list[Problem]]:
        try:
            listed = self.register.paper(row.cells["version"])
        except Unreadable as error:
            return None, [("version", str(error))]
        problems = []
        try:
            student = self._student(row.cells["student"], listed)
        except Unreadable as error:
            problems.append(("student", str(error)))
            student = None
        closed = closed_parts(self.parts[listed.code])
        if closed and not any(map(row.cells.get, closed)):
            fix = f"Scan or type them, or put {NO_ANSWER} here if there were none"
            problems.append((closed[0], f"this row has points but no answers. {fix}"))
        problems += _maybe_thousands(self.parts[listed.code], row)
        marks, unreadable = self._parts(listed.code, row.cells)
        if student is None or unreadable:
            return None, problems + unreadable
        return self._result(student, listed.code, marks), problems

    def _parts(self, code: str, cells: Mapping[str, str]) -> tuple[dict[str, Marked], list[Problem]]:
        marks = {}
        problems = []
        for column in self.parts[code]:
            try:
                marks[column.name] = self._part(code, column, cells.get(column.name, ""))
            except Unreadable as error:
                problems.append((column.name, str(error)))
        return marks, problems

    def _result(self, student: Seat, code: str, marks: dict[str, Marked]) -> Result:
        by_question = defaultdict(list)
        for column in self.parts[code]:
            by_question[column.question].append(marks[column.name].points)
        points = self.scoring.total(by_question.values())
        most = sum(mark.most for mark in marks.values())
        result = Result(student, code, marks, round(points, 9), round(most, 9))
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
        part = column.part
        target = code, column.name
        response = "" if cell in _DASHES else cell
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
            if isinstance(part.answer, Ordering | Matching):
                how = f"{error}, with _ in a place that is empty, or {NO_ANSWER} for no answer"
            else:
                how = f"{error}, or {NO_ANSWER} for no answer"
            raise Unreadable(f"cannot read {cell[:30]!r}; {how}") from error
        best = max([usual, *further])
        return Marked(response, best, part.points, "accepted_later" if best > usual else "")


def _entry(row: Row, result: Result, source: str) -> Entry:
    answers = {name: row.cells[name] for name in result.parts}
    return Entry(result.student.student_id, result.code, answers, source, result.points)


def _refuse(complaints: Sequence[str]) -> None:
    if not complaints:
        return
    lines = ["Nothing was graded.", *complaints[:_MOST_LISTED]]
    if len(complaints) > _MOST_LISTED:
        lines.append(f"There are {len(complaints) - _MOST_LISTED} more.")
    raise QuizgenError("\n".join(lines))


def _maybe_thousands(columns: Sequence[Column], row: Row) -> Iterator[Problem]:
    """Among decimal commas, 1.625 may be 1625. It is read as a decimal, unless that would cost the student points."""
    for column in columns:
        answer = column.part.answer
        cell = row.cells[column.name]
        if isinstance(answer, Numeric) and column.name in row.maybe_thousands:
            whole = cell.replace(".", "")
            if answer.credit(whole) > answer.credit(cell):
                decimal = cell.replace(".", ",")
                yield column.name, f"{cell!r} could have a thousands separator. Write {whole} or {decimal}"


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
