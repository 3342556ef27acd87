"""Lay out MathML with ziamath, and read the positions of its glyphs and rules. Lengths are in ems, y upwards."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

import ziamath
from ziafont.fonttypes import BBox
from ziamath import drawable, operators
from ziamath.mathtable import AssembledGlyph
from ziamath.nodes import Mnode, mrow, mspace

from quizgen.render.fonts import missing_glyph
from quizgen.render.maths import mathml
from quizgen.render.maths.repairs import ruled_sides
from quizgen.render.maths.tokens import broken

# ziamath clamps script sizes in absolute units, so everything is set at one size and scaled.
EM = 24.0
_ZIAMATH_EM = 1.333  # what it takes "1em" to be
_SUBSCRIPT_DROP = 0.21
_RULE = 0.05
_CELL_MARGIN = 0.2
_LEFT_UPRIGHT = set("ϵϑϕϱϖϰ")  # by ziamath, unlike the other small Greek letters

Glyph = tuple[int, float, float, float]  # index, x, y, size
Rule = tuple[float, float, float, float]  # x, y, width, height
Stroke = tuple[str, Glyph | None, Rule | None]  # a colour, and one of the two


class Row(mrow.Mrow, tag="mrow"):
    """Takes the place of ziamath's row, which lays out each child twice and so doubles the time at every level."""

    def _setup_single_line(self, line: list[Element], **settings: Any) -> None:
        children = [child for child in line if child.tag != "mo" or (child.text or "").strip()]
        for child in children:
            self.nodes.append(Mnode.fromelement(child, parent=self, **settings | {"rowymin": 0, "rowymax": 0}))
        rigid = [node.bbox for node, child in zip(self.nodes, children, strict=True) if not _stretches(child)]
        settings["rowymin"] = min((box.ymin for box in rigid), default=0)
        settings["rowymax"] = max((box.ymax for box in rigid), default=0)
        for index, child in enumerate(children):
            if _stretches(child):
                self.nodes[index] = Mnode.fromelement(child, parent=self, **settings)
        x = 0.0
        boxes = []
        for node in self.nodes:
            self.nodexy.append((x, 0))
            boxes.append(BBox(x + node.bbox.xmin, x + node.bbox.xmax, node.bbox.ymin, node.bbox.ymax))
            x += node.xadvance()
        self._xadvance = x
        lefts, rights, bottoms, tops = zip(*boxes or [BBox(0, 0, 0, 0)], strict=True)
        self.bbox = BBox(min(lefts), max(0, *rights), min(bottoms), max(tops))


class _Padded(mspace.Mpadded, Row, tag="mpadded"):
    """ziamath finds this class and the next by their tags, and so lays their content out as a `Row`."""


class _Phantom(mspace.Mphantom, Row, tag="mphantom"):
    pass


def _stretches(node: Element) -> bool:
    if node.tag != "mo" or "minsize" in node.attrib:
        return False
    settings = {**operators.get_params((node.text or "").strip(), node.get("form", "infix")), **node.attrib}
    return bool(settings.get("stretchy", "false") != "false")


@lru_cache(maxsize=64)
def lay_out(tex: str, display: bool) -> Any:
    """The top of ziamath's tree of nodes."""
    root = mathml.element(tex, display)
    del root.attrib["xmlns"]
    for node in root.iter():
        _adapt(node, tex)
    try:
        return ziamath.Math(root, size=EM).node
    except Exception as error:
        raise broken(tex, "it uses something that cannot be typeset. Write it more simply.") from error


def _adapt(node: Element, tex: str) -> None:
    if node.tag == "mi" and node.text in _LEFT_UPRIGHT:
        node.attrib.setdefault("mathvariant", "italic")
    elif node.tag == "mtext" and node.text:
        node.text = node.text.replace("-", "\N{HYPHEN}")  # or it is drawn as a dash
    elif node.tag == "mtext":
        node.tag = "mrow"
    elif node.get("largeop") == "false":
        node.set("displaystyle", "false")  # or ziamath would put the limits above and below
    elif "diagonal" in node.get("notation", ""):
        raise broken(tex, r"\cancel cannot be printed. Say in words what cancels, or use \sout.")
    for name in ("minsize", "maxsize", "lspace", "rspace"):
        if node.get(name, "").endswith("em") and node.tag == "mo":
            node.set(name, f"{float(node.attrib[name].removesuffix('em')) / _ZIAMATH_EM}em")


