"""Rows from an xlsx workbook, as the spreadsheet displays them."""

import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import openpyxl

from quizgen.errors import QuizgenError
from quizgen.exam.people.sheet import MOST_COLUMNS, Sheet, cell_text, filled_rows
from quizgen.exam.people.zipped import repacked

# Rows that state their number and hold no value. openpyxl would take minutes over a million of them.
_EMPTY_ROWS = re.compile(rb'(?:<row r="[^>]*+(?:(?<=/)>|>(?:<c [^>]*+(?:(?<=/)>|></c>))*+</row>)\s*+)++')
_LITERAL = re.compile(r'"[^"]*"|\\.')  # in a number format: text that is only printed, and scales nothing
_LAST_ROW = 2**20


def read_xlsx(path: Path, archive: ZipFile) -> list[Sheet]:
    content = repacked(path, archive, _without_empty_rows)
    sheets = []
    with warnings.catch_warnings(action="ignore"):  # openpyxl remarks on styles that it does not need
        pairs = zip(_visible_sheets(content, results=True), _visible_sheets(content, results=False), strict=True)
        for results, typed in pairs:
            sheets.append(Sheet(path, filled_rows(path, _calculated(path, results, typed)), results.title))
    return sheets


def _without_empty_rows(name: str, content: bytes) -> bytes:
    return _EMPTY_ROWS.sub(b"", content) if name.startswith("xl/worksheets/") else content


def _visible_sheets(content: BytesIO, results: bool) -> Iterator[Any]:
    for sheet in openpyxl.load_workbook(content, read_only=True, data_only=results).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some exporters state them wrongly
            yield sheet


def _calculated(path: Path, results: Any, typed: Any) -> Iterator[list[str]]:
    """A program that writes a formula may store no result with it, and the cell would pass for an empty one."""
    for _, row, typed_row in zip(range(_LAST_ROW), results.rows, typed.rows, strict=False):
        for cell, source in zip(row[:MOST_COLUMNS], typed_row, strict=False):
            if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise QuizgenError(
                    f"{path}, cell {source.coordinate}: its formula has no stored result. "
                    "Open the file in a spreadsheet and save it."
                )
        yield [_shown(cell) for cell in row[:MOST_COLUMNS]]


def _shown(cell: Any) -> str:
    """What the spreadsheet displays, which for a format like 000000 includes leading zeros."""
    text = cell_text(cell.value)
    if isinstance(cell.value, bool) or not isinstance(cell.value, int | float):
        return text
    number_format = cell.number_format or ""
    if "%" in _LITERAL.sub("", number_format):
        return f"{100 * cell.value:.10g}%"
    if re.fullmatch("0+", number_format) and "." not in text:
        return text.zfill(len(number_format))
    return text
