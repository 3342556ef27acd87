"""Gaussian mixtures with known parameters: their posteriors, their size, and EM one iteration at a time."""

from typing import Any

import numpy as np

from quizgen.kit import mixtures
from quizgen.kit.mixtures import Mixture as Mixture
from quizgen.numerics.arrays import Floats


def covariance_parameters(dimensions: int, kind: str) -> int:
    return {"spherical": 1, "diagonal": dimensions, "full": dimensions * (dimensions + 1) // 2}[kind]


def free_parameters(components: int, dimensions: int, kind: str) -> int:
    return components * (1 + dimensions + covariance_parameters(dimensions, kind)) - 1


def fit_spread_out(points: Floats, components: int, **settings: Any) -> Any:
    """A mixture fitted from round components on points that lie as far from each other as possible."""
    means = points[:1]
    while len(means) < components:
        gaps = np.linalg.norm(points[:, None] - means, axis=2).min(axis=1)
        means = np.vstack([means, points[gaps.argmax()]])
    start = np.tile(np.eye(points.shape[1]) * points.var(axis=0).mean() / components**2, (components, 1, 1))
    return mixtures.fit_from(points, np.full(components, 1 / components), means, start, **settings)
