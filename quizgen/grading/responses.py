"""The response file: a row for each student and a column for each part."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam.sheets import HEADER_WITHIN, Rows, cleaned, readings, squashed
from quizgen.model.results import Column

_SYNONYMS = {"studentid": "student", "id": "student", "versioncode": "version", "code": "version"}


@attrs.define
class Row:
    """`cells` is keyed by heading, in the spelling of the blank file where that has the column."""

    number: int
    cells: dict[str, str]


@attrs.frozen
class Responses:
    """`above` holds any title rows."""

    path: Path
    above: list[list[str]]
    headings: list[str]
    rows: list[Row]


def read_responses(path: Path, columns: Sequence[Column]) -> Responses:
    parts = [column.name for column in columns]
    found = [(rows, start) for rows in readings(path) if (start := _header_index(rows)) is not None]
    if not found:
        raise QuizgenError(
            f"{path}: found no row headed 'student' and 'version'. Start from the responses.csv that the build wrote."
        )
    if len(found) > 1:
        raise QuizgenError(f"{path}: {len(found)} sheets hold responses. Keep one, or join them.")
    [(everything, start)] = found
    (top, written), *rows = everything[start:]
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
            raise QuizgenError(f"{path}, row {top}: {message.format(repr(names[0]))}")
    table = []
    # In a CSV, a row that is longer than the others has had a cell split in two, even if it ends in empty cells.
    longest = max(len(headings), min((len(cells) for _, cells in rows), default=0))
    for number, cells in rows:
        if any(cells[len(headings) :]) or (len(cells) > longest and not path.suffix.lower().startswith(".xls")):
            raise QuizgenError(
                f"{path}, row {number}: it has more cells than there are headings. "
                'Put quotes around an answer with a comma, as in "0,75".'
            )
        if cells != written:
            padded = [*cells, *[""] * len(headings)]
            table.append(Row(number, dict(zip(headings, map(cleaned, padded), strict=False))))
    return Responses(path, [cells for _, cells in everything[:start]], headings, table)


def _header_index(rows: Rows) -> int | None:
    return next((index for index, (_, cells) in enumerate(rows[:HEADER_WITHIN]) if _is_header(cells)), None)


def _is_header(cells: list[str]) -> bool:
    return {"student", "version"} <= set(map(plain_heading, cells))


def plain_heading(heading: str) -> str:
    """ "Q2 (b)" is "2b", but "1.0" is not "10"."""
    plain = squashed(re.sub(r"(?<=\d)\.0+$", "", heading))
    return _SYNONYMS.get(plain, re.sub(r"^q(uestion)?(?=\d)", "", plain))
