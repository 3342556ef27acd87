"""A drawing on a reportlab canvas, as vectors and embedded-font text."""

from collections.abc import Sequence
from functools import cache, lru_cache
from io import BytesIO

from matplotlib.path import Path
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from quizgen.render.drawing import Bitmap, Group, Item, Pen, Shape, Stamps, Text, segments
from quizgen.render.fonts import ROMAN, font

_OPERATORS = {1: "%.2f %.2f m", 2: "%.2f %.2f l", 4: "%.2f %.2f %.2f %.2f %.2f %.2f c"}  # by matplotlib's path codes
_PRIVATE_USE = 0xE000


def draw(canvas: Canvas, items: Sequence[Item]) -> None:
    for item in items:
        match item:
            case Shape():
                canvas.addLiteral(f"q {_pen(item.pen)} {_operators(item.path)} {_painting(item.pen)} Q")
            case Stamps():
                stamp = f"cm {_stamp(item.path)} {_painting(item.pen)} Q"
                copies = "\n".join(f"q 1 0 0 1 {x:.1f} {y:.1f} {stamp}" for x, y in item.positions.tolist())
                canvas.addLiteral(f"q {_pen(item.pen)}\n{copies} Q")
            case Text():
                _text(canvas, item)
            case Bitmap():
                canvas.drawImage(ImageReader(BytesIO(item.data)), 0, 0, item.width, item.height, mask="auto")
            case Group():
                clip = " 0 0 {:.2f} {:.2f} re W n".format(*item.clip) if item.clip else ""
                canvas.addLiteral(f"q 1 0 0 1 {item.x:.2f} {item.y:.2f} cm{clip}")
                draw(canvas, item.items)
                canvas.addLiteral("Q")


def _text(canvas: Canvas, text: Text) -> None:
    turn = "1 0 0 1" if text.upright else "0 1 -1 0"
    # Maths letters are reached through private-use codes, so readers are told what the text really is.
    actual = text.formula.text.encode("utf-16-be").hex()
    canvas.addLiteral(
        f"q {turn} {text.x:.2f} {text.y:.2f} cm {rgb(text.colour)} rg /Span <</ActualText <feff{actual}>>> BDC"
    )
    writer = canvas.beginText()
    current_size = 0.0
    for index, x, y, size in text.formula.glyphs:
        if size != current_size:
            writer.setFont(ROMAN, round(size * text.size, 2))
            current_size = size
        writer.setTextOrigin(round(x * text.size, 2), round(y * text.size, 2))
        writer.textOut(_character(index))
    canvas.drawText(writer)
    rules = ""
    for rule in text.formula.rules:
        rules += "{:.2f} {:.2f} {:.2f} {:.2f} re f ".format(*(length * text.size for length in rule))
    canvas.addLiteral(f"EMC {rules}Q")


@cache
def _characters() -> dict[int, str]:
    codes = font(ROMAN).face.charToGlyph
    return {glyph: chr(code) for code, glyph in sorted(codes.items(), reverse=True) if code < _PRIVATE_USE}


def _character(index: int) -> str:
    """reportlab embeds glyphs by 16-bit character, which stretched signs and italic letters lack."""
    if index not in _characters():
        face = font(ROMAN).face
        code = _PRIVATE_USE + index
        face.charToGlyph[code] = index
        face.charWidths[code] = face.hmetrics[index][0] * 1000 / face.unitsPerEm
        _characters()[index] = chr(code)
    return _characters()[index]


def _operators(path: Path) -> str:
    return " ".join(_OPERATORS[code] % tuple(values) if code in _OPERATORS else "h" for code, values in segments(path))


@lru_cache(maxsize=256)
def _stamp(path: Path) -> str:
    return _operators(path)


@cache
def rgb(colour: str) -> str:
    return " ".join(f"{channel / 255:.3g}" for channel in bytes.fromhex(colour[1:]))


@cache
def _pen(pen: Pen) -> str:
    stroke = f"{rgb(pen.stroke)} RG {pen.width} w 1 j 1 J [{' '.join(map(str, pen.dash))}] 0 d" if pen.stroke else ""
    return f"{stroke} {rgb(pen.fill)} rg" if pen.fill else stroke


def _painting(pen: Pen) -> str:
    """PDF's operator to stroke, to fill, or to do both."""
    if not pen.fill:
        return "S"
    return "B" if pen.stroke else "f"
