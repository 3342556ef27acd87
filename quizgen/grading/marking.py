"""Mark a response file. Whatever cannot be read is reported, and then nothing is marked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.notices import log
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Entry
from quizgen.grading.one_part import mark_part, numbers_written, refuse_doubtful, with_tables_whole
from quizgen.grading.problems import Problem, maybe_thousands, placed, refuse
from quizgen.grading.responses import FEEDBACK, Responses, Row, feedback_heading
from quizgen.grading.rulings.decided import Rulings
from quizgen.grading.rulings.reading import read_rulings
from quizgen.grading.rulings.schema import NAME
from quizgen.model.answers import Unreadable
from quizgen.model.exam import Seat
from quizgen.model.record import Listed, Record
from quizgen.model.results import NO_ANSWER, Column, Marked, Result, closed_parts, columns
from quizgen.model.scoring import Scoring
from quizgen.render.fonts import Typeface

_REFUSAL = "Nothing was graded."


@attrs.frozen
class Marker:
    """`parts` holds the columns of each version code."""

    register: Register
    parts: Mapping[str, list[Column]]
    scoring: Scoring
    rulings: Rulings

    @classmethod
    def of(cls, record: Record, folder: Path) -> "Marker":
        """Under the rulings in `folder`."""
        sheet = record.exam.sheet
        register = Register(record.index)
        parts = {paper.code: columns(paper) for paper in record.papers()}
        rulings = read_rulings(folder / NAME, register, parts, Typeface.of(sheet.font, record.exam.assets))
        return cls(register, parts, sheet.scoring, rulings)

    @property
    def columns(self) -> list[Column]:
        """The first paper's. Their names are the same on all papers."""
        return next(iter(self.parts.values()))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def is_answered(self, row: Row) -> bool:
        """A row without any answer is an absent student."""
        return not self.is_total(row) and any(row.cells[column.name] for column in self.columns)

    def is_total(self, row: Row) -> bool:
        """A student's login may be a word for a sum, as "suma" is."""
        return row.is_labelled_as_total and not self.register.student(row.cells["student"])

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
                    problems.append(("student", f"{who!r} is also in row {first}. Correct one ID, or keep one row"))
                entries.append(_entry(responses, row, result, source))
            complaints += placed(f"{responses.sheet.path}, row {row.number}", problems)
        refuse(_REFUSAL, complaints)
        return entries

    def mark_readable(self, responses: Responses, source: str) -> Iterator[tuple[Entry, Result]]:
        """The answered rows that have no problem."""
        for row in filter(self.is_answered, responses.rows):
            result, problems = self._row(row)
            if result and not problems:
                yield _entry(responses, row, result, source), result

    def problems(self, row: Row) -> list[Problem]:
        """What keeps an answered row from being graded."""
        return self._row(row)[1]

    def mark_entries(self, entries: Sequence[Entry]) -> list[Result]:
        """Under today's rulings. Whose paper it is was settled when each was entered."""
        results = []
        complaints = []
        for entry in entries:
            if entry.version not in self.parts:
                fix = phrased(
                    "Give --replace to drop the earlier results.",
                    studio="Use “Grade afresh” to drop the earlier results.",
                )
                raise QuizgenError(
                    f"The earlier result of {entry.student!r} is for {entry.version}, which is not a paper of this "
                    f"exam. {fix}"
                )
            student = self.register.student(entry.student) or Seat(student_id=entry.student)
            marks, problems = self._parts(entry.version, entry.student, entry.answers)
            place = f"{entry.source}, as graded earlier for {entry.student!r}"
            complaints += [f"{place}, column {name}: {what}. Grade a corrected row." for name, what in problems]
            if not problems:
                results.append(_with_feedback(self._result(student, entry.version, marks), entry.feedback))
        refuse(_REFUSAL, complaints)
        return results

    def check_adjustments(self, results: Sequence[Result]) -> None:
        """None may go without effect in silence."""
        by_student = {self.register.key(result.student.student_id): result for result in results}
        for (key, name), adjustment in self.rulings.adjustments.items():
            who = adjustment.entry.student
            if key not in by_student and not self.register.student(who):
                fix = phrased("Correct the ID; quotes keep its zeros.", studio="Remove that entry.")
                raise QuizgenError(f"{adjustment.where}: there is no student {who!r}. {fix}")
            if key not in by_student:
                log.warning(f"{adjustment.where}: {who!r} has no answers yet, so this has no effect.")
            elif by_student[key].parts[name].ruling != "adjusted":
                log.warning(f"{adjustment.where}: this part is void, so this has no effect.")

    def mark_cell(self, version: str, name: str, cell: str) -> tuple[Column, Marked]:
        """As if no part were void, so that the cell is really read."""
        code = self.register.paper(version).code
        column = next(column for column in self.parts[code] if column.name == name)
        return column, mark_part(code, column, cell, self.scoring, Rulings(rubrics=self.rulings.rubrics))

    def unreadable(self, version: str, row: Row) -> list[Problem]:
        """The problems of a marker's row, in which any cell may be empty or missing."""
        code = self.register.paper(version).code
        filled = [column for column in self.parts[code] if row.cells.get(column.name)]
        problems = list(maybe_thousands(filled, row))
        for column in filled:
            try:
                mark_part(code, column, row.cells[column.name], self.scoring, self.rulings)
            except Unreadable as error:
                problems.append((column.name, str(error)))
        return problems

    def fingerprint(self, row: Row) -> str:
        """As its entry would have."""
        listed = self.register.find_paper(row.cells["version"])
        answers = {name: row.cells[name] for name in self.names}
        return Entry("", listed.code if listed else "", answers, "", 0).fingerprint

    def _row(self, row: Row) -> tuple[Result | None, list[Problem]]:
        try:
            listed = self.register.paper(row.cells["version"])
        except Unreadable as error:
            return None, [("version", str(error))]
        problems = []
        try:
            student = self.student(row.cells["student"], listed)
        except Unreadable as error:
            problems.append(("student", str(error)))
            student = None
        closed = closed_parts(self.parts[listed.code])
        if closed and not any(map(row.cells.get, closed)):
            fix = f"Scan or type them, or put {NO_ANSWER} here if there were none"
            problems.append((closed[0], f"this row has points but no answers. {fix}"))
        problems += maybe_thousands(self.parts[listed.code], row)
        marks, unreadable = self._parts(listed.code, student.student_id if student else "", row.cells)
        if student is None or unreadable:
            return None, problems + unreadable
        return self._result(student, listed.code, marks), problems

    def _parts(self, code: str, student: str, cells: Mapping[str, str]) -> tuple[dict[str, Marked], list[Problem]]:
        key = self.register.key(student)
        marks = {}
        problems = []
        written = numbers_written(self.parts[code], cells)
        for column in self.parts[code]:
            adjustment = self.rulings.adjustments.get((key, column.name))
            adjust = adjustment.entry if adjustment else None
            cell = cells.get(column.name, "")
            others = written.get(column.question)
            try:
                marks[column.name] = mark_part(code, column, cell, self.scoring, self.rulings, adjust, others)
            except Unreadable as error:
                problems.append((column.name, str(error)))
        if self.scoring.rule == "all-or-nothing":
            marks = with_tables_whole(marks)
        return marks, problems

    def _result(self, student: Seat, code: str, marks: dict[str, Marked]) -> Result:
        by_question = defaultdict(list)
        for column in self.parts[code]:
            by_question[column.question].append(marks[column.name].points)
        points = self.scoring.total(by_question.values())
        most = sum(mark.most for mark in marks.values())
        result = Result(student, code, marks, round(points, 9), round(most, 9))
        scale = self.rulings.scale
        return attrs.evolve(result, grade=scale.grade(result), top_grade=scale.top)

    def student(self, typed: str, listed: Listed) -> Seat:
        refuse_doubtful(typed)
        owner = listed.seat
        if not typed and not owner.student_id:
            raise Unreadable("the student's ID is missing. Fill it in")
        found = self.register.student(typed or owner.student_id)
        student = found or Seat(student_id=typed)
        if student.stream not in self.rulings.allowed:
            fix = phrased(
                f"Correct the row, or list the ID under `allow` in {NAME}",
                studio="Correct the ID, or tick “Accept anyway”",
            )
            if owner.student_id and found != owner:
                raise Unreadable(f"{listed.code} is the paper of {owner.student_id!r}, not of {typed!r}. {fix}")
            if self.register.roster and not found:
                roster = phrased("roster", studio="class list")
                raise Unreadable(f"{typed!r} is not on the {roster}. {fix}")
        return student


def _entry(responses: Responses, row: Row, result: Result, source: str) -> Entry:
    answers = {name: row.cells[name] for name in result.parts}
    feedback = {heading: row.cells[heading] for heading in responses.feedback}
    return Entry(result.student.student_id, result.code, answers, source, result.points, feedback=feedback)


def _with_feedback(result: Result, feedback: Mapping[str, str]) -> Result:
    """A comment on a whole question goes under its first part, and one on a table under its first cell."""
    parts = {}
    for name, mark in result.parts.items():
        part = name.removesuffix(".1")
        headings = dict.fromkeys([feedback_heading(part.removesuffix("a")), feedback_heading(part)])
        comments = filter(None, map(feedback.get, headings))
        parts[name] = attrs.evolve(mark, feedback=" ".join(comments))
    return attrs.evolve(result, parts=parts, feedback=feedback.get(FEEDBACK, ""))
