"""A figure's legend, read from its marks."""

import attrs
from matplotlib.path import Path

from quizgen.model.figure import Figure, View
from quizgen.model.marks import Arrow, Bars, Cells, Edge, Ellipse, Lines, Mark, Node, Points, Region
from quizgen.render import style
from quizgen.render.drawing import MM, Drawing, Group, Shape, rectangle
from quizgen.render.painter import paint

_HEIGHT = 12.0
_LINE_WIDTH = 20.0
_POINT_SIZE = 4.6
_IN_POINTS = View((0, 72), (0, 72), (72 / MM, 72 / MM))  # a data unit is a point on paper

# A mark of each look, by its group and its role.
_Looks = dict[tuple[object, ...], Mark]


def legend_entries(figure: Figure) -> list[tuple[Drawing, str]]:
    """One swatch per legend text, showing each look that the text is attached to."""
    by_text: dict[str, _Looks] = {}
    marks = [mark for panel in figure.panels for mark in panel.marks if mark.legend]
    for mark in sorted(marks, key=lambda mark: mark.reveal):
        looks = by_text.setdefault(mark.legend, {})
        looks.setdefault((mark.group or 0, getattr(mark, "role", "")), mark)
    # A tint with no legend of its own joins the points of its group, whose class it predicts.
    named = {mark.group for mark in marks if isinstance(mark, Region)}
    tints = {mark.group: mark for panel in figure.panels for mark in panel.find(Region) if mark.group not in named}
    for looks in by_text.values():
        first, *others = looks.values()
        if not others and isinstance(first, Points) and first.group is not None and first.group in tints:
            looks[first.group, "tint"] = tints[first.group]
    return [(_swatches(looks), text) for text, looks in by_text.items()]


def _swatches(looks: _Looks) -> Drawing:
    items = []
    x = 0.0
    for look in sorted(looks):
        swatch = _swatch(looks[look])
        items.append(Group(swatch.items, x))
        x += swatch.width + 1
    return Drawing(x - 1, _HEIGHT, items)


def _swatch(mark: Mark) -> Drawing:
    width = _LINE_WIDTH
    middle = _HEIGHT / 2
    sample: Mark
    match mark:
        case Points() if len(mark.shade):
            sample = attrs.evolve(mark, xy=[(3, middle), (10, middle), (17, middle)], shade=[0, 0.5, 1], names=())
        case Points():
            width = min(style.marker_size(mark, _POINT_SIZE), _HEIGHT) + 2
            role = "start" if mark.role == "node" else mark.role
            sample = attrs.evolve(mark, xy=[(width / 2, middle)], names=(), role=role)
        case Lines() | Ellipse():
            sample = Lines([[(1, middle), (width - 1, middle)]], mark.role, group=mark.group)
        case Arrow():
            sample = attrs.evolve(mark, start=(1, middle), end=(width - 1, middle))
        case Edge():
            sample = Arrow((1, middle), (width - 1, middle), mark.role, group=mark.group)
        case Node():
            outline = rectangle(1, 2, 10, 8) if mark.role == "box" else Path.circle((6, middle), 4.5)
            return Drawing(12, _HEIGHT, [Shape(outline, style.node_pen(mark))])
        case Cells():
            pens = [attrs.evolve(style.FRAME, fill=style.grey(shade)) for shade in (0, 0.5, 1)]
            squares = [Shape(rectangle(1 + 7 * place, 2.5, 7, 7), pen) for place, pen in enumerate(pens)]
            return Drawing(23, _HEIGHT, squares)
        case _:
            pen = style.bar_pen(mark.group) if isinstance(mark, Bars) else style.region_pen(mark.group)
            edged = attrs.evolve(pen, stroke="#888888", width=0.3) if isinstance(mark, Region) else pen
            return Drawing(14, _HEIGHT, [Shape(rectangle(1, 2.5, 12, 7), edged)])
    return Drawing(width, _HEIGHT, paint(sample, _IN_POINTS, _POINT_SIZE))
