"""Straight lines fitted to (x, y) rows by ordinary and weighted least squares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LinearRegression

from quizgen.engine.formulas import Formula
from quizgen.numerics.arrays import Floats
from quizgen.numerics.rounding import exact

# One point's term in the cost of weighted least squares.
WEIGHTED_ERROR = Formula(
    r"\beta_i\, (y_i - \weight x_i - \offset)^2",
    lambda weight, x, y, slope, intercept: weight * (y - slope * x - intercept) ** 2,
    weight=r"\beta_i",
    x="x_i",
    y="y_i",
    slope=r"\weight",
    intercept=r"\offset",
)


class Line(NamedTuple):
    slope: float
    intercept: float

    def at(self, x: ArrayLike) -> Floats:
        return np.asarray(self.slope * np.asarray(x) + self.intercept)


class Moments(NamedTuple):
    """The weighted means, and the weighted sums of products of the deviations from them."""

    x: float
    y: float
    xx: float
    xy: float
    yy: float

    def line_of_slope(self, slope: float) -> Line:
        """It passes through the means."""
        return Line(slope, self.y - slope * self.x)


def fit(points: Floats, weights: Floats | None = None, intercept: bool = True) -> Line:
    """The line that minimises Σ weight · residual²."""
    model = LinearRegression(fit_intercept=intercept).fit(points[:, :1], points[:, 1], sample_weight=weights)
    return Line(float(model.coef_[0]), float(model.intercept_))


def moments(points: Floats, weights: Floats) -> Moments:
    mean = weights @ points / weights.sum()
    (xx, xy), (_, yy) = (weights * (points - mean).T) @ (points - mean)
    return Moments(*np.round([*mean, xx, xy, yy], 9).tolist())


def solve_exactly(xs: Sequence[float], ys: Sequence[float], weights: Sequence[float] = ()) -> tuple[float, float]:
    """The slope and intercept, by Cramer's rule on the normal equations in exact arithmetic."""
    rows = [[exact(value) for value in row] for row in zip(xs, ys, weights or [1] * len(xs), strict=True)]
    total, sum_x, sum_xx = (sum(weight * x**power for x, _, weight in rows) for power in range(3))
    sum_y, sum_xy = (sum(weight * x**power * y for x, y, weight in rows) for power in range(2))
    determinant = total * sum_xx - sum_x**2
    return float((total * sum_xy - sum_x * sum_y) / determinant), float((sum_xx * sum_y - sum_x * sum_xy) / determinant)
