"""Draw the answer sheet that `quizgen scan` reads."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.path import Path

from quizgen.model import answer_sheet as layout
from quizgen.model.answer_sheet import Area, BoxRow, Field
from quizgen.model.answer_sheet.geometry import FIELD_GAP, MAIN_CODE
from quizgen.model.answers import Numeric
from quizgen.model.labels import Labels, fill
from quizgen.model.page_identity import PageIdentity
from quizgen.model.results import columns, part_in, question_in
from quizgen.render.boxes import Box, column, row, rule, widened
from quizgen.render.drawing import MM, Pen, Shape, rectangle
from quizgen.writers.pdf.answer_areas import field
from quizgen.writers.pdf.codes import qr_modules, square_of
from quizgen.writers.pdf.document import MUTED, Document

_FRAME_WEIGHT = 0.55
_TEXT_LEFT = layout.CORNER + 5
_INSTRUCTIONS_TOP = 25.0
_POINT = 1.0  # the side of the decimal point between two boxes to write in

# Millimetres from the left and from the top, and what is put there.
Placed = tuple[float, float, Box]


def answer_sheet_pages(document: Document) -> list[Box]:
    pages = layout.sheet_pages(document.exam.sheet, document.paper)
    return [_page(document, fields, number, len(pages)) for number, fields in enumerate(pages, start=1)]


def printed_fields(document: Document, fields: Sequence[Field]) -> Box:
    """A page's boxes and their captions, which is what the scanner has to tell from a student's ink."""
    frames = Path.make_compound_path(*(_outline(area) for each in fields for area in each.frames()))
    shapes = [Shape(frames, Pen("#000000", width=_FRAME_WEIGHT * fields[0].zoom))]
    mark = _comma if document.labels.decimal_mark == "," else _outline
    points = [mark(area) for each in fields for area in _decimal_point(each)]
    if points:
        shapes.append(Shape(Path.make_compound_path(*points), Pen(fill="#000000")))
    captions = [caption for each in fields for caption in _captions(document, each)]
    return Box(layout.WIDTH * MM, layout.HEIGHT * MM, _in_points(captions), shapes)


def sheet_title(document: Document, number: int, count: int) -> Placed:
    title = fill(document.labels.answer_sheet, page=number, pages=count)
    return _TEXT_LEFT, 0, document.text.but(size=14 * _heading_zoom(document), style="b").plain(title)


def _page(document: Document, fields: Sequence[Field], number: int, count: int) -> Box:
    version = document.exam.sheet.layout
    code = qr_modules(PageIdentity(version, document.paper.code, number).text, sturdy=True)
    placed = [(area.x, area.y, square_of(code, area.width * MM)) for area in layout.LAYOUTS[version].codes]
    for (x, y), bits in zip(layout.CORNERS, layout.CORNER_BITS, strict=True):
        black = np.pad(np.array(list(bits)).reshape(4, 4) == "0", 1, constant_values=True)
        placed.append((x, y, square_of(black, layout.CORNER * MM)))
    placed.append(_heading(document, number, count))
    if number == 1 or version == 1:
        placed.append(_instructions(document, fields[0]))
    placed.append((0, 0, printed_fields(document, fields)))
    return Box(layout.WIDTH * MM, layout.HEIGHT * MM, _in_points(placed))


def _in_points(placed: Sequence[Placed]) -> list[tuple[float, float, Box]]:
    return [(x * MM, y * MM, box) for x, y, box in placed]


def _outline(area: Area) -> Path:
    return rectangle(area.x * MM, (layout.HEIGHT - area.bottom) * MM, area.width * MM, area.height * MM)


def _comma(point: Area) -> Path:
    """The decimal point, with a tail."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0.35, 2.1), (0, 2.1), (0.35, 1), (0, 1), (0, 0)])
    x, y = (corners * (point.width, point.height) + (point.x, point.y)).T
    return Path(np.column_stack([x, layout.HEIGHT - y]) * MM, closed=True)


