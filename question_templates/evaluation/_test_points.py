"""A classifier's region, with test points that give a wanted confusion matrix."""

from collections.abc import Callable

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, contours, datasets, geometry, marks

TEXT = qg.Messages(
    "test_points",
    alt="Test points of two classes, and a classifier's shaded region.",
    region="predicted positive",
    positive="actually positive",
    negative="actually negative",
    ringed="misclassified",
)
VIEW = qg.View((-3, 3), (-3, 3), (60, 60), labels=marks.AXES)
SHAPES: tuple[Callable[[Floats, Floats], Floats], ...] = (
    lambda _, y: y,
    lambda x, y: y - 0.7 * np.sin(1.3 * x),
    lambda x, y: y + 0.8 - 0.3 * x**2,
    lambda x, y: np.hypot(x, y) - 2.1,
)
# In data units, which are centimetres: a marker this far from the boundary and the frame is plainly on one side.
LEAST_DEPTH = 0.3
REACH = 2.8


def figure(draw: qg.Draw, actual: Ints, predicted: Ints) -> qg.Figure:
    """The misclassified points tend to lie near the boundary."""
    shape = draw.key(SHAPES)
    sign = draw.pick([1, -1])
    turn = geometry.rotation(draw.rng.uniform(0, 360))
    shift = draw.rng.uniform(-0.3, 0.3, 2)

    def score(points: Floats) -> Floats:
        return np.asarray(sign * shape(*(points @ turn + shift).T))

    grid = VIEW.grid(50)
    values = contours.evaluate(score, grid)
    boundary = contours.level(grid, values)
    spots = np.round(datasets.disc(draw.rng, 70, (0, 0), 3.8), 2)
    depth = geometry.nearest_distances(spots, geometry.samples_along(boundary, 0.05))
    is_usable = (depth > LEAST_DEPTH) & (np.abs(spots).max(axis=1) < REACH)
    shallow_first = np.argsort(depth + draw.rng.uniform(0, 2.5, len(spots)))
    spots = spots[shallow_first][is_usable[shallow_first]]
    points = np.zeros((len(actual), 2))
    for side in (0, 1):
        free = spots[(score(spots) > 0) == side]
        own = np.flatnonzero(predicted == side)
        qg.require(len(free) >= len(own), "no room on one side of the boundary")
        mistakes_first = own[np.argsort(actual[own] == side, kind="stable")]
        points[mistakes_first] = free[: len(own)]
    drawn: list[qg.Mark] = [
        qg.Region(contours.above(grid, values), legend=TEXT.region),
        qg.Lines(boundary),
        *marks.classes(points, actual, (TEXT.negative, TEXT.positive)),
        qg.Points(points[actual != predicted], "ring", legend=TEXT.ringed, reveal=True),
    ]
    return qg.Figure([qg.Panel(VIEW, drawn)], TEXT.alt)
