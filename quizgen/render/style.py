"""How roles and groups look. Groups differ in shape, dash and lightness, so a photocopy keeps them apart."""

from functools import cache

from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from quizgen.model.marks import Node, Points
from quizgen.render.drawing import INK, Pen

WHITE = "#ffffff"
ACCENT = "#c0262d"
_HIGHLIGHTER = "#e5636a"  # pale and broad, so that it differs from a black line in grey too
_SHADED = "#b8b8b8"
FRAME = Pen("#555555", width=0.5)
GRID = Pen("#c4c4c4", width=0.3)
ZERO_AXIS = Pen("#777777", width=0.5)

_SHAPES = "o^sDvp"
_AREA_CORRECTION = {"o": 1.0, "^": 1.18, "s": 0.86, "D": 0.82, "v": 1.18, "p": 1.12}
_FILLS = ("#1f5aa0", "#fbc36b", "#46a878", "#f3e3fa", "#a82a2a", "#9fdde6")
_EDGES = ("#12355f", "#7a4300", "#134a30", "#55267d", "#5e1414", "#0e5561")
_STROKES = ("#1f5aa0", "#b35f00", "#1c7a4d", "#6f35a0", "#a82a2a", "#0e6b7a")
# In grey, the first four are each at least 7% lighter or darker than the other three.
_TINTS = ("#c0d6f1", "#fffaf0", "#d8efe1", "#cbb1df", "#fde9e7", "#bfe6ed")
_DASHES = ((), (4.5, 2.5), (6, 2.2, 0.6, 2.2), (0.4, 2.4), (9, 3), (6, 2, 0.5, 2, 0.5, 2))
_LINES = {
    "main": (1.25, ()),
    "thin": (0.6, ()),
    "dashed": (0.75, (3, 2.4)),
    "dotted": (0.9, (0.2, 2)),
    "guide": (0.5, ()),
    "accent": (2.2, ()),
}
_NODE_SIZE = 19.0
# By the most points that a panel holds.
_POINT_SIZES = {24: 5.4, 60: 4.0, 160: 3.2, float("inf"): 2.5}
SMALL_POINT = 3.5  # points up to this size read as a cloud


def point_size(count: int) -> float:
    """The diameter of a data marker in a panel that holds `count` of them."""
    return next(size for most, size in _POINT_SIZES.items() if count <= most)


def marker_size(mark: Points, base: float) -> float:
    centre = 9.0 if mark.group is None else 8.0
    sizes = {"ring": base * 1.25 + 3.2, "centre": centre, "start": 8.0, "query": 11.0, "node": _NODE_SIZE}
    return sizes.get(mark.role, base)


def marker(mark: Points, base: float) -> tuple[Path, Pen]:
    group = mark.group
    size = marker_size(mark, base)
    shape = "o" if group is None else _SHAPES[group]
    fill, edge = ("#555555", "#222222") if group is None else (_FILLS[group], _EDGES[group])
    match mark.role:
        case "faint":
            return _outline(shape, size), Pen("#7d7d7d", "#c9c9c9", 0.35)
        case "noise":
            return _outline("x", size * 0.9), Pen(INK, width=0.6)
        case "ring":
            return _outline("o", size), Pen(ACCENT if mark.reveal else INK, width=0.9 if mark.reveal else 0.5)
        case "query":
            return _outline("*", size), Pen(INK, "#ffe14d", 0.7)
        case "node":
            return _outline("o", size), Pen(INK, WHITE if group is None else _TINTS[group], 0.8)
        case "centre" if group is None:
            return _outline("x", size * 0.85), Pen(ACCENT if mark.reveal else INK, width=1.5)
        case "centre":
            return _outline(shape, size), Pen(INK, fill, 1.4)
        case "start":
            return _outline("X" if group is None else shape, size), Pen(INK, WHITE, 0.9)
    return _outline(shape, size), Pen(edge, fill, 0.55 if base > SMALL_POINT else 0.4)


def node_pen(node: Node) -> Pen:
    plain = _SHADED if node.role == "shaded" else WHITE
    return Pen(ACCENT if node.reveal else INK, plain if node.group is None else _TINTS[node.group], 0.8)


def grey(shade: float) -> str:
    # Sixteen levels let points of one grey be stamped together.
    darkness = round(15 * min(1.0, max(0.0, shade)))
    return "#" + f"{15 - darkness:x}" * 6


def line_pen(role: str, group: int | None) -> Pen:
    width, dash = _LINES[role]
    if group is not None:
        return Pen(_STROKES[group], width=width, dash=_DASHES[group] if role == "main" else dash)
    return Pen({"guide": "#8c8c8c", "accent": _HIGHLIGHTER}.get(role, INK), width=width, dash=dash)


def region_pen(group: int | None) -> Pen:
    return Pen(fill="#e0e0e0" if group is None else _TINTS[group])


def bar_pen(group: int | None) -> Pen:
    return Pen(INK, "#8fb0d6" if group is None else _FILLS[group], 0.4)


@cache
def _outline(shape: str, size: float) -> Path:
    style = MarkerStyle(shape)
    scale = Affine2D().scale(size * _AREA_CORRECTION.get(shape, 1.0))
    path = style.get_path().transformed(style.get_transform() + scale)
    if shape in "^v":  # centre a triangle on its centroid, where the eye puts it
        path = path.transformed(Affine2D().translate(0, size * (0.19 if shape == "^" else -0.19)))
    return path
