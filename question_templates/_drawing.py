"""Marks that several types share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

import quizgen as qg
from quizgen.ml import contours
from quizgen.ml.arrays import Floats, Ints

AXES = ("$x_1$", "$x_2$")
SIGNED_CLASSES = ("$y = -1$", "$y = +1$")


def classes(points: Floats, labels: Ints, legends: Sequence[str] = (), names: Sequence[str] = ()) -> list[qg.Points]:
    """One mark per label from 0 upwards. Label -1 is noise, as in scikit-learn."""
    marks = []
    for label in np.unique(labels):
        own, named = points[labels == label], np.array(names)[labels == label] if names else ()
        if label < 0:
            marks.append(qg.Points(own, "noise", names=named, legend="in no cluster"))
        else:
            marks.append(qg.Points(own, group=label, names=named, legend=legends[label] if legends else ""))
    return marks


def support_vectors(xy: ArrayLike, reveal: bool = False) -> qg.Points:
    return qg.Points(xy, "ring", legend="support vector", reveal=reveal)


def decision_regions(grid: contours.Grid, values: Floats) -> list[qg.Mark]:
    """Group 1 where `values` is positive, group 0 elsewhere, and the boundary between them."""
    (left, right), (bottom, top) = grid[0][[0, -1]], grid[1][[0, -1]]
    return [
        qg.Region([[(left, bottom), (right, bottom), (right, top), (left, top)]], group=0),
        qg.Region(contours.above(grid, values), group=1),
        qg.Lines(contours.level(grid, values), legend="decision boundary"),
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


def linear_margin(view: qg.View, w: Floats, b: float, reveal: bool = False) -> list[qg.Lines]:
    """The line w · x + b = 0, and the two on which it is ±1."""
    grid = view.grid(2)
    margins = [*contours.straight(w, b - 1, grid), *contours.straight(w, b + 1, grid)]
    return [
        qg.Lines(contours.straight(w, b, grid), legend="decision boundary", reveal=reveal),
        qg.Lines(margins, "dashed", legend="margin lines", reveal=reveal),
    ]


def banded_curve(x: Floats, y: Floats, half_width: Floats | float, band: str) -> list[qg.Mark]:
    """A regression curve inside a tinted band with dashed edges; `band` is the band's legend."""
    middle, lower, upper = (np.round(np.column_stack([x, y + side * half_width]), 3) for side in (0, -1, 1))
    return [
        qg.Region([np.vstack([lower, upper[::-1]])], group=0),
        qg.Lines([lower, upper], "dashed", legend=band),
        qg.Lines([middle], legend="prediction"),
    ]
