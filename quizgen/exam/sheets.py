"""Read a CSV or xlsx file as numbered rows of text."""

import csv
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from quizgen.errors import QuizgenError
from quizgen.exam import limits

Rows = list[tuple[int, list[str]]]

HEADER_WITHIN = 30  # rows
_MOST_ROWS, _MOST_COLUMNS = 5 * limits.MAX_PAPERS, 1000
_UNZIPPED_FACTOR = 10


def readings(path: Path) -> Iterator[Rows]:
    """The ways to read the file as a table: one for each sheet of a workbook, or for each CSV delimiter."""
    if not path.is_file():
        raise QuizgenError(f"{path}: no such file. Give the path of a CSV or xlsx file.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise QuizgenError(f"{path}: this format cannot be read. Save it as .xlsx or as CSV UTF-8.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        yield from _workbook(path)
        return
    text = limits.read_text(path, limits.MAX_ROSTER_MB, "Save it as CSV UTF-8 or as .xlsx")
    for delimiter in ",;\t|":
        reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            yield _numbered(path, reader)
        except csv.Error as error:
            raise QuizgenError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote.") from error


def squashed(heading: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", heading).casefold()


def cleaned(cell: str) -> str:
    """Without invisible characters, and without the wrappers that make a spreadsheet treat a cell as text."""
    visible = "".join(c for c in " ".join(cell.split()) if unicodedata.category(c) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFC", re.sub(r"""^="(.*)"$|^'([\d=+@-].*)$""", r"\1\2", visible))


def _workbook(path: Path) -> list[Rows]:
    content = BytesIO(limits.read_bytes(path, limits.MAX_ROSTER_MB))
    try:
        unzipped = sum(entry.file_size for entry in zipfile.ZipFile(content).infolist())
        if unzipped > _UNZIPPED_FACTOR * limits.MAX_ROSTER_MB * 1e6:
            raise QuizgenError(f"{path} is too large once unpacked. Save just this table as CSV UTF-8.")
        with warnings.catch_warnings(action="ignore"):  # openpyxl remarks on styles that it does not need
            sheets = zip(_visible_sheets(content, results=True), _visible_sheets(content, results=False), strict=True)
            return [_numbered(path, _calculated(path, results, typed)) for results, typed in sheets]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise QuizgenError(
            f"{path} cannot be opened as a workbook. Save it again as .xlsx, with no password."
        ) from error


def _visible_sheets(content: BytesIO, results: bool) -> Iterator[Any]:
    for sheet in openpyxl.load_workbook(content, read_only=True, data_only=results).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some exporters state them wrongly
            yield sheet


def _calculated(path: Path, results: Any, typed: Any) -> Iterator[list[str]]:
    """A program that writes a formula may store no result with it, and the cell would pass for an empty one."""
    for row, typed_row in zip(results.rows, typed.rows, strict=True):
        for cell, source in zip(row[:_MOST_COLUMNS], typed_row, strict=False):
            if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise QuizgenError(
                    f"{path}, cell {source.coordinate}: its formula has no stored result. "
                    "Open the file in a spreadsheet and save it."
                )
        yield [_shown(cell) for cell in row[:_MOST_COLUMNS]]


def _shown(cell: Any) -> str:
    """What the spreadsheet displays, which for a format like 000000 includes leading zeros."""
    value = cell.value
    if isinstance(value, int | float) and "%" in (cell.number_format or ""):
        return f"{100 * value:.10g}%"
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0)
    return "" if value is None else str(value)


def _numbered(path: Path, rows: Iterator[list[str]]) -> Rows:
    trimmed = ([cell.strip(" \t\xa0") for cell in row] for row in islice(rows, 2**20))
    filled = list(islice(((number, row) for number, row in enumerate(trimmed, start=1) if any(row)), _MOST_ROWS + 1))
    if len(filled) > _MOST_ROWS:
        raise QuizgenError(f"{path} has more than {_MOST_ROWS:,} rows. Keep only this exam's students.")
    return filled
