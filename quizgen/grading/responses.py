"""The response file: a row for each student and a column for each part."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.notices import log, some
from quizgen.exam.people.headings import TOTAL
from quizgen.exam.people.opening import read_sheets
from quizgen.exam.people.report import report_encoding
from quizgen.exam.people.sheet import HEADER_WITHIN, Rows, Sheet, cleaned, squashed
from quizgen.grading.other_headings import id_columns, names_instead, with_letter
from quizgen.model.results import Column, part_in, question_in

FEEDBACK = "feedback"
_IDENTIFYING = {"student", "version"}
_SYNONYMS = {"studentid": "student", "id": "student", "versioncode": "version", "code": "version"}
_PART = re.compile(r"\d+[a-z]?(\.\d+)?")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_FEEDBACK_HEADING = re.compile(rf"(\d+[a-z]? )?{FEEDBACK}")
_FEEDBACK_AS_TYPED = re.compile(rf"(\d+[a-z]?){FEEDBACK}|{FEEDBACK}(?:q|question)?(\d+[a-z]?)")
# A number such as 1,625, whose comma is a decimal in some files and separates thousands in others.
_UNCLEAR_COMMA = re.compile(r"^([-+–−]? ?[1-9][0-9]{0,2}),([0-9]{3})(?![0-9.,])")
_UNCLEAR_POINT = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_WITH_COMMA = re.compile(r"[-+–−]?[0-9]+,[0-9]+")
_WITH_POINT = re.compile(r"[0-9]\.[0-9]")


@attrs.define
class Row:
    """`cells` is keyed by heading, in the spelling of the blank file where that has the column.

    `maybe_thousands` names the cells such as 1.625 in a file whose decimals have commas.
    """

    number: int
    cells: dict[str, str]
    maybe_thousands: set[str] = attrs.field(factory=set)

    @property
    def is_labelled_as_total(self) -> bool:
        """A row of sums or means below the students. It has a label where they have an ID and a version code."""
        labels = [squashed(self.cells[name]) for name in ("student", "version") if self.cells[name]]
        return len(labels) == 1 and labels[0] in TOTAL


@attrs.frozen
class Responses:
    """`above` holds any title rows. In `rows`, a decimal comma that could be misread has become a point.

    `parts` are the headings of the answers, and `feedback` those of the comments for students.
    """

    sheet: Sheet
    above: list[list[str]]
    headings: list[str]
    rows: list[Row]
    parts: Sequence[str] = ()
    feedback: Sequence[str] = ()

    @property
    def ignored(self) -> list[str]:
        """The headings of the other columns that hold anything."""
        used = {"student", "version", *self.parts, *self.feedback}
        return [name for name in self.headings if name not in used and any(row.cells[name] for row in self.rows)]


def feedback_heading(part: str) -> str:
    return f"{part} {FEEDBACK}"


def read_responses(
    path: Path,
    columns: Sequence[Column],
    encoding: str | None = None,
    advice: str = "",
    is_partial: bool = False,
) -> Responses:
    """`advice` is for text that cannot be decoded.

    A marker's file `is_partial`: it may lack any parts, and either the student or the version.
    """
    sheet, start = _find_table(path, read_sheets(path, _fit, encoding, advice), is_partial)
    (top, written), *body = sheet.rows[start:]
    named = written if _is_header(written, is_partial) else _with_student(sheet, top, written)
    headings = _headings(sheet, top, named, [column.name for column in columns])
    if not is_partial and (missing := [column.name for column in columns if column.name not in headings]):
        fix = phrased("Add it, or use `quizgen merge` for a marker's own columns.", studio="Add it.")
        raise sheet.error(top, f"the column {missing[0]!r} is missing. {fix}")
    parts = [column.name for column in columns if column.name in headings]
    rows = _rows(sheet, body, written, headings)
    for row in rows:
        row.cells.setdefault("student", "")
        row.cells.setdefault("version", "")
    if _has_decimal_commas(sheet, [row.cells[name] for row in rows for name in parts]):
        for row in rows:
            if sheet.delimiter:  # a workbook's numbers have no separator
                row.maybe_thousands = {name for name in parts if _UNCLEAR_POINT.fullmatch(row.cells[name])}
            row.cells |= {name: _UNCLEAR_COMMA.sub(r"\1.\2", row.cells[name]) for name in parts}
    feedback = [name for name in _feedback_headings([column.name for column in columns]) if name in headings]
    return Responses(sheet, [cells for _, cells in sheet.rows[:start]], headings, rows, parts, feedback)


def report_reading(table: Responses) -> None:
    """Say what only a person can check."""
    path = table.sheet.path
    report_encoding(table.sheet, (cell for row in table.rows for cell in row.cells.values()))
    if table.sheet.lost_formats:
        log.warning(
            f"{path} is an .xls file, where 50% is read as 0.5 and an error such as #N/A as no answer. "
            "If it has such cells, save it as .xlsx and use that."
        )
    if public := [repr(heading) for heading in table.feedback if any(row.cells[heading] for row in table.rows)]:
        log.info(f"Students will read the comments under {some(public)} in {path}.")
    if private := [repr(heading) for heading in table.ignored if re.search("[ck]omment|feedback", heading.casefold())]:
        log.info(
            f"Students will not see {some(private)} in {path}. "
            f"For them to read it, head it '{FEEDBACK}', or as in '{feedback_heading('2b')}'."
        )


def _find_table(path: Path, sheets: Sequence[Sheet], is_partial: bool) -> tuple[Sheet, int]:
    found = _header_rows(sheets, lambda cells: _is_header(cells, is_partial))
    if not found:  # a roster's heading for the ID stands in only where the file cannot do without it
        found = _header_rows(
            sheets, lambda cells: bool(id_columns(cells)) and _is_header([*cells, "student"], is_partial)
        )
    if not found and is_partial:
        raise QuizgenError(f"{path}: found no row that has the heading 'student' or 'version', and one such as '2b'.")
    if not found:
        fix = phrased(
            "Start from the responses.csv that the build wrote, or use `quizgen merge` for a marker's own columns.",
            studio="Start from the responses.csv that the build wrote.",
        )
        raise QuizgenError(f"{path}: found no row headed 'student' and 'version'. {fix}")
    if len(found) > 1:
        raise QuizgenError(f"{path}: {len(found)} sheets hold responses. Keep one, or join them.")
    return found[0]


def _with_student(sheet: Sheet, top: int, written: list[str]) -> list[str]:
    first, *others = id_columns(written)
    if others:
        both = f"{written[first]!r} and {written[others[0]]!r}"
        raise sheet.error(top, f"both {both} could hold the students' IDs. Head the right one 'student'.")
    return [*written[:first], "student", *written[first + 1 :]]


def _headings(sheet: Sheet, top: int, written: list[str], parts: Sequence[str]) -> list[str]:
    known = {"student", "version", *parts, *_feedback_headings(parts)}
    headings = []
    spellings = list(map(_usual_spelling, written))
    for number, (cell, spelling) in enumerate(zip(written, spellings, strict=True), start=1):
        usual = with_letter(spelling, spellings, parts)
        if usual not in known and _PART.fullmatch(usual):
            names = names_instead(usual, parts)
            fix = f"{names} Correct the heading, or check" if names else "Check"
            raise sheet.error(top, f"this exam has no part {cell!r}. {fix} that the file belongs to this build.")
        headings.append(usual if usual in known else cell or f"column {number}")
    if repeated := [name for name, count in Counter(headings).items() if count > 1]:
        raise sheet.error(top, f"two columns are headed {repeated[0]!r}. Delete one.")
    return headings


def _feedback_headings(parts: Sequence[str]) -> list[str]:
    """For the whole paper, for each question and for each part."""
    names = [*map(question_in, parts), *map(part_in, parts)]
    return [FEEDBACK, *map(feedback_heading, dict.fromkeys(names))]


def _usual_spelling(heading: str) -> str:
    plain = plain_heading(heading)
    if match := _FEEDBACK_AS_TYPED.fullmatch(plain):
        return feedback_heading(match[1] or match[2])
    return plain


def _rows(sheet: Sheet, body: Rows, written: list[str], headings: list[str]) -> list[Row]:
    rows = []
    # In a CSV, a row that is longer than the others has had a cell split in two, even if it ends in empty cells.
    longest = max(len(headings), min((len(cells) for _, cells in body), default=0))
    for number, cells in body:
        if any(cells[len(headings) :]) or (len(cells) > longest and sheet.delimiter):
            raise sheet.error(
                number,
                'it has more cells than there are headings. Put quotes around an answer with a comma, as in "0,75".',
            )
        if cells != written:
            padded = [*cells, *[""] * len(headings)]
            rows.append(Row(number, dict(zip(headings, map(cleaned, padded), strict=False))))
    return rows


def _has_decimal_commas(sheet: Sheet, answers: Sequence[str]) -> bool:
    """Semicolons are used because of decimal commas. With tabs, or text in a workbook, the other numbers must tell."""
    if sheet.delimiter in (",", ";"):
        return sheet.delimiter == ";"
    has_clear_comma = any(_WITH_COMMA.fullmatch(cell) and not _UNCLEAR_COMMA.match(cell) for cell in answers)
    # A workbook's true numbers come with a point in every country.
    has_point = bool(sheet.delimiter) and any(map(_WITH_POINT.search, answers))
    return has_clear_comma and not has_point


def _header_rows(sheets: Sequence[Sheet], is_header: Callable[[list[str]], bool]) -> list[tuple[Sheet, int]]:
    """The first of each sheet that has one."""
    found = []
    for sheet in sheets:
        starts = (index for index, (_, cells) in enumerate(sheet.rows[:HEADER_WITHIN]) if is_header(cells))
        if (start := next(starts, None)) is not None:
            found.append((sheet, start))
    return found


def _is_header(cells: list[str], is_partial: bool) -> bool:
    usual = set(map(_usual_spelling, cells))
    has_marks = any(_PART.fullmatch(heading) or _FEEDBACK_HEADING.fullmatch(heading) for heading in usual)
    identifying = _IDENTIFYING & usual
    return identifying == _IDENTIFYING or (is_partial and has_marks and bool(identifying))


def _fit(cells: list[str]) -> int:
    return len(_IDENTIFYING & set(map(plain_heading, cells))) or min(1, len(id_columns(cells)))


@lru_cache(maxsize=4096)  # the search for the headings tries every cell of the first rows
def plain_heading(heading: str) -> str:
    """ "Q2 (b)" is "2b", but "1.0" is not "10", nor "1.2" or "1 (2)" "12". A table's cell is "2b.1"."""
    whole = re.sub(r"(?<=\d)\.0+$", "", heading)
    plain = ".".join(map(squashed, _BETWEEN_NUMBERS.split(whole)))
    name = re.sub(r"^q(uestion)?(?=\d)", "", plain)
    return _SYNONYMS.get(plain, re.sub(r"^(\d+[a-z])(\d+)$", r"\1.\2", name))
