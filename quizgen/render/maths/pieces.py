"""Cut a formula at the places where a line may break, and keep its colours."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import attrs

from quizgen.render.maths.formula import Formula
from quizgen.render.maths.layout import EM, Row, Stroke, lay_out, strokes
from quizgen.render.maths.spacing import CLOSERS, OPENERS, PRODUCTS, RELATIONS, SIGNS

# The reluctance to break after a symbol. Each bracket around it adds more than any of these.
_AT_RELATION, _AT_SUM, _AT_PRODUCT, _ANYWHERE, _PER_BRACKET = range(5)
_NEVER = 10**6
_JOINTS = PRODUCTS | {",", ";"}


@attrs.frozen
class _Symbol:
    """One thing in a formula's row, such as a letter with its scripts, or a fraction. Lengths are in ems."""

    left: float
    right: float
    ascent: float
    descent: float
    strokes: tuple[Stroke, ...]
    text: str
    reluctance: int


@attrs.frozen
class Piece:
    """`layers` holds what is drawn in each colour."""

    width: float
    ascent: float
    descent: float
    layers: dict[str, Formula]


@lru_cache(maxsize=2048)
def pieces(tex: str, display: bool, room: float, always_at_relations: bool = False) -> list[Piece]:
    """As few pieces as fit `room`, or come nearest to it."""
    symbols = _symbols(tex, display)
    if not symbols:
        return [Piece(0, 0, 0, {})]
    runs = _cut(symbols, _AT_RELATION) if always_at_relations else [symbols]
    return [_piece(fitted) for run in runs for fitted in _fitted(run, room)]


@lru_cache(maxsize=2048)
def _symbols(tex: str, display: bool) -> Sequence[_Symbol]:
    top = lay_out(tex, display)
    placed = list(_flattened(top, 0.0, depth=0))
    rights = [*(left for _, left, _ in placed[1:]), top.bbox.xmax / EM]
    symbols = []
    brackets = 0
    for index, (node, left, depth) in enumerate(placed):
        text = "".join(node.element.itertext())
        if text[:1] in OPENERS and node.mtag == "mo":
            brackets += 1
        elif text[:1] in CLOSERS:
            brackets = max(0, brackets - 1)
        following = "".join(placed[index + 1][0].element.itertext()) if index + 1 < len(placed) else ""
        reluctance = _reluctance(node, text, following, is_first=index == 0) + _PER_BRACKET * (brackets + depth)
        drawn = tuple(strokes(node, left, 0.0))
        ascent = node.bbox.ymax / EM
        descent = -node.bbox.ymin / EM
        symbols.append(_Symbol(left, rights[index], ascent, descent, drawn, text, reluctance))
    return symbols


def _flattened(node: Any, x: float, depth: int) -> Iterator[tuple[Any, float, int]]:
    """The nodes along the baseline, each with its x and the number of groups around it."""
    if type(node) is not Row or any(dy for _, dy in node.nodexy):
        yield node, x, max(0, depth - 1)
        return
    for (dx, _), child in zip(node.nodexy, node.nodes, strict=True):
        yield from _flattened(child, x + dx / EM, depth + 1 if len(node.nodes) > 1 else depth)


def _reluctance(node: Any, text: str, following: str, is_first: bool) -> int:
    if node.mtag == "mspace":
        return _AT_RELATION if node.width >= EM else _NEVER  # a \quad parts two statements
    if node.mtag == "mo" and not is_first:
        if text in RELATIONS and text not in "∣∥:":
            return _AT_RELATION
        if text in SIGNS:
            is_negation = node.element.get("lspace", "").startswith("0.0em")
            return _NEVER if is_negation else _AT_SUM
        if text in _JOINTS:
            return _AT_PRODUCT
    ends_a_factor = text[:1] in CLOSERS and following[:1] not in CLOSERS | RELATIONS | SIGNS | _JOINTS
    return _ANYWHERE if ends_a_factor or node.mtag in ("mfrac", "mtable", "mtext") else _NEVER


def _fitted(run: Sequence[_Symbol], room: float) -> Iterator[Sequence[_Symbol]]:
    least = min((symbol.reluctance for symbol in run[:-1]), default=_NEVER)
    if run[-1].right - run[0].left <= room or least >= _NEVER:
        yield run
        return
    for shorter in _cut(run, least):
        yield from _fitted(shorter, room)


def _cut(run: Sequence[_Symbol], reluctance: int) -> list[Sequence[_Symbol]]:
    ends = [index for index, symbol in enumerate(run[:-1], start=1) if symbol.reluctance <= reluctance]
    return [run[start:end] for start, end in zip([0, *ends], [*ends, len(run)], strict=True)]


def _piece(run: Sequence[_Symbol]) -> Piece:
    left = run[0].left
    width = run[-1].right - left
    ascent = max(symbol.ascent for symbol in run)
    descent = max(symbol.descent for symbol in run)
    by_colour: dict[str, list[Stroke]] = {}
    for symbol in run:
        for stroke in symbol.strokes:
            by_colour.setdefault(stroke[0], []).append(_moved(stroke, -left))
    text = "".join(symbol.text for symbol in run)
    layers: dict[str, Formula] = {}
    for colour, drawn in by_colour.items():
        layers[colour] = Formula.of(drawn, width, ascent, descent, "" if layers else text)
    return Piece(width, ascent, descent, layers)


def _moved(stroke: Stroke, by: float) -> Stroke:
    colour, glyph, rule = stroke
    if glyph:
        glyph = (glyph[0], glyph[1] + by, glyph[2], glyph[3])
    if rule:
        rule = (rule[0] + by, rule[1], rule[2], rule[3])
    return colour, glyph, rule
