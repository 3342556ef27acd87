"""A drawing: what the painter makes and the PDF, SVG and PNG surfaces consume. In points, y upwards."""

from collections.abc import Iterable, Sequence
from functools import cache

import attrs
import numpy as np
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path

from quizgen.model.figure import View
from quizgen.numerics.arrays import Floats
from quizgen.render.fonts import MATH_FILE
from quizgen.render.maths.formula import Formula

MM = 72 / 25.4
INK = "#1a1a1a"
GLYPH_UNITS = 1000
_HEAD_LENGTH = 6.0
_HEAD_HALF_WIDTH = 2.3
_VERTICES_OF_A_CURVE = {int(Path.CURVE3): 2, int(Path.CURVE4): 3}


@attrs.frozen
class Pen:
    """Colours are "#rrggbb", or empty for none."""

    stroke: str = ""
    fill: str = ""
    width: float = 0.5
    dash: tuple[float, ...] = ()


@attrs.frozen(eq=False)
class Shape:
    path: Path
    pen: Pen


@attrs.frozen(eq=False)
class Stamps:
    """One small path, repeated at each position."""

    path: Path
    pen: Pen
    positions: Floats


@attrs.frozen
class Text:
    formula: Formula
    x: float
    y: float
    size: float
    colour: str = INK
    upright: bool = True


@attrs.frozen
class Bitmap:
    """A PNG or JPEG with its lower left corner at the origin."""

    data: bytes
    width: float
    height: float


@attrs.frozen
class Group:
    """Items moved by (x, y), and cut to a rectangle of the size `clip` at that place."""

    items: Sequence["Item"]
    x: float = 0.0
    y: float = 0.0
    clip: tuple[float, float] | None = None


Item = Shape | Stamps | Text | Bitmap | Group


@attrs.frozen
class Drawing:
    width: float
    height: float
    items: Sequence[Item]


def size_of(view: View) -> tuple[float, float]:
    width, height = view.size
    return width * MM, height * MM


def polylines(paths: Iterable[Floats | Sequence[tuple[float, float]]], closed: bool = False) -> Path:
    pieces = []
    for path in paths:
        vertices = np.asarray(path, dtype=float)
        if closed:
            vertices = np.vstack([vertices, vertices[:1]])
        codes = np.full(len(vertices), Path.LINETO)
        codes[0] = Path.MOVETO
        if closed:
            codes[-1] = Path.CLOSEPOLY
        pieces.append(Path(vertices, codes))
    return Path.make_compound_path(*pieces)


def rectangle(x: float, y: float, width: float, height: float) -> Path:
    return polylines([[(x, y), (x + width, y), (x + width, y + height), (x, y + height)]], closed=True)


def arrow(path: Floats, pen: Pen) -> list[Item]:
    """A polyline with a head at its end."""
    end = path[-1]
    distances = np.hypot(*(end - path).T)
    # The head points along a chord of its own length, and the stroke stops inside it.
    kept = path[: max(1, np.flatnonzero(distances >= _HEAD_LENGTH).max(initial=0) + 1)]
    length = float(distances[len(kept) - 1])
    if length == 0:
        return []
    along = (end - kept[-1]) / length * min(1.0, length / _HEAD_LENGTH) * (0.55 + 0.36 * pen.width)
    across = np.array([-along[1], along[0]]) * _HEAD_HALF_WIDTH
    neck = end - along * _HEAD_LENGTH
    head = np.array([end, neck + across, neck + along, neck - across])
    return [
        Shape(polylines([np.vstack([kept, neck + along])]), pen),
        Shape(polylines([head], closed=True), Pen(pen.stroke, pen.stroke, 0.3)),
    ]


def segments(path: Path) -> Iterable[tuple[int, list[float]]]:
    """Each step of a path as its matplotlib code and its coordinates."""
    if path.codes is None:
        return
    flat = np.asarray(path.vertices).ravel().tolist()
    codes = np.asarray(path.codes).tolist()
    index = 0
    while index < len(codes):
        count = _VERTICES_OF_A_CURVE.get(codes[index], 1)
        yield codes[index], flat[2 * index : 2 * (index + count)]
        index += count


@cache
def _outline_font() -> FT2Font:
    loaded = FT2Font(str(MATH_FILE))
    loaded.set_size(GLYPH_UNITS, 72)
    return loaded


@cache
def glyph_outline(index: int) -> Path:
    """A glyph of the maths font, `GLYPH_UNITS` to the em."""
    _outline_font().load_glyph(index, LoadFlags.NO_HINTING)  # type: ignore[arg-type]
    return Path(*_outline_font().get_path())
