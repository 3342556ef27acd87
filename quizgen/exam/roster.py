"""Read a list of students, as Moodle, Canvas or a spreadsheet wrote it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam import limits
from quizgen.exam.sheets import HEADER_WITHIN, Rows, cleaned, readings, squashed
from quizgen.model.exam import Seat
from quizgen.render.fonts import Typeface

# Headings in lower case without spaces or punctuation, the preferred one first.
_EMAIL = ("emailaddress", "email", "mail")
_ID = (
    "studentid",
    "sisuserid",
    "idnumber",
    "studentnumber",
    "studentno",
    "matriculationnumber",
    "id",
    "sisloginid",
    "username",
    *_EMAIL,
)
_FULL_NAME = ("fullname", "studentname", "name", "student")
_FIRST_NAME = ("firstname", "givenname", "forename", "first")
_LAST_NAME = ("lastname", "surname", "familyname", "last", "name")
# What a gradebook needs to recognise the student again.
_IDENTITY = {*_ID, *_FULL_NAME, *_FIRST_NAME, *_LAST_NAME, "integrationid", "rootaccount", "section"}
_CANVAS_EXTRAS = {"pointspossible", "studenttest", "teststudent"}
_LONGEST_CELL = 200
_RUNS_ON = re.compile(r"[,;\t].*\n|\n.*[,;\t]")


def read_roster(path: Path, face: Typeface) -> list[Seat]:
    tables = list(readings(path))
    found = [table for rows in tables if (table := _Table.find(path, rows))]
    if not found:
        raise QuizgenError(
            f"{path}: found no row of headings. It needs one headed 'Student ID' (or 'Email') and one headed "
            "'Name' (or 'First name' and 'Last name'). Add or rename them."
        )
    if len(found) > 1 and path.suffix.lower().startswith(".xls"):
        raise QuizgenError(f"{path}: {len(found)} sheets list students. Keep one, or join them.")
    seats: dict[str, tuple[int, Seat]] = {}
    for number, seat in found[0].students():
        try:
            for word in f"{seat.name} {seat.student_id}".split():
                face.runs(word)
        except QuizgenError as error:
            raise QuizgenError(f"{path}, row {number}: {error}") from error
        if (earlier := seats.setdefault(seat.stream, (number, seat))[0]) != number:
            raise QuizgenError(
                f"{path}, rows {earlier} and {number}: both have the ID {seat.student_id!r}. Correct or delete one."
            )
    if not seats:
        raise QuizgenError(f"{path} lists no students. Add a row for each below the headings.")
    limits.check_range(f"{path}: the number of students", len(seats), 1, limits.MAX_PAPERS)
    return [seat for _, seat in seats.values()]


@attrs.frozen
class _Table:
    path: Path
    headings: list[str]
    rows: Rows

    @classmethod
    def find(cls, path: Path, rows: Rows) -> "_Table | None":
        for index, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
            headings = set(map(squashed, cells))
            if headings & set(_ID) and headings & {*_FULL_NAME, *_LAST_NAME}:
                return cls(path, cells, rows[index + 1 :])
        return None

    def students(self) -> Iterator[tuple[int, Seat]]:
        plain, people = list(map(squashed, self.headings)), list(self._people())
        column = next((heading for heading in _ID if any(row.get(heading) for *_, row in people)), None)
        column = column or next(heading for heading in _ID if heading in plain)
        heading = self.headings[plain.index(column)]
        if repeated := [h for h in self.headings if squashed(h) in _IDENTITY and plain.count(squashed(h)) > 1]:
            raise QuizgenError(f"{self.path}: two columns are headed {repeated[0]!r}. Rename or delete one.")
        for number, name, row in people:
            self._check(number, name, heading, row[column])
            identity = {h: row[squashed(h)] for h in self.headings if squashed(h) in _IDENTITY}
            yield number, Seat(0, row[column].lower() if column in _EMAIL else row[column], name, identity)

    def _people(self) -> Iterator[tuple[int, str, dict[str, str]]]:
        """The number, name and cells of each row that is neither a repeated heading nor one of Canvas's own."""
        plain = list(map(squashed, self.headings))
        canvas = "sisloginid" in plain or {"student", "id", "section"} <= set(plain)
        for number, cells in self.rows:
            if any(cells[len(plain) :]):
                raise self._error(number, "it has more cells than headings. Put quotes around a name with a comma.")
            raw = dict(zip(plain, [*cells, *[""] * len(plain)], strict=False))
            if any(_RUNS_ON.search(cell) for heading, cell in raw.items() if heading in _IDENTITY):
                raise self._error(number, "a cell runs on into the next rows. Look for an unclosed quote.")
            row = {heading: cleaned(cell) for heading, cell in raw.items()}
            name = self._name(row, canvas)
            is_extra = squashed(name) in _CANVAS_EXTRAS and not row.get("sisuserid")
            if list(map(squashed, cells)) != plain and not is_extra and (name or any(map(row.get, _ID))):
                yield number, name, row

    @staticmethod
    def _name(row: dict[str, str], canvas: bool) -> str:
        def first_of(headings: Sequence[str]) -> str:
            return next((row[heading] for heading in headings if heading in row), "")

        if row.keys() & set(_FIRST_NAME):
            return f"{first_of(_FIRST_NAME)} {first_of(_LAST_NAME)}".strip()
        name = first_of((*_FULL_NAME, *_LAST_NAME))
        last, comma, first = name.partition(", ")
        return f"{first} {last}" if canvas and comma and "," not in first else name

    def _check(self, number: int, name: str, heading: str, student_id: str) -> None:
        if not student_id:
            raise self._error(number, f"{name!r} has no {heading!r}. Fill it in, or delete the row.")
        if not name:
            raise self._error(number, f"{student_id!r} has no name. Fill it in, or delete the row.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+[.,]0+", student_id, re.IGNORECASE):
            raise self._error(
                number,
                f"the ID has become the number {student_id}. Format the column as text and enter it again.",
            )
        if max(len(name), len(student_id)) > _LONGEST_CELL:
            raise self._error(number, f"a name or ID is over {_LONGEST_CELL} characters. Look for an unclosed quote.")

    def _error(self, number: int, message: str) -> QuizgenError:
        return QuizgenError(f"{self.path}, row {number}: {message}")
