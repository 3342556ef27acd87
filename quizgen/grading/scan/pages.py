"""What one scanned page says."""

import re
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from quizgen.grading.identify import Register
from quizgen.grading.scan.images import Pixels, UnreadablePage, load_page
from quizgen.grading.scan.locate import FlatSheet, flatten, is_blank
from quizgen.grading.scan.marks import Doubt, SheetReader
from quizgen.grading.scan.readings import BLANK, READ, UNREADABLE, Cell, Reading
from quizgen.model import answer_sheet as layout
from quizgen.model.answer_sheet import STUDENT, Area, Field
from quizgen.model.record import INDEX, Record
from quizgen.model.results import NO_ANSWER

_QR_TEXT = re.compile(rf"{layout.LAYOUT}:([\w-]+):([1-9][0-9]?[0-9]?)")
_HEADING = Area(0, 0, layout.WIDTH, 24)
_THUMBNAIL = 700


def read_page(folder: Path, path: Path, index: int) -> Reading:
    source, pixels = f"{path.name}, page {index + 1}", None
    try:
        pixels = load_page(path, index)
        return Reading(source, BLANK) if is_blank(pixels) else _read_sheet(folder, source, pixels)
    except UnreadablePage as error:
        return Reading(source, UNREADABLE, str(error), b"" if pixels is None else _jpeg(pixels))


@lru_cache(maxsize=1)
def _exam_in(folder: Path, modified: int) -> tuple[Record, Register]:
    """Opened once by each worker. `modified` is part of the cache key, since workers outlive a batch."""
    record = Record.open(folder)
    return record, Register(record.index)


def _read_sheet(folder: Path, source: str, pixels: Pixels) -> Reading:
    sheet, text = flatten(pixels)
    record, register = _exam_in(folder, (folder / INDEX).stat().st_mtime_ns)
    found = _QR_TEXT.fullmatch(text)
    listed = register.find_paper(found[1]) if found else None
    pages = layout.sheet_pages(record.exam.sheet, record.paper(listed)) if listed else []
    if not found or not listed or int(found[2]) > len(pages):
        raise UnreadablePage("It belongs to another exam or build. Scan it into that folder.")
    fields = pages[int(found[2]) - 1]
    reader, cells = SheetReader(sheet, fields), {STUDENT: Cell(listed.seat.student_id)}
    for field in fields:
        try:
            value = reader.read(field)
            cells[field.name] = Cell(value if field.answer else _student(value, field, register))
        except Doubt as doubt:
            cells[field.name] = Cell("", str(doubt), _crop(sheet, field.area))
    heading = _crop(sheet, _HEADING) if cells[STUDENT].doubt else b""
    return Reading(source, READ, "", heading, listed.code, int(found[2]), cells)


def _student(digits: str, grid: Field, register: Register) -> str:
    if digits == NO_ANSWER:
        raise Doubt("No ID is marked.")
    if register.roster:
        if not (seat := register.student(digits)):
            raise Doubt(f"The ID {digits} is not on the roster.")
        return seat.student_id
    if len(digits) < len(grid.lines):
        raise Doubt(f"The ID {digits} has fewer than {len(grid.lines)} digits.")
    return digits


def _crop(sheet: FlatSheet, area: Area) -> bytes:
    return _jpeg((255 * (1 - sheet.cut(area, 2))).astype(np.uint8))


def _jpeg(pixels: Pixels) -> bytes:
    image, file = Image.fromarray(pixels), BytesIO()
    image.thumbnail((_THUMBNAIL, _THUMBNAIL))
    image.save(file, "JPEG", quality=70)
    return file.getvalue()
