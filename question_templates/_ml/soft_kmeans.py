"""Soft k-means: responsibilities r ∝ exp(-β d), and centres that are responsibility-weighted means."""

from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from quizgen.numerics.arrays import Floats

Distance = Literal["squared", "halved", "plain"]


def distances(points: Floats, centres: Floats, distance: Distance) -> Floats:
    measured = cdist(points, centres, "euclidean" if distance == "plain" else "sqeuclidean")
    return np.asarray(measured / 2 if distance == "halved" else measured)


def responsibilities(points: Floats, centres: Floats, beta: float, distance: Distance = "squared") -> Floats:
    """One row per point, summing to one."""
    d = distances(points, centres, distance)
    weights = np.exp(-beta * (d - d.min(axis=1, keepdims=True)))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def step(points: Floats, centres: Floats, beta: float, distance: Distance = "squared") -> Floats:
    """The centres after one EM iteration."""
    r = responsibilities(points, centres, beta, distance)
    return np.asarray(r.T @ points / r.sum(axis=0)[:, None])


def converge(points: Floats, centres: Floats, beta: float, distance: Distance = "squared") -> Floats | None:
    """The centres once they stop moving, or None if 300 iterations are not enough."""
    for _ in range(300):
        centres, previous = step(points, centres, beta, distance), centres
        if np.abs(centres - previous).max() < 1e-4:
            return centres
    return None


def critical_beta(points: Floats, distance: Distance = "squared") -> float:
    """Below about this stiffness, all centres merge at the mean. Exact unless the distance is plain."""
    spread = np.linalg.eigvalsh(np.cov(points.T, bias=True))[-1]
    return float({"squared": 0.5 / spread, "halved": 1 / spread, "plain": 1.3 / np.sqrt(spread)}[distance])
