"""Files that return everyone's feedback in one step: a zip for Moodle, and a table for a mail merge."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.folder import Staging
from quizgen.exam.notices import counted, log, some
from quizgen.exam.people import headings
from quizgen.exam.people.columns import Column, Columns
from quizgen.exam.people.opening import read_sheets
from quizgen.exam.people.sheet import HEADER_WITHIN, Sheet, cleaned, squashed
from quizgen.grading.feedback import feedback_file
from quizgen.grading.gradebooks import OUTCOME, email_of, outcome_cells
from quizgen.grading.identify import comparable
from quizgen.model.exam import Seat
from quizgen.model.results import Result
from quizgen.writers.files import File, archive
from quizgen.writers.names import slug
from quizgen.writers.tables import to_csv

MAIL_MERGE = "mail-merge.csv"
MOODLE_ZIP = "moodle-feedback.zip"
WORKSHEET = "moodle-worksheet.csv"
# Moodle's word for a participant, in any language, and its number for this student in this one assignment.
_PARTICIPANT = re.compile(r"(\D{3,})([1-9][0-9]*)")
# Moodle itself heads that column "ID" in German, and "Identifiant" in French.
_NEVER_FIRST = headings.IDENTITY - {"id", "identifiant", "kennung"}
_GROUP = {"group", "groupe", "gruppe", "grupo", "gruppo", "groep"}
_HOW_TO_GET = (
    "In the assignment's settings, turn on 'Offline grading worksheet'. Then use 'Download grading worksheet'."
)


def mail_merge(folder: Path, results: Sequence[Result]) -> File:
    """Mail programs need an attachment's whole path."""
    home = folder.resolve()
    rows = []
    for result in results:
        student = result.student
        marks = outcome_cells(result)
        rows.append([email_of(student), student.name, student.student_id, *marks, home / feedback_file(result)])
    header = ["email", "name", "student", *OUTCOME, "attachment"]
    return MAIL_MERGE, to_csv(header, rows, "utf-8-sig")


@attrs.frozen
class Participant:
    """`marks` holds the ID number, e-mail address and login, as far as the site shows them."""

    number: str
    name: str
    marks: frozenset[str]


@attrs.frozen
class Worksheet:
    """The grading worksheet of a Moodle assignment, which alone has the numbers that the zip's file names need."""

    path: Path
    columns: Sequence[Column]

    @classmethod
    def read(cls, path: Path, seats: Sequence[Seat]) -> "Worksheet":
        columns = _table(path, read_sheets(path, _fit, advice="Download it again."))
        identifier = columns.all[0]
        known = {mark for seat in seats for mark in _marks(seat)}
        prefixes = {match[1] if (match := _PARTICIPANT.fullmatch(cell)) else None for cell in identifier.cells}
        # Numbers from any other list would send the files to the wrong students.
        are_own_ids = identifier.key in _NEVER_FIRST or known & set(map(comparable, identifier.cells))
        if len(prefixes) != 1 or None in prefixes or are_own_ids:
            raise _not_a_worksheet(path)
        if columns.first(_GROUP):
            raise columns.error("Moodle gives this assignment's feedback to whole groups. Turn off group submission.")
        about_students = columns.filled([*headings.FULL_NAME, *headings.ANY_NAME, *headings.ID])
        emails = [column for column in columns.all if any("@" in cell for cell in column.cells[:1])]
        kept = list(dict.fromkeys([identifier, *about_students, *emails]))
        if len(kept) == 1:
            raise columns.error("it names no students. Reveal the students' identities, and download it again.")
        return cls(path, kept)

    def as_file(self) -> File:
        rows = zip(*(column.cells for column in self.columns), strict=True)
        return WORKSHEET, to_csv([column.heading for column in self.columns], rows, "utf-8-sig")

    def participants(self) -> list[Participant]:
        identifier, *others = self.columns
        names = [column for column in others if column.key in headings.NAME]
        ids = [column for column in others if column not in names]
        participants = []
        for row, cell in enumerate(identifier.cells):
            marks = {comparable(column.cells[row]) for column in ids} - {""}
            name = names[0].cells[row] if names else ""
            participants.append(Participant(re.sub(r"\D", "", cell), name, frozenset(marks)))
        return participants


