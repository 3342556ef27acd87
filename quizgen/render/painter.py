"""Paint a panel's marks. One painter serves PDF, SVG and PNG."""

from collections.abc import Iterator
from io import BytesIO

import attrs
import numpy as np
import PIL.Image

from quizgen.model.figure import Panel, View
from quizgen.model.marks import Arrow, Bars, Cells, Ellipse, Image, Label, Lines, Mark, Picture, Points, Region
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import resample
from quizgen.render import names, style
from quizgen.render.cells import paint_cells
from quizgen.render.drawing import INK, MM, Bitmap, Item, Pen, Shape, Stamps, arrow, polylines, size_of
from quizgen.render.graphs import paint_graph

# From the bottom up, by kind or role. A cloud of data goes under lines and centres, and a few large points over them.
_BACKGROUND = (Picture, Image, Cells, Region, Bars, "guide")
_MIDDLE = ("faint", "data", "noise", Lines, Ellipse, "ring", Arrow)
_LAYERS = (*_BACKGROUND, *_MIDDLE, "centre", "large data", "other", Label)
# Where along a line its name may stand, in order of preference.
_STATIONS = np.array([0.97, 0.03, 0.9, 0.1, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4, 0.5])


def paint_marks(panel: Panel) -> tuple[list[Item], list[Item]]:
    """What goes under the grid lines and what goes over them, from the panel's lower left corner."""
    base = style.point_size(sum(len(panel.points(role)) for role in ("data", "faint", "noise")))
    # A fixed order, so that a file's structure cannot tell which mark the author added first.
    marks = sorted(panel.marks, key=lambda mark: (_layer(mark, base), getattr(mark, "name", ""), mark.group or 0))
    under = [item for mark in marks if isinstance(mark, Region) for item in paint(mark, panel.view, base)]
    over = [item for mark in marks if not isinstance(mark, Region) for item in paint(mark, panel.view, base)]
    over += paint_graph(panel)
    if wanted := [name for mark in marks for name in _names(mark, panel.view, base)]:
        ink = np.vstack([_ink(mark, panel.view, base) for mark in marks])
        over += names.place(wanted, ink, size_of(panel.view))
    return under, over


def _layer(mark: Mark, base: float) -> int:
    place: object = type(mark)
    match mark:
        case Points(role="data") if base > style.SMALL_POINT:
            place = "large data"
        case Points(role="centre" | "start"):
            place = "centre"
        case Points():
            place = mark.role
        case _ if getattr(mark, "role", "") == "guide":
            place = "guide"
    return _LAYERS.index(place if place in _LAYERS else "other")


def paint(mark: Mark, view: View, base: float) -> list[Item]:
    """`base` is the size of a data point."""
    match mark:
        case Points():
            return list(_points(mark, view.mm(mark.xy) * MM, base))
        case Lines() | Ellipse():
            paths = _paths(mark, view)
            return [Shape(polylines(paths), style.line_pen(mark.role, mark.group))] if paths else []
        case Region():
            rings = [view.mm(ring) * MM for ring in mark.paths]
            return [Shape(polylines(rings, closed=True), style.region_pen(mark.group))] if rings else []
        case Arrow():
            return arrow(_paths(mark, view)[0], style.line_pen(mark.role, mark.group))
        case Bars():
            half = mark.width / 2
            boxes = [view.mm([(x - half, 0), (x + half, 0), (x + half, y), (x - half, y)]) * MM for x, y in mark.xy]
            return [Shape(polylines(boxes, closed=True), style.bar_pen(mark.group))]
        case Image():
            return [Bitmap(_png(mark.pixels), *size_of(view))]
        case Picture():
            return [Bitmap(mark.png, *size_of(view))]
        case Label():
            x, y = view.mm(mark.xy) * MM
            return names.centred(mark.text, x, y, names.SIZE, style.ACCENT if mark.reveal else INK, backed=True)
        case Cells():
            return paint_cells(mark, view)
    return []  # nodes and edges are painted together


def _points(mark: Points, positions: Floats, base: float) -> Iterator[Item]:
    path, pen = style.marker(mark, base)
    order = np.lexsort(positions.T)
    if len(mark.shade):
        greys = np.array([style.grey(shade) for shade in mark.shade])
        for grey in sorted(set(greys), reverse=True):
            shaded = attrs.evolve(pen, stroke="#444444", fill=str(grey))
            yield Stamps(path, shaded, positions[order[greys[order] == grey]])
    elif len(positions):
        if mark.role == "centre" and mark.group is None:
            yield Stamps(path, Pen(style.WHITE, width=2.7), positions[order])
        yield Stamps(path, pen, positions[order])
    if mark.role == "node":
        for text, (x, y) in zip(mark.names, positions, strict=False):
            yield from names.centred(text, x, y, names.SIZE, INK)


def _png(pixels: Floats) -> bytes:
    image = PIL.Image.fromarray(np.round(255 * (1 - pixels.clip(0, 1))).astype(np.uint8))
    # Enlarged here, because viewers would blur the pixels.
    factor = max(1, 256 // max(image.size))
    file = BytesIO()
    image.resize((image.width * factor, image.height * factor), PIL.Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()


def _paths(mark: Lines | Ellipse | Arrow, view: View) -> list[Floats]:
    if isinstance(mark, Arrow):
        return [view.mm([mark.start, mark.end]) * MM]
    return [view.mm(path) * MM for path in (mark.paths if isinstance(mark, Lines) else [mark.outline()])]


def visible_samples(mark: Lines | Ellipse | Arrow, view: View, inset: float = 0.0) -> Floats:
    samples = np.vstack([np.empty((0, 2)), *(resample(path, 2.0) for path in _paths(mark, view))])
    return np.asarray(samples[((samples >= inset) & (samples <= np.array(view.size) * MM - inset)).all(axis=1)])


def _ink(mark: Mark, view: View, base: float) -> Floats:
    """A row (x, y, radius) for each spot that a name should keep clear of."""
    spots: Floats = np.empty((0, 2))
    radius = 0.0
    if isinstance(mark, Points):
        spots = view.mm(mark.xy) * MM
        radius = style.marker_size(mark, base) / 2
    elif isinstance(mark, Lines | Ellipse | Arrow):
        spots = visible_samples(mark, view)
        radius = 0.0 if mark.role == "guide" else 1.0
    elif isinstance(mark, Label):
        spots = view.mm([mark.xy]) * MM
        radius = names.SIZE
    return np.column_stack([spots, np.full(len(spots), radius)])


def _names(mark: Mark, view: View, base: float) -> Iterator[names.Name]:
    colour = style.ACCENT if mark.reveal else INK
    if isinstance(mark, Points) and mark.role != "node":
        radius = style.marker_size(mark, base) / 2 + 0.6
        for text, position in sorted(zip(mark.names, view.mm(mark.xy) * MM, strict=False), key=lambda pair: pair[0]):
            if text:
                yield names.Name(text, position[None], radius, colour)
    elif isinstance(mark, Arrow) and mark.name:
        start, end = _paths(mark, view)[0]
        beyond = end + (end - start) / max(1e-9, float(np.hypot(*(end - start)))) * 2
        yield names.Name(mark.name, beyond[None], 1.0, colour)
    elif isinstance(mark, Lines | Ellipse) and mark.name and len(samples := visible_samples(mark, view, 6.0)):
        stops = _STATIONS * (len(samples) - 1)
        yield names.Name(mark.name, samples[stops.astype(int)], 1.5, colour)
