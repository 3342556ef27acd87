"""The response file: a row for each student and a column for each part."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam.people.delimited import ENCODING_ADVICE
from quizgen.exam.people.headings import TOTAL
from quizgen.exam.people.opening import read_sheets
from quizgen.exam.people.sheet import HEADER_WITHIN, Rows, Sheet, cleaned, squashed
from quizgen.model.results import Column

_SYNONYMS = {"studentid": "student", "id": "student", "versioncode": "version", "code": "version"}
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
    def is_total(self) -> bool:
        """A row of sums or means below the students. It has a label where they have an ID and a version code."""
        labels = [squashed(self.cells[name]) for name in ("student", "version") if self.cells[name]]
        return len(labels) == 1 and labels[0] in TOTAL


@attrs.frozen
class Responses:
    """`above` holds any title rows. In `rows`, a decimal comma that could be misread has become a point."""

    sheet: Sheet
    above: list[list[str]]
    headings: list[str]
    rows: list[Row]


def read_responses(
    path: Path, columns: Sequence[Column], encoding: str | None = None, advice: str = ENCODING_ADVICE
) -> Responses:
    """`advice` is for text that cannot be decoded."""
    parts = [column.name for column in columns]
    sheet, start = _find_table(path, read_sheets(path, _fit, encoding, advice))
    (top, written), *body = sheet.rows[start:]
    headings = _headings(sheet, top, written, parts)
    rows = _rows(sheet, body, written, headings)
    if _has_decimal_commas(sheet, [row.cells[name] for row in rows for name in parts]):
        for row in rows:
            if sheet.delimiter:  # a workbook's numbers have no separator
                row.maybe_thousands = {name for name in parts if _UNCLEAR_POINT.fullmatch(row.cells[name])}
            row.cells |= {name: _UNCLEAR_COMMA.sub(r"\1.\2", row.cells[name]) for name in parts}
    return Responses(sheet, [cells for _, cells in sheet.rows[:start]], headings, rows)


def _find_table(path: Path, sheets: Sequence[Sheet]) -> tuple[Sheet, int]:
    found = [(sheet, start) for sheet in sheets if (start := _header_index(sheet.rows)) is not None]
    if not found:
        raise QuizgenError(
            f"{path}: found no row headed 'student' and 'version'. Start from the responses.csv that the build wrote."
        )
    if len(found) > 1:
        raise QuizgenError(f"{path}: {len(found)} sheets hold responses. Keep one, or join them.")
    return found[0]


def _headings(sheet: Sheet, top: int, written: list[str], parts: Sequence[str]) -> list[str]:
    known = {"student", "version", *parts}
    headings = [
        plain_heading(cell) if plain_heading(cell) in known else cell or f"column {n}"
        for n, cell in enumerate(written, 1)
    ]
    stray = [name for name in headings if re.fullmatch(r"\d+[a-z]?", plain_heading(name)) and name not in known]
    for names, message in [
        ([name for name, count in Counter(headings).items() if count > 1], "two columns are headed {}. Delete one."),
        (stray, "this exam has no part {}. Check that the file belongs to this build."),
        ([name for name in parts if name not in headings], "the column {} is missing. Add it."),
    ]:
        if names:
            raise sheet.error(top, message.format(repr(names[0])))
    return headings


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


def _header_index(rows: Rows) -> int | None:
    return next((index for index, (_, cells) in enumerate(rows[:HEADER_WITHIN]) if _fit(cells) == 2), None)


def _fit(cells: list[str]) -> int:
    return len({"student", "version"} & set(map(plain_heading, cells)))


def plain_heading(heading: str) -> str:
    """ "Q2 (b)" is "2b", but "1.0" is not "10"."""
    plain = squashed(re.sub(r"(?<=\d)\.0+$", "", heading))
    return _SYNONYMS.get(plain, re.sub(r"^q(uestion)?(?=\d)", "", plain))
