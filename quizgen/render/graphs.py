"""Paint the nodes and edges of a panel. Sizes and labels are settled here, once the words are known."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from quizgen.model.figure import Panel, View
from quizgen.model.marks import Edge, Node
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import bowed, direction
from quizgen.render import names, style
from quizgen.render.drawing import INK, MM, Item, Shape, arrow, polylines, rectangle
from quizgen.render.maths.formula import label

_RADIUS = 10.5
_BOX_HALF_HEIGHT = 8.0
_BOX_PADDING = 4.0
_LOOP_RADIUS = 8.0
_LOOP_DISTANCE = 15.0
_STEPS = 240
_CLEAR_ENOUGH = 2.5
# Where along its edge a label may stand, in order of preference.
_STATIONS = (0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.2, 0.14)
_LEVEL = 0.25  # a line with less slope would read as a minus sign where it meets its label


@attrs.frozen(eq=False)
class _Body:
    """A node on paper, in points."""

    node: Node
    centre: Floats
    half: Floats
    text_size: float

    @classmethod
    def of(cls, node: Node, view: View) -> "_Body":
        centre = view.mm(node.xy) * MM
        if node.role != "box":
            return cls(node, centre, np.full(2, _RADIUS), names.fitted(node.text, 2 * _RADIUS - 3))
        size = names.fitted(node.text, node.room * MM - 2 * _BOX_PADDING)
        half_width = max(_BOX_HALF_HEIGHT, label(node.text).width * size / 2 + _BOX_PADDING)
        return cls(node, centre, np.array([half_width, _BOX_HALF_HEIGHT]), size)

    def covers(self, spots: Floats) -> NDArray[np.bool_]:
        order = np.inf if self.node.role == "box" else 2  # the norm whose unit ball has its shape
        reach = np.linalg.norm((spots - self.centre) / (self.half + 0.5), order, axis=1)
        return np.asarray(reach < 1)

    def outline(self) -> Path:
        if self.node.role == "box":
            return rectangle(*(self.centre - self.half), *(2 * self.half))
        return Path.circle(tuple(self.centre), _RADIUS)


def visible_nodes(panel: Panel) -> list[Node]:
    """In reading order, which cannot tell in which order the author added them. A revealed node hides its twin."""
    by_id = {node.id: node for node in sorted(panel.find(Node), key=lambda node: node.reveal)}
    return sorted(by_id.values(), key=lambda node: (-node.xy[1], node.xy[0]))


def paint_graph(panel: Panel) -> list[Item]:
    nodes = visible_nodes(panel)
    if not nodes:
        return []
    painted = [_Body.of(node, panel.view) for node in nodes]
    bodies = {body.node.id: body for body in painted}
    rank = {node.id: place for place, node in enumerate(nodes)}
    edges = sorted(panel.find(Edge), key=lambda edge: (edge.role != "accent", rank[edge.source], rank[edge.target]))
    routes = [_route(edge, bodies) for edge in edges]

    items: list[Item] = []
    for edge, route in zip(edges, routes, strict=True):
        pen = style.line_pen(edge.role, edge.group)
        path = route[::6] if edge.bend or edge.source == edge.target else route[:1]
        path = np.vstack([path, route[-1]])
        items += [Shape(polylines([path]), pen)] if edge.role == "accent" else arrow(path, pen)
    for body in painted:
        items.append(Shape(body.outline(), style.node_pen(body.node)))
        items += _written(body.node, body.node.text, body.centre, body.text_size)

    taken = [(body.centre, body.half) for body in painted]
    size = np.array(panel.view.size) * MM
    lines = [route for edge, route in zip(edges, routes, strict=True) if edge.role != "accent"]
    for edge, route in zip(edges, routes, strict=True):
        if edge.text:
            others = [line for line in lines if line is not route]
            spot = _clearest(edge.text, _along(edge, route), others, taken, size)
            items += _written(edge, edge.text, spot)
    for body in painted:
        if note := body.node.note:
            spot = _clearest(note, _around(body, size), lines, taken, size)
            items += _written(body.node, note, spot)
    return items


def _written(mark: Node | Edge, text: str, spot: Floats, size: float = names.SIZE) -> list[Item]:
    colour = style.ACCENT if mark.reveal else INK
    return names.centred(text, spot[0], spot[1], size, colour, backed=isinstance(mark, Edge))


def _route(edge: Edge, bodies: Mapping[str, _Body]) -> Floats:
    """From rim to rim."""
    source = bodies[edge.source]
    target = bodies[edge.target]
    if source is target:
        outwards = source.centre - np.mean([body.centre for body in bodies.values()], axis=0)
        is_in_a_row = len({body.centre[1] for body in bodies.values()}) == 1 and len(bodies) != 2
        heading = 90.0 if is_in_a_row else np.degrees(np.arctan2(outwards[1], outwards[0]))
        circle = np.array([direction(degrees) for degrees in heading + np.linspace(180, -180, _STEPS)])
        path = source.centre + _LOOP_DISTANCE * direction(heading) + _LOOP_RADIUS * circle
    else:
        path = bowed(source.centre, target.centre, edge.bend * MM, _STEPS)
    visible = path[~(source.covers(path) | target.covers(path))]
    if len(visible) < 2:
        raise ValueError(f"the nodes {edge.source!r} and {edge.target!r} overlap; arrange them with kit.diagrams")
    return np.asarray(visible)


def _half_size(text: str) -> Floats:
    return np.array([label(text).width * names.SIZE / 2 + 1, 0.5 * names.SIZE])


def _along(edge: Edge, route: Floats) -> Floats:
    """Places for an edge's label: on the edge, or just beside one that is level or a loop."""
    half = _half_size(edge.text)
    if edge.source == edge.target:
        tip = route[len(route) // 2]
        outwards = (tip - route.mean(axis=0)) / np.linalg.norm(tip - route.mean(axis=0))
        return np.array([tip + outwards * (np.abs(outwards) @ half + 1.5)])
    spots = route[(np.array(_STATIONS) * len(route)).astype(int)]
    across, up = route[-1] - route[0]
    if abs(up) < _LEVEL * abs(across):
        side = np.sign(edge.bend * across) or 1
        spots[:, 1] += side * (half[1] + 1.5 + half[0] * abs(up / across))
    return np.asarray(spots)


def _around(body: _Body, size: Floats) -> Floats:
    """Places for a node's note, first on the side that faces away from the middle of the panel."""
    up = -1 if body.centre[1] < size[1] / 2 - 1 else 1
    sides = np.array([(0, up), (0, -up), (1, 0), (-1, 0), (0.8, 0.9 * up), (-0.8, 0.9 * up)])
    return np.asarray(body.centre + sides * (body.half + _half_size(body.node.note) + _CLEAR_ENOUGH))


def _clearest(
    text: str, spots: Floats, lines: Sequence[Floats], taken: list[tuple[Floats, Floats]], size: Floats
) -> Floats:
    """The first spot at which the text is clear of everything, or else the least bad. It joins `taken`."""
    half = _half_size(text)
    ink = np.vstack([np.empty((0, 2)), *(line[::3] for line in lines)])
    centres = np.vstack([ink, *(centre for centre, _ in taken)])
    halves = np.vstack([np.zeros_like(ink), *(extent for _, extent in taken)])
    gaps = (np.abs(spots[:, None] - centres) - half - halves).max(axis=2)
    overhang = np.maximum(half - spots, spots + half - size).clip(min=0).sum(axis=1)
    clearance = gaps.min(axis=1, initial=_CLEAR_ENOUGH) - 10 * overhang
    spot: Floats = spots[np.argmax(clearance.round(3))]
    taken.append((spot, half))
    return spot
