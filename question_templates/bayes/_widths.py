"""Reading off two ellipses which boundary is due, and whether a panel shows it."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, cues, geometry

from ._shapes import shape_drawn

# Ratios of two widths: below the first they are equal, and from the second on they plainly differ.
EQUAL = 1.02
UNEQUAL = 1.8
# The same for the degrees between a straight boundary and the direction that is due.
PARALLEL = 8
ASKEW = 25


def crossing(path: Floats, means: Floats) -> Floats:
    """The direction of a path where it crosses the segment between the means."""
    points = geometry.resample(path, 0.2)
    index = int(geometry.nearest_distances(points[1:-1], geometry.resample(means, 0.2)).argmin())
    return np.asarray(points[index + 2] - points[index])


def shape_due(outlines: list[Floats], means: Floats) -> tuple[str, list[qg.Margin]]:
    """From the ratios of the ellipses' widths along the line through the means, and across it."""
    along = means[1] - means[0]
    directions = np.column_stack([along, (-along[1], along[0])])
    first, second = (np.ptp(outline @ directions, axis=0) for outline in outlines)
    ratios = np.maximum(first / second, second / first)
    margins = [qg.Margin("ratio of unequal widths", ratio, UNEQUAL) for ratio in ratios if ratio > EQUAL]
    match (np.sign(first - second) * (ratios > EQUAL)).tolist():
        case [0, 0]:
            return "line", margins
        case [0, _]:
            return "parabola", margins
        case [_, 0]:
            return "two lines", margins
        case [one, other] if one == other:
            return "ellipse", margins
    return "hyperbola", margins


def read_panel(panel: qg.Panel) -> tuple[bool, list[qg.Margin]]:
    """Whether the boundary suits the ellipses, and how plainly."""
    means = panel.view.mm(panel.points())
    outlines = [panel.view.mm(ellipse.outline()) for ellipse in panel.find(qg.Ellipse)]
    paths = cues.on_paper(panel)
    due, width_margins = shape_due(outlines, means)
    drawn, bend_margins = shape_drawn(paths)
    if due == drawn == "line":
        angle = geometry.angle_between(crossing(paths[0], means), crossing(outlines[0], means))
        is_parallel = angle < PARALLEL
        return is_parallel, [] if is_parallel else [qg.Margin("degrees between the straight lines", angle, ASKEW)]
    return due == drawn, [*width_margins, *bend_margins]


def by_widths(shown: qg.Shown) -> qg.Seen:
    readings = {label: read_panel(panel) for label, panel in shown.panels.items()}
    margins = [margin for _, found in readings.values() for margin in found]
    margins.sort(key=lambda margin: margin.measured / margin.needed)
    return qg.Seen("".join(label for label, (suits, _) in readings.items() if suits), *margins)
