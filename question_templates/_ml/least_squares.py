"""Straight lines fitted to (x, y) rows by ordinary, weighted and locally weighted least squares."""

import numpy as np
from numpy.typing import ArrayLike

from quizgen.kit.regression import Line, fit, moments
from quizgen.numerics.arrays import Floats

__all__ = ["Line", "fit", "moments"]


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