@attrs.frozen
class Matches:
    """Moodle's number for each student, by ID."""

    numbers: dict[str, str]
    missing: list[str]
    is_by_name: bool

    def report(self) -> None:
        if self.is_by_name:
            log.warning(f"The roster and {WORKSHEET} share no ID or e-mail address, so students were matched by name.")
        if self.missing:
            log.warning(
                f"{MOODLE_ZIP} leaves out {counted(len(self.missing), 'student')} whom the worksheet does not list, "
                f"or not just once: {some(self.missing)}"
            )


def match_students(worksheet: Worksheet, students: Sequence[Seat]) -> Matches:
    participants = worksheet.participants()
    numbers = _one_to_one(
        {student.student_id: _marks(student) for student in students},
        {participant.number: participant.marks for participant in participants},
    )
    # A namesake must never get a student's marks, so names serve only where there is nothing better to compare.
    have_emails = any(map(email_of, students)) and any("@" in mark for each in participants for mark in each.marks)
    is_by_name = not numbers and not have_emails
    if is_by_name:
        numbers = _one_to_one(
            {student.student_id: _name_mark(student.name) for student in students},
            {participant.number: _name_mark(participant.name) for participant in participants},
        )
    if not numbers:
        fix = phrased(
            "Give --moodle-worksheet the worksheet of this course.", studio="Choose the worksheet of this course."
        )
        raise QuizgenError(f"{worksheet.path} lists none of the graded students, by ID, e-mail address or name. {fix}")
    return Matches(numbers, [each.student_id for each in students if each.student_id not in numbers], is_by_name)


def write_moodle_zip(stage: Staging, results: Sequence[Result], matches: Matches) -> None:
    """The feedback must be staged already."""
    with archive(stage.root / MOODLE_ZIP) as zipped:
        for result in results:
            if number := matches.numbers.get(result.student.student_id):
                # Moodle splits the name at underscores and ignores the first piece. A slug has none.
                who = slug(result.student.name) or "student"
                zipped.copy(f"{who}_{number}_assignsubmission_file_feedback.pdf", stage.root / feedback_file(result))


def _one_to_one(students: dict[str, frozenset[str]], participants: dict[str, frozenset[str]]) -> dict[str, str]:
    """Pair those who share a mark with each other and with nobody else."""
    holders = defaultdict(set)
    for number, marks in participants.items():
        for mark in marks:
            holders[mark].add(number)
    fitting = {student: {number for mark in marks for number in holders[mark]} for student, marks in students.items()}
    claims = Counter(number for numbers in fitting.values() for number in numbers)
    single = {student: min(numbers) for student, numbers in fitting.items() if len(numbers) == 1}
    return {student: number for student, number in single.items() if claims[number] == 1}


def _marks(seat: Seat) -> frozenset[str]:
    logins = [cell for heading, cell in seat.identity.items() if squashed(heading) in headings.LOGIN]
    return frozenset(map(comparable, [seat.student_id, email_of(seat), *logins])) - {""}


def _name_mark(name: str) -> frozenset[str]:
    """The same for "Lee, Ann" and "Ann Lee"."""
    words = sorted(map(squashed, name.replace(",", " ").split()))
    return frozenset([" ".join(words)]) - {""}


def _fit(cells: list[str]) -> int:
    return sum(squashed(cell) in headings.IDENTITY for cell in cells)


def _table(path: Path, sheets: Sequence[Sheet]) -> Columns:
    """Its headings are in the site's language, so the table is found by the first participant."""
    rows = [list(map(cleaned, cells)) for sheet in sheets[:1] for _, cells in sheet.rows]
    for top, (titles, first) in enumerate(pairwise(rows[:HEADER_WITHIN])):
        left = next((place for place, title in enumerate(titles) if title), 0)
        if any(map(_PARTICIPANT.fullmatch, first[left : left + 1])):
            body = [row + [""] * len(titles) for row in rows[top + 1 :] if row != titles]
            columns = [Column(title, tuple(row[place] for row in body)) for place, title in enumerate(titles)]
            return Columns(path, columns[left:])
    raise _not_a_worksheet(path)


def _not_a_worksheet(path: Path) -> QuizgenError:
    return QuizgenError(
        f"{path} is not a Moodle grading worksheet, whose rows all begin like 'Participant 51'. {_HOW_TO_GET}"
    )