def strokes(node: Any, x: float, y: float) -> Iterator[Stroke]:
    if isinstance(node, Mnode):
        for (dx, dy), child in zip(node.nodexy, node.nodes, strict=False):
            if node.element.tag == "msub" and node.element[0].tag in ("mi", "mtext"):
                dy = min(dy, _SUBSCRIPT_DROP * node.glyphsize)  # as in TeX, a letter's tail does not lower it
            yield from strokes(child, x + dx / EM, y - dy / EM)
        if node.mtag == "mtable":
            yield from ((node.style.mathcolor, None, rule) for rule in _table_rules(node, x, y))
    elif node.phantom:
        return
    elif isinstance(node, drawable.Glyph):
        yield from ((node.style.mathcolor, glyph, None) for glyph in _glyphs(node, x, y))
    else:
        yield from ((node.style.mathcolor, None, rule) for rule in _rules(node, x, y))


def _glyphs(node: Any, x: float, y: float) -> Iterator[Glyph]:
    glyph = node.glyph
    size = node.size / EM
    if glyph.index == 0:
        raise missing_glyph(node.char, node.char)
    if isinstance(glyph, AssembledGlyph):
        for piece, offset in zip(glyph.glyphs, glyph.offsets, strict=True):
            shift = node.funit_to_points(offset) / EM
            yield (piece.index, x, y + shift, size) if glyph.vert else (piece.index, x + shift, y, size)
    elif glyph.operators:
        yield glyph.index, x, y, size


def _rules(node: Any, x: float, y: float) -> list[Rule]:
    weight = node.lw / EM
    if isinstance(node, drawable.HLine):
        return [(x, y - weight, node.length / EM, weight)] if weight else []
    if isinstance(node, drawable.VLine):
        return [(x - weight / 2, y - node.height / EM, weight, node.height / EM)]
    return list(_frame(x, y, x + node.width / EM, y + node.height / EM).values())


def _frame(left: float, bottom: float, right: float, top: float) -> dict[str, Rule]:
    return {
        "top": (left, top, right - left + _RULE, _RULE),
        "bottom": (left, bottom, right - left + _RULE, _RULE),
        "left": (left, bottom, _RULE, top - bottom),
        "right": (right, bottom, _RULE, top - bottom),
    }


def _table_rules(table: Any, x: float, y: float) -> Iterator[Rule]:
    """ziamath draws none, so they go midway between the cells."""
    places = [(row, column) for row, cells in enumerate(table.element) for column in range(len(cells))]
    if not any(ruled_sides(cell.element) for cell in table.nodes):
        return
    across: dict[int, list[float]] = {}
    down: dict[int, list[float]] = {}
    for (row, column), (dx, dy), cell in zip(places, table.nodexy, table.nodes, strict=True):
        across.setdefault(column, []).extend([x + dx / EM, x + (dx + cell.bbox.xmax) / EM])
        down.setdefault(row, []).extend([(dy - cell.bbox.ymax) / EM, (dy - cell.bbox.ymin) / EM])
    lefts = _edges(list(across.values()))
    tops = [y - edge for edge in _edges(list(down.values()))]
    for (row, column), cell in zip(places, table.nodes, strict=True):
        frame = _frame(lefts[column], tops[row + 1], lefts[column + 1], tops[row])
        yield from (frame[side] for side in ruled_sides(cell.element))


def _edges(extents: list[list[float]]) -> list[float]:
    between = [(max(first) + min(second)) / 2 for first, second in pairwise(extents)]
    return [min(extents[0]) - _CELL_MARGIN, *between, max(extents[-1]) + _CELL_MARGIN]
