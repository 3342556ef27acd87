"""Typeset TeX, and short labels that contain it, into positioned glyphs of the maths font."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import attrs

from quizgen.render.fonts import ROMAN, font, missing_glyph
from quizgen.render.maths.layout import EM, Glyph, Rule, Stroke, lay_out, strokes
from quizgen.render.maths.linear import as_line


@attrs.frozen
class Formula:
    """In ems from the baseline, y upwards."""

    glyphs: tuple[Glyph, ...]
    rules: tuple[Rule, ...]
    width: float
    ascent: float
    descent: float
    text: str

    @classmethod
    def of(cls, drawn: Iterable[Stroke], width: float, ascent: float, descent: float, text: str) -> "Formula":
        listed = list(drawn)
        glyphs = tuple(glyph for _, glyph, _ in listed if glyph)
        rules = tuple(rule for _, _, rule in listed if rule)
        return cls(glyphs, rules, width, ascent, descent, unicodedata.normalize("NFKC", text))


@lru_cache(maxsize=2048)
def typeset(tex: str, display: bool = False) -> Formula:
    top = lay_out(tex, display)
    text = as_line(top.element)
    return Formula.of(strokes(top, 0.0, 0.0), top.bbox.xmax / EM, top.bbox.ymax / EM, -top.bbox.ymin / EM, text)


def _plain(text: str) -> Formula:
    face = font(ROMAN).face
    glyphs = []
    x = 0.0
    for character in text:
        if not face.charToGlyph.get(ord(character)):
            raise missing_glyph(character, text)
        if character != " ":
            glyphs.append((face.charToGlyph[ord(character)], x, 0.0, 1.0))
        x += face.charWidths[ord(character)] / 1000
    return Formula(tuple(glyphs), (), x, 0.68, 0.0, text)


@lru_cache(maxsize=1024)
def label(text: str, bold: bool = False) -> Formula:
    """One line of plain text with `$TeX$`, for use inside a figure."""
    if bold:
        text = "".join(map(_emboldened, text))
    pieces = [typeset(piece) if index % 2 else _plain(piece) for index, piece in enumerate(text.split("$"))]
    glyphs: list[Glyph] = []
    rules: list[Rule] = []
    left = 0.0
    for piece in pieces:
        glyphs += [(index, left + x, y, size) for index, x, y, size in piece.glyphs]
        rules += [(left + x, y, width, height) for x, y, width, height in piece.rules]
        left += piece.width
    ascent = max(piece.ascent for piece in pieces)
    descent = max(piece.descent for piece in pieces)
    spoken = unicodedata.normalize("NFKC", "".join(piece.text for piece in pieces))
    return Formula(tuple(glyphs), tuple(rules), left, ascent, descent, spoken)


def _emboldened(character: str) -> str:
    for first, last, bold in [("A", "Z", 0x1D400), ("a", "z", 0x1D41A), ("0", "9", 0x1D7CE)]:
        if first <= character <= last:
            return chr(bold + ord(character) - ord(first))
    return character
