"""What a student can see in a panel, measured on its marks in millimetres."""

import numpy as np

import quizgen as qg
from quizgen.ml import geometry
from quizgen.ml.arrays import Floats


def on_paper(panel: qg.Panel, role: str = "main") -> list[Floats]:
    return [panel.view.mm(path) for path in panel.paths(role)]


def turning(panel: qg.Panel) -> float:
    """The total change of direction of the main lines, in radians."""
    return geometry.turning(on_paper(panel))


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


def curve_distance(first: qg.Panel, second: qg.Panel) -> float:
    """How far one panel's main lines stray from the other's."""
    one, other = (np.vstack([geometry.resample(path, 0.5) for path in on_paper(panel)]) for panel in (first, second))
    return geometry.hausdorff(one, other)


def area_changed(first: qg.Panel, second: qg.Panel) -> float:
    """The share of the panel that is tinted as group 1 in only one of the two."""
    xs, ys = (axis[1::2] for axis in first.view.grid(81))
    one, other = (
        geometry.inside([ring for region in panel.find(qg.Region, group=1) for ring in region.paths], xs, ys)
        for panel in (first, second)
    )
    return float(np.mean(one != other))
