"""Straight lines fitted to (x, y) rows by ordinary, weighted and locally weighted least squares."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LinearRegression

from quizgen.ml.arrays import Floats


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


def fit(points: Floats, weights: Floats | None = None, intercept: bool = True) -> Line:
    """The line that minimises Σ weight · residual²."""
    model = LinearRegression(fit_intercept=intercept).fit(points[:, :1], points[:, 1], sample_weight=weights)
    return Line(float(model.coef_[0]), float(model.intercept_))


def moments(points: Floats, weights: Floats) -> Moments:
    mean = weights @ points / weights.sum()
    (xx, xy), (_, yy) = (weights * (points - mean).T) @ (points - mean)
    return Moments(*np.round([*mean, xx, xy, yy], 9).tolist())


def local_weights(x: ArrayLike, query: ArrayLike, width: float) -> Floats:
    """exp(-(x - query)² / 2σ²) for the width σ."""
    return np.asarray(np.exp(-(np.subtract(x, query) ** 2) / (2 * width**2)))


def local_predictions(points: Floats, queries: Floats, width: float) -> Floats:
    """At each query, the value of its own weighted line. All are solved at once, as a curve needs hundreds."""
    x, y = points.T
    weights = local_weights(x, queries[:, None], width)
    weights = weights / weights.sum(axis=1, keepdims=True)
    mean_x, mean_y = weights @ x, weights @ y
    offsets = x - mean_x[:, None]
    slopes = (weights * offsets * (y - mean_y[:, None])).sum(axis=1) / (weights * offsets**2).sum(axis=1)
    return np.asarray(mean_y + slopes * (queries - mean_x))
