"""What a student can see in a panel, measured on its marks in millimetres."""

import numpy as np
from numpy.typing import NDArray

import quizgen as qg
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats


def on_paper(panel: qg.Panel, role: str = "main") -> list[Floats]:
    return [panel.view.mm(path) for path in panel.paths(role)]


def bending(panel: qg.Panel, role: str = "main") -> float:
    """The total change of direction of the lines with this role, in degrees."""
    return float(np.degrees(geometry.turning(on_paper(panel, role))))


def islands(panel: qg.Panel) -> float:
    return sum(map(geometry.is_closed, panel.paths()))


def ringed(panel: qg.Panel) -> float:
    return len(panel.points("ring"))


def margin_width(panel: qg.Panel) -> float:
    """The distance between two straight dashed lines."""
    first, second = on_paper(panel, "dashed")
    return float(np.abs(geometry.distances_to_line(second, first)).mean())


def band_heights(panel: qg.Panel) -> Floats:
    """The vertical distance between a band's dashed edges, from left to right."""
    lower, upper = on_paper(panel, "dashed")
    return np.abs(upper[:, 1] - lower[:, 1])


def ink(panel: qg.Panel, role: str = "main", spacing: float = 0.5) -> Floats:
    """Points along the lines with this role, `spacing` millimetres apart."""
    return geometry.samples_along(on_paper(panel, role), spacing)


def clearance(panel: qg.Panel, points: Floats, role: str = "main", spacing: float = 0.5) -> Floats:
    """The millimetres from each of these data positions to the nearest line with this role."""
    return geometry.nearest_distances(panel.view.mm(points), ink(panel, role, spacing))


def curve_distance(first: qg.Panel, second: qg.Panel) -> float:
    """How far one panel's main lines stray from the other's."""
    return geometry.hausdorff(ink(first), ink(second))


def _tinted_rings(panel: qg.Panel) -> list[Floats]:
    """The outline of the top tint, which for two classes is that of group 1."""
    return list(panel.find(qg.Region)[-1].paths)


def tinted(panel: qg.Panel, points: Floats) -> NDArray[np.bool_]:
    """Whether each position lies on the top tint."""
    return geometry.contains(_tinted_rings(panel), points)


def tint_mask(panel: qg.Panel) -> Floats:
    """The top tint on an even grid over the panel."""
    xs, ys = (axis[1::2] for axis in panel.view.grid(81))
    return geometry.inside(_tinted_rings(panel), xs, ys)


def misclassified(panel: qg.Panel) -> Floats:
    """The points of two classes that lie on the other class's tint."""
    classes = [panel.points(group=group) for group in (0, 1)]
    return np.vstack([points[tinted(panel, points) != group] for group, points in enumerate(classes)])


def training_errors(panel: qg.Panel) -> int:
    return len(misclassified(panel))


def area_changed(first: qg.Panel, second: qg.Panel) -> float:
    """The share of the panel whose class differs between the two."""
    return float(np.mean(tint_mask(first) != tint_mask(second)))


def heights_above(panel: qg.Panel, points: Floats) -> Floats:
    """How many millimetres each point lies above the panel's main line or curve."""
    x, y = panel.view.mm(points).T
    return np.asarray(y - np.interp(x, *panel.view.mm(panel.paths()[0]).T))


def mean_miss(panel: qg.Panel, points: Floats) -> float:
    """The mean vertical distance from the points to the panel's main line or curve, in millimetres."""
    return float(np.abs(heights_above(panel, points)).mean())


def heading(panel: qg.Panel, arrow: qg.Arrow) -> Floats:
    """From the arrow's start to its tip, on paper."""
    return np.asarray(panel.view.mm(arrow.end) - panel.view.mm(arrow.start))
