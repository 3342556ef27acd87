"""grades.csv, and the files that Moodle's and Canvas's gradebooks import."""

import re
from collections.abc import Iterator, Sequence

from quizgen.exam.people.headings import EMAIL
from quizgen.exam.people.sheet import squashed
from quizgen.model.exam import Seat
from quizgen.model.results import Result, spelt
from quizgen.writers.files import File
from quizgen.writers.lms.notes import moodle_gradebook_note
from quizgen.writers.tables import to_csv

GRADES = "grades.csv"
OUTCOME = ("points", "max_points", "percent", "grade")
_CANVAS_IDENTITY = (
    "LastName",
    "FirstName",
    "Student",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
)
_IGNORED_BY_CANVAS = re.compile(r"\b(Final|Current) (?=Score|Grade|Points)", re.IGNORECASE)


def grade_files(title: str, results: Sequence[Result], upload_grades: bool) -> Iterator[File]:
    """Absent students have no row, since an empty cell would erase a grade in Moodle."""
    header = ["student", "version", *OUTCOME, "name", *results[0].parts]
    # With no byte-order mark, which programs would take for part of the first heading.
    yield GRADES, to_csv(header, map(_row, results))
    assignment = _IGNORED_BY_CANVAS.sub(r"\1-", title) or "Exam"
    students = [each.student for each in results]
    uploaded = [each.grade if upload_grades else spelt(each.points) for each in results]
    most = "" if upload_grades else spelt(max(each.most for each in results))
    moodle = _moodle(students)
    for name, identity in [("moodle", moodle), ("canvas", _canvas(students))]:
        table = list(zip(*identity.values(), uploaded, strict=True))
        if name == "canvas" and most:  # this row sets the assignment's maximum
            table.insert(0, ("Points Possible", *[""] * (len(identity) - 1), most))
        yield f"gradebook/{name}.csv", to_csv([*identity, assignment], table, "utf-8-sig")
    yield moodle_gradebook_note(most, matched_by=list(moodle)[-1])


def outcome_cells(result: Result) -> list[str]:
    """Under the headings `OUTCOME`."""
    return [spelt(result.points), spelt(result.most), f"{result.percent:.2f}", result.grade]


def _row(result: Result) -> list[str]:
    by_part = [spelt(mark.points) for mark in result.parts.values()]
    return [result.student.student_id, result.code, *outcome_cells(result), result.student.name, *by_part]


def email_of(student: Seat) -> str:
    """Empty if the roster gave none."""
    return next((cell for cell in [*_cells([student], *EMAIL), student.student_id] if "@" in cell), "")


def _cells(students: Sequence[Seat], *headings: str) -> list[str]:
    wanted = set(map(squashed, headings))

    def first_filled(seat: Seat) -> str:
        return next((cell for name, cell in seat.identity.items() if cell and squashed(name) in wanted), "")

    return list(map(first_filled, students))


def _moodle(students: Sequence[Seat]) -> dict[str, list[str]]:
    ids = [seat.student_id for seat in students]
    if all("@" in each for each in ids):
        return {"Email address": ids}
    emails = [email or own for email, own in zip(_cells(students, *EMAIL), ids, strict=True)]
    if all("@" in each for each in emails):
        return {"ID number": ids, "Email address": emails}
    return {"ID number": ids}


def _canvas(students: Sequence[Seat]) -> dict[str, list[str]]:
    """The cells of a Canvas export as they were; for any other roster, its IDs as SIS user IDs or logins."""
    exported = {name.casefold() for seat in students for name in seat.identity}
    if {"id", "sis login id", "section"} <= exported:
        return {name: _cells(students, name) for name in _CANVAS_IDENTITY if name.casefold() in exported}
    ids = [seat.student_id for seat in students]
    empty = [""] * len(students)
    logins = all("@" in each for each in ids)
    return {
        "Student": [seat.name or seat.student_id for seat in students],
        "ID": empty,
        "SIS User ID": empty if logins else ids,
        "SIS Login ID": ids if logins else empty,
        "Section": empty,
    }
