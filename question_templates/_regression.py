"""Wording, marks and cues for straight regression lines, and the verifiers' own way to fit one."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

import quizgen as qg
from quizgen.ml.arrays import Floats
from quizgen.ml.least_squares import Line
from quizgen.ml.rounding import exact

AXES = ("$x$", "$y$")
WEIGHTED_COST = r"$\sum_i\, \beta_i\, (y_i - w x_i - b)^2$"


def squared_paper(xlim: tuple[int, int], ylim: tuple[int, int], cell: float) -> qg.View:
    return attrs.evolve(qg.View.squared(xlim, ylim, cell), labels=AXES)


def across(view: qg.View, line: Line, **settings: Any) -> qg.Lines:
    """The line from one side of the panel to the other."""
    return qg.Lines([np.column_stack([view.xlim, line.at(view.xlim)])], **settings)


def residual_marks(points: Floats, line: Line) -> qg.Lines:
    """For the solution: a vertical stroke from each point to the line."""
    strokes = [[(x, y), (x, float(line.at(x)))] for x, y in points]
    return qg.Lines(strokes, "accent", legend="residual", reveal=True)


def equation(line: Line) -> str:
    """The line's right-hand side in TeX, without a factor of one or a term of zero."""
    slope, intercept = (round(value, 2) for value in line)
    if slope == 0:
        return f"{intercept:g}"
    factor = {1.0: "", -1.0: "-"}.get(slope, f"{slope:g}")
    return f"{factor}x" + (f" {'-' if intercept < 0 else '+'} {abs(intercept):g}" if intercept else "")


def heights_above(panel: qg.Panel, points: Floats) -> Floats:
    """How many millimetres each point lies above the panel's main line or curve."""
    x, y = panel.view.mm(points).T
    return np.asarray(y - np.interp(x, *panel.view.mm(panel.paths()[0]).T))


def mean_miss(panel: qg.Panel, points: Floats) -> float:
    """The mean vertical distance from the points to the panel's main line or curve, in millimetres."""
    return float(np.abs(heights_above(panel, points)).mean())


def solve_exactly(xs: Sequence[float], ys: Sequence[float], weights: Sequence[float] = ()) -> tuple[float, float]:
    """The slope and intercept, by Cramer's rule on the normal equations in exact arithmetic."""
    rows = [[exact(value) for value in row] for row in zip(xs, ys, weights or [1] * len(xs), strict=True)]
    total, sum_x, sum_xx = (sum(weight * x**power for x, _, weight in rows) for power in range(3))
    sum_y, sum_xy = (sum(weight * x**power * y for x, y, weight in rows) for power in range(2))
    determinant = total * sum_xx - sum_x**2
    return float((total * sum_xy - sum_x * sum_y) / determinant), float((sum_xx * sum_y - sum_x * sum_xy) / determinant)