def _heading_zoom(document: Document) -> float:
    """In large print, the heading grows as far as the room beside the QR code allows."""
    return min(document.zoom, 1.25)


def _heading(document: Document, number: int, count: int) -> Placed:
    zoom = _heading_zoom(document)
    text = document.text.but(size=document.text.size * zoom)
    width = (MAIN_CODE.x - _TEXT_LEFT - 6) * MM
    x, y, title = sheet_title(document, number, count)
    caption = text.plain(document.labels.name, width / 2)
    who = text.but(size=12 * zoom).plain(document.seat.caption)
    lines = [
        title,
        text.plain(document.exam.sheet.title),
        row([caption, field(width - caption.width - 5, content=who)], 5),
    ]
    return x, y, column([line.shrunk_to(width) for line in lines], 1)


def _instructions(document: Document, first: Field) -> Placed:
    labels = document.labels
    usual = Labels()
    paragraphs = [labels.how_to_mark]
    # An exam file that translates the first paragraph alone must not get the second in English.
    is_left_out = labels.how_to_mark != usual.how_to_mark and labels.how_to_write == usual.how_to_write
    if document.exam.sheet.layout > 1 and not is_left_out:
        paragraphs.append(labels.how_to_write)
    if cells := [column.name for column in columns(document.paper) if column.name != part_in(column.name)]:
        paragraphs[-1] += " " + fill(labels.how_to_enter_cells, name=cells[0], question=question_in(cells[0]))
    width = layout.WIDTH * MM
    text = document.text.but(size=9.5 * first.zoom)
    lines = column([text.plain(paragraph, width) for paragraph in paragraphs])
    top = _INSTRUCTIONS_TOP * _heading_zoom(document)
    return 0, top, lines.shrunk_to(width, (first.area.y - top - 3 * first.zoom) * MM)


def _decimal_point(each: Field) -> Iterator[Area]:
    """It stands beside the box for the units, as it would after that digit."""
    if isinstance(each.answer, Numeric) and each.answer.decimals:
        for line in each.lines:
            if line.caption == "1" and line.written:
                side = _POINT * each.zoom
                yield Area(line.written.right + 0.35 * side, line.written.bottom - 0.8 * side, 0.8 * side, 0.8 * side)


def _captions(document: Document, each: Field) -> Iterator[Placed]:
    zoom = each.zoom
    area = each.area
    small = document.text.but(size=7.5 * zoom)
    is_first_layout = document.exam.sheet.layout == 1
    yield area.x, area.y - (FIELD_GAP / 2 + 0.3) * zoom, rule(area.width * MM, 0.3 * zoom, "#a0a0a0")
    if each.answer is None:
        name = small.but(style="b").plain(document.labels.student_id, 11 * MM * zoom)
        down, width = (2.0, 10.0) if is_first_layout else (-0.4, 10.5)
    else:
        name = document.text.but(size=document.text.size * zoom, style="b").plain(each.name)
        down, width = (2.4, 8.0) if is_first_layout else (-0.6, 7.5)
    yield area.x, area.y + down * zoom, name.shrunk_to(width * MM * zoom)
    change = small.but(size=6 * zoom, colour=MUTED).plain(document.labels.change)
    yield each.change.x, each.change.bottom, widened(change, each.change.width * MM, 0.5)
    for line in each.lines:
        yield from _line_captions(document, line)


def _line_captions(document: Document, line: BoxRow) -> Iterator[Placed]:
    zoom = line.zoom
    small = document.text.but(size=7.5 * zoom)
    if line.caption:
        end = line.written.x - 0.7 * zoom if line.written else line.x - 1.4 * zoom
        width = 7.6 * zoom
        caption = small.but(colour=MUTED).plain(document.labels.for_number(line.caption))
        yield end - width, line.y + 0.3 * zoom, widened(caption, width * MM, 1.0)
    if line.headed:
        for value, box in zip(line.values, line.boxes(), strict=True):
            letter = widened(small.plain(value.replace("-", "−")), box.width * MM, 0.5)
            yield box.x, box.y - (layout.HEADING + 0.3) * zoom, letter
