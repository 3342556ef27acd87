"""Read a list of students, as a learning platform, a registry or a spreadsheet wrote it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam import limits
from quizgen.exam.people import headings
from quizgen.exam.people.columns import Column, Columns
from quizgen.exam.people.delimited import encoding_advice
from quizgen.exam.people.id_column import choose_id
from quizgen.exam.people.language_column import Languages, languages_of
from quizgen.exam.people.name_columns import choose_names, named_columns
from quizgen.exam.people.opening import read_sheets
from quizgen.exam.people.sheet import HEADER_WITHIN, Sheet, squashed
from quizgen.exam.people.student_rows import StudentRows, student_rows
from quizgen.exam.people.unsettled import Unsettled
from quizgen.model.exam import Seat

_LONGEST_CELL = 200
_SPOILT_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+", re.IGNORECASE)


@attrs.frozen
class RosterFile:
    """A path, and whatever the instructor has said about how to read it."""

    path: Path
    encoding: str | None = None
    id_column: str | None = None
    name_columns: Sequence[str] = ()


@attrs.frozen
class Roster:
    """The students, and how they were read. `left_out` gives the number and text of each row that is no student."""

    seats: list[Seat]
    sheet: Sheet
    id_heading: str
    name_headings: list[str]
    left_out: list[tuple[int, str]]
    languages: Languages


def read_roster(file: RosterFile, earlier_id_key: str = "", languages: Sequence[str] = ()) -> Roster:
    """`earlier_id_key` is the heading that gave the IDs of the exam that is being added to.

    `languages` are the exam's own and then its others.
    """
    wanted = _Wanted.of(file, earlier_id_key)
    sheet, top = _find_table(file.path, read_sheets(file.path, wanted.fit, file.encoding), wanted)
    if not wanted.fit(sheet.rows[top][1]):
        raise _no_known_heading(sheet, top)
    rows = student_rows(sheet, top, wanted.ids | wanted.names)
    if not rows.numbers:
        raise QuizgenError(f"{file.path} lists no students. Add a row for each below the headings.")
    limits.check_range(f"{file.path}: the number of students", len(rows.numbers), 1, limits.MAX_PAPERS)

    columns = rows.columns
    ids = columns.named(file.id_column, "id_column") if file.id_column else choose_id(columns, earlier_id_key)
    names = named_columns(columns, file.name_columns) or choose_names(columns, ids)
    columns.refuse_repeated([ids, *names])
    seats = list(_seats(columns, ids, names))
    _check(sheet, rows, seats, ids.heading)
    spoken = languages_of(sheet, rows, languages)
    seats = [attrs.evolve(seat, language=language) for seat, language in zip(seats, spoken.tags, strict=True)]
    return Roster(seats, sheet, ids.heading, [column.heading for column in names], rows.left_out, spoken)


def read_columns(file: RosterFile) -> tuple[Sheet, list[Column]]:
    """What there is to choose from, even where `read_roster` cannot tell which columns to take."""
    wanted = _Wanted.of(file, "")
    sheet, top = _find_table(file.path, read_sheets(file.path, wanted.fit, file.encoding), wanted)
    return sheet, student_rows(sheet, top, wanted.ids | wanted.names).columns.all


@attrs.frozen
class _Wanted:
    """The headings by which the table is found."""

    ids: frozenset[str]
    names: frozenset[str]

    @classmethod
    def of(cls, file: RosterFile, earlier_id_key: str) -> "_Wanted":
        ids = [*headings.ID, earlier_id_key, squashed(file.id_column or "")]
        given = [heading for name in file.name_columns for heading in [name, *name.split(",")]]
        names = [*headings.MAIN_NAME, *map(squashed, given)]
        return cls(frozenset(filter(None, ids)), frozenset(filter(None, names)))

    def fit(self, cells: list[str]) -> int:
        return sum(key in self.ids or key in self.names for key in map(squashed, cells))

    def all_in(self, cells: list[str]) -> bool:
        keys = set(map(squashed, cells))
        return bool(keys & self.ids and keys & self.names)


def _find_table(path: Path, sheets: Sequence[Sheet], wanted: _Wanted) -> tuple[Sheet, int]:
    """The sheet, and the index of its row of headings."""
    found = []
    for sheet in sheets:
        tops = [index for index, (_, cells) in enumerate(sheet.rows[:HEADER_WITHIN]) if wanted.all_in(cells)]
        if tops:
            found.append((sheet, tops[0]))
    if len(found) > 1:
        titles = ", ".join(repr(sheet.title) for sheet, _ in found)
        raise QuizgenError(f"{path}: {len(found)} sheets list students ({titles}). Keep one, or join them.")
    return found[0] if found else _likeliest_table(path, sheets, wanted)


def _likeliest_table(path: Path, sheets: Sequence[Sheet], wanted: _Wanted) -> tuple[Sheet, int]:
    """A row with only some of the headings, which lets the question about the others list what is there."""
    rows = [(sheet, index, cells) for sheet in sheets for index, (_, cells) in enumerate(sheet.rows[:HEADER_WITHIN])]
    if not rows:
        raise QuizgenError(f"{path} is empty. It needs a row of headings, and a row for each student.")
    sheet, index, _ = max(rows, key=lambda row: (wanted.fit(row[2]), sum(map(bool, row[2]))))
    return sheet, index


def _no_known_heading(sheet: Sheet, top: int) -> Unsettled:
    number, cells = sheet.rows[top]
    listing = Columns(sheet.path, [Column(cell, ()) for cell in cells]).listing()
    fix = phrased(
        "Name the columns with --id-column and --name-columns, or add the headings 'Student ID' and 'Name'.",
        studio="Choose the columns, or add the headings 'Student ID' and 'Name'.",
    )
    message = f"{sheet.path}, row {number}: found no heading for an ID or a name among {listing}. {fix}"
    if not sheet.is_unicode:
        message += f" The file is not Unicode. If those letters look wrong: {encoding_advice()}"
    return Unsettled(message, "id_column", "cannot tell which columns hold the students' IDs and names.")


def _seats(columns: Columns, ids: Column, names: Sequence[Column]) -> Iterator[Seat]:
    keys = {column.key for column in columns.all}
    is_canvas = "sisloginid" in keys or {"student", "id", "section"} <= keys
    identity = [column for column in columns.all if column.key in headings.IDENTITY or column in (ids, *names)]
    is_email = ids.key in headings.EMAIL
    for index, student_id in enumerate(ids.cells):
        name = " ".join(filter(None, (column.cells[index] for column in names)))
        if is_canvas and len(names) == 1:
            name = _first_name_first(name)
        cells = {column.heading: column.cells[index] for column in identity}
        yield Seat(0, student_id.lower() if is_email else student_id, name, cells)


def _first_name_first(name: str) -> str:
    last, comma, first = name.partition(", ")
    return f"{first} {last}" if comma and "," not in first else name


def _check(sheet: Sheet, rows: StudentRows, seats: Sequence[Seat], id_heading: str) -> None:
    first_rows: dict[str, int] = {}
    for number, seat in zip(rows.numbers, seats, strict=True):
        if problem := _problem(seat, id_heading):
            raise sheet.error(number, problem)
        earlier = first_rows.setdefault(seat.stream, number)
        if earlier != number:
            raise QuizgenError(
                f"{sheet.path}, rows {earlier} and {number}: both have the ID {seat.student_id!r}. "
                "Correct or delete one."
            )
    *others, last = seats
    if others and _is_inside_out(last) and not any(map(_is_inside_out, others)):
        raise sheet.error(
            rows.numbers[-1], f"{last.student_id!r} with the name {last.name!r} looks like a total. Delete the row."
        )


def _is_inside_out(seat: Seat) -> bool:
    """Whether a word stands for the ID and a number for the name, as in a total in any language."""
    return seat.name[0].isdigit() and not any(map(str.isdigit, seat.student_id))


def _problem(seat: Seat, id_heading: str) -> str:
    if max(len(seat.name), len(seat.student_id)) > _LONGEST_CELL:
        return f"a name or ID is over {_LONGEST_CELL} characters. Look for an unclosed quote."
    if not seat.student_id:
        who = repr(seat.name) if seat.name else "it"
        column = phrased("--id-column", studio="column for the ID")
        return f"{who} has no {id_heading!r}. Fill it in, delete the row, or choose another {column}."
    if not seat.name:
        return f"{seat.student_id!r} has no name. Fill it in, or delete the row."
    if _SPOILT_NUMBER.fullmatch(seat.student_id):
        return f"the ID has become the number {seat.student_id}. Format the column as text and enter it again."
    for cell in (seat.student_id, seat.name):
        if error := re.search(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!)", cell):
            return f"a formula gave {error[0]}. Type the ID and the name in."
    return ""
