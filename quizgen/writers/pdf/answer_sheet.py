"""Draw the answer sheet that `quizgen scan` reads."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.path import Path
from reportlab.graphics.barcode import qrencoder

from quizgen.model import answer_sheet as layout
from quizgen.model.answer_sheet import Area, Field
from quizgen.model.labels import fill
from quizgen.render.boxes import Box, column, row, rule, widened
from quizgen.render.drawing import MM, Pen, Shape, rectangle
from quizgen.writers.pdf.answer_areas import field
from quizgen.writers.pdf.document import MUTED, Document

_SOLID, _OUTLINE = Pen(fill="#000000"), Pen("#000000", width=0.55)
_TEXT_LEFT = layout.CORNER + 5

Placed = tuple[float, float, Box]


def answer_sheet_pages(document: Document) -> list[Box]:
    pages = layout.sheet_pages(document.exam.sheet, document.paper)
    return [_page(document, fields, number, len(pages)) for number, fields in enumerate(pages, start=1)]


def _page(document: Document, fields: Sequence[Field], number: int, count: int) -> Box:
    code = qrencoder.QRCode(None, qrencoder.QRErrorCorrectLevel.Q)
    code.addData(layout.qr_text(document.paper.code, number))
    code.make()
    shapes = [_modules(layout.QR_CODE, np.array(code.modules, dtype=bool))]
    for (x, y), bits in zip(layout.CORNERS, layout.CORNER_BITS, strict=True):
        black = np.pad(np.array(list(bits)).reshape(4, 4) == "0", 1, constant_values=True)
        shapes.append(_modules(Area(x, y, layout.CORNER, layout.CORNER), black))
    frames = [area for each in fields for line in each.lines for area in line.boxes()] + [f.change for f in fields]
    shapes.append(Shape(Path.make_compound_path(*map(_outline, frames)), _OUTLINE))
    placed = [*_heading(document, number, count), *(text for each in fields for text in _captions(document, each))]
    return Box(layout.WIDTH * MM, layout.HEIGHT * MM, [(x * MM, y * MM, box) for x, y, box in placed], shapes)


def _outline(area: Area) -> Path:
    return rectangle(area.x * MM, (layout.HEIGHT - area.y - area.height) * MM, area.width * MM, area.height * MM)


def _modules(area: Area, black: np.ndarray) -> Shape:
    size = area.width / len(black)
    cells = (Area(area.x + size * x, area.y + size * y, size, size) for y, x in np.argwhere(black).tolist())
    return Shape(Path.make_compound_path(*map(_outline, cells)), _SOLID)


def _heading(document: Document, number: int, count: int) -> Iterator[Placed]:
    text, labels, seat = document.text, document.labels, document.seat
    width = (layout.QR_CODE.x - _TEXT_LEFT - 6) * MM
    title = text.but(size=14, style="b").plain(fill(labels.answer_sheet, page=number, pages=count))
    caption = text.plain(labels.name, width / 2)
    who = text.but(size=12).plain(seat.caption)
    lines = [
        title,
        text.plain(document.exam.sheet.title),
        row([caption, field(width - caption.width - 5, content=who)], 5),
    ]
    yield _TEXT_LEFT, 0, column([line.shrunk_to(width) for line in lines], 1)
    yield 0, 25, text.but(size=9.5).plain(labels.how_to_mark, layout.WIDTH * MM).shrunk_to(layout.WIDTH * MM, 15 * MM)


def _captions(document: Document, each: Field) -> Iterator[Placed]:
    small, area = document.text.but(size=7.5), each.area
    yield area.x, area.y - layout.FIELD_GAP / 2 - 0.3, rule(area.width * MM, 0.3, "#a0a0a0")
    if each.answer is None:
        yield area.x, area.y + 2, small.but(style="b").plain(document.labels.student_id, 11 * MM).shrunk_to(10 * MM)
    else:
        yield area.x, area.y + 2.4, document.text.but(style="b").plain(each.name).shrunk_to(8 * MM)
    change = small.but(size=6, colour=MUTED).plain(document.labels.change)
    yield each.change.x, each.change.y + each.change.height, widened(change, each.change.width * MM, 0.5)
    for line in each.lines:
        if line.caption:
            yield line.x - 9, line.y + 0.3, widened(small.but(colour=MUTED).plain(line.caption), 7.6 * MM, 1.0)
        for value, box in zip(line.values, line.boxes(), strict=True) if line.headed else ():
            yield (
                box.x,
                box.y - layout.HEADING - 0.3,
                widened(small.plain(value.replace("-", "−")), box.width * MM, 0.5),
            )
