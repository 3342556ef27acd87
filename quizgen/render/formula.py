"""Typeset TeX, and short labels that contain it, into positioned glyphs of the maths font."""

import unicodedata
from functools import lru_cache
from typing import Any

import attrs
import ziamath
from ziamath import drawable
from ziamath.mathtable import AssembledGlyph
from ziamath.nodes import Mnode

from quizgen.errors import TextError
from quizgen.render import mathml
from quizgen.render.fonts import ROMAN, font, missing_glyph

# ziamath clamps script sizes in absolute units, so everything is set at one size and scaled.
_EM = 24.0
_SUBSCRIPT_DROP = 0.21
_ACCENTS = {"^": "\u02c6", "~": "\u02dc"}


@attrs.frozen
class Formula:
    """In ems from the baseline, y upwards. A glyph is (index, x, y, size) and a rule (x, y, width, height)."""

    glyphs: tuple[tuple[int, float, float, float], ...]
    rules: tuple[tuple[float, float, float, float], ...]
    width: float
    ascent: float
    descent: float
    text: str


@lru_cache(maxsize=2048)
def typeset(tex: str, display: bool = False) -> Formula:
    root = mathml.element(tex, display)
    del root.attrib["xmlns"]
    for node in root.iter():
        if node.tag == "mo" and node.text in _ACCENTS:
            node.text = _ACCENTS[node.text]
    glyphs: list[Any] = []
    rules: list[Any] = []
    try:
        top = ziamath.Math(root, size=_EM).node
        _collect(top, 0.0, 0.0, glyphs, rules)
    except TextError:
        raise
    except Exception as error:
        raise mathml.broken(tex, "it uses something that cannot be typeset. Write it more simply.") from error
    text = unicodedata.normalize("NFKC", "".join(root.itertext()))
    box = top.bbox
    return Formula(tuple(glyphs), tuple(rules), box.xmax / _EM, box.ymax / _EM, -box.ymin / _EM, text)


def _collect(node: Any, x: float, y: float, glyphs: list[Any], rules: list[Any]) -> None:
    if isinstance(node, Mnode):
        for (dx, dy), child in zip(node.nodexy, node.nodes, strict=False):
            if node.element.tag == "msub" and node.element[0].tag in ("mi", "mtext"):
                dy = min(dy, _SUBSCRIPT_DROP * node.glyphsize)  # as in TeX, a letter's tail does not lower it
            _collect(child, x + dx / _EM, y - dy / _EM, glyphs, rules)
    elif node.phantom:
        return
    elif isinstance(node, drawable.Glyph):
        if node.glyph.index == 0:
            raise missing_glyph(node.char, node.char)
        size, glyph = node.size / _EM, node.glyph
        if isinstance(glyph, AssembledGlyph):
            for piece, offset in zip(glyph.glyphs, glyph.offsets, strict=True):
                shift = node.funit_to_points(offset) / _EM
                glyphs.append((piece.index, x + shift * (not glyph.vert), y + shift * glyph.vert, size))
        elif glyph.operators:
            glyphs.append((glyph.index, x, y, size))
    elif isinstance(node, drawable.HLine):
        rules.append((x, y - node.lw / _EM, node.length / _EM, node.lw / _EM))
    elif isinstance(node, drawable.VLine):
        rules.append((x - node.lw / _EM / 2, y - node.height / _EM, node.lw / _EM, node.height / _EM))
    else:
        raise NotImplementedError(type(node).__name__)


def _plain(text: str) -> Formula:
    face, glyphs, x = font(ROMAN).face, [], 0.0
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
    glyphs: list[tuple[int, float, float, float]] = []
    rules: list[tuple[float, float, float, float]] = []
    left = 0.0
    for piece in pieces:
        glyphs += [(index, left + x, y, size) for index, x, y, size in piece.glyphs]
        rules += [(left + x, y, width, height) for x, y, width, height in piece.rules]
        left += piece.width
    ascent, descent = max(piece.ascent for piece in pieces), max(piece.descent for piece in pieces)
    spoken = unicodedata.normalize("NFKC", "".join(piece.text for piece in pieces))
    return Formula(tuple(glyphs), tuple(rules), left, ascent, descent, spoken)


def _emboldened(character: str) -> str:
    for first, last, bold in [("A", "Z", 0x1D400), ("a", "z", 0x1D41A), ("0", "9", 0x1D7CE)]:
        if first <= character <= last:
            return chr(bold + ord(character) - ord(first))
    return character
