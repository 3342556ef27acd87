"""Marks for data and for fitted models, with their legends."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import quizgen as qg
from quizgen.kit import contours
from quizgen.numerics.arrays import Floats, Ints

LEGENDS = qg.Messages(
    "legend",
    data="data",
    signed_class="$y = {{ '+' if label > 0 }}{{ label }}$",
    numbered_class="class {{ number }}",
    noise="in no cluster",
    support_vector="support vector",
    boundary="decision boundary",
    margin_lines="margin lines",
    prediction="prediction",
    residual="residual",
)
AXES = ("$x_1$", "$x_2$")
CURVE_AXES = ("$x$", "$y$")
SIGNED_CLASSES = (LEGENDS.signed_class(label=-1), LEGENDS.signed_class(label=1))
NUMBERED_CLASSES = tuple(LEGENDS.numbered_class(number=number) for number in range(1, 7))


def classes(points: Floats, labels: Ints, legends: Sequence[str] = (), names: Sequence[str] = ()) -> list[qg.Points]:
    """One mark per label from 0 upwards. Label -1 is noise, as in scikit-learn."""
    marks = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        named = [names[index] for index in members.tolist()] if len(names) else []
        if label < 0:
            marks.append(qg.Points(points[members], "noise", names=named, legend=LEGENDS.noise))
        else:
            legend = legends[label] if legends else ""
            marks.append(qg.Points(points[members], group=label, names=named, legend=legend))
    return marks


def support_vectors(xy: ArrayLike, reveal: bool = False) -> qg.Points:
    return qg.Points(xy, "ring", legend=LEGENDS.support_vector, reveal=reveal)


def decision_regions(grid: contours.Grid, values: Floats) -> list[qg.Mark]:
    """Group 1 where `values` is positive, group 0 elsewhere, and the boundary between them."""
    left, right = grid[0][[0, -1]]
    bottom, top = grid[1][[0, -1]]
    return [
        qg.Region([[(left, bottom), (right, bottom), (right, top), (left, top)]], group=0),
        qg.Region(contours.above(grid, values), group=1),
        qg.Lines(contours.level(grid, values), legend=LEGENDS.boundary),
    ]


def winning_regions(grid: contours.Grid, scores: Floats) -> list[qg.Mark]:
    """Where each group has the top score, outlined. `scores` is indexed [y, x, group]."""
    regions: list[qg.Mark] = []
    borders: list[Floats] = []
    for group in range(scores.shape[2]):
        lead = scores[..., group] - np.delete(scores, group, axis=2).max(axis=2)
        regions.append(qg.Region(contours.above(grid, lead), group=group))
        borders += contours.level(grid, lead)
    return [*regions, qg.Lines(borders, "thin")]


def straight(view: qg.View, w: ArrayLike, b: float, **settings: Any) -> qg.Lines:
    """The line w · x + b = 0 from edge to edge. Redraws if it misses the panel."""
    paths = contours.straight(np.asarray(w), b, view.grid(2))
    qg.require(len(paths) == 1, "a line misses its panel")
    return qg.Lines(paths, **settings)


def linear_margin(view: qg.View, w: Floats, b: float, reveal: bool = False) -> list[qg.Lines]:
    """The line w · x + b = 0, and the two on which it is ±1."""
    grid = view.grid(2)
    margins = [*contours.straight(w, b - 1, grid), *contours.straight(w, b + 1, grid)]
    return [
        qg.Lines(contours.straight(w, b, grid), legend=LEGENDS.boundary, reveal=reveal),
        qg.Lines(margins, "dashed", legend=LEGENDS.margin_lines, reveal=reveal),
    ]


def regression_line(view: qg.View, slope: float, intercept: float, **settings: Any) -> qg.Lines:
    """From one side of the panel to the other."""
    return qg.Lines([[(x, slope * x + intercept) for x in view.xlim]], **settings)


def residuals(points: Floats, predictions: ArrayLike) -> qg.Lines:
    """For the solution: a vertical stroke from each point to what was predicted for it."""
    ends = np.column_stack([points[:, 0], predictions])
    return qg.Lines(np.stack([points, ends], axis=1), "accent", legend=LEGENDS.residual, reveal=True)


def banded_curve(x: Floats, y: Floats, half_width: Floats | float, band: str) -> list[qg.Mark]:
    """A regression curve inside a tinted band with dashed edges; `band` is the band's legend."""
    middle, lower, upper = (np.round(np.column_stack([x, y + side * half_width]), 3) for side in (0, -1, 1))
    return [
        qg.Region([np.vstack([lower, upper[::-1]])], group=0),
        qg.Lines([lower, upper], "dashed", legend=band),
        qg.Lines([middle], legend=LEGENDS.prediction),
    ]
