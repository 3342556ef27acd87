"""Soft k-means: responsibilities r ∝ exp(-β d), and centres that are responsibility-weighted means."""

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.conventions import Distance

LEGENDS = qg.Messages("soft_kmeans_legend", centre="centre", start="starting centre")
_MOST_ITERATIONS = 300
_SETTLED = 1e-4


def responsibilities(points: Floats, centres: Floats, beta: float, distance: Distance) -> Floats:
    """One row per point, summing to one."""
    gaps = distance.formula(cdist(points, centres))
    weights = np.exp(-beta * (gaps - gaps.min(axis=1, keepdims=True)))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def iterate(points: Floats, centres: Floats, beta: float, distance: Distance) -> Floats:
    """The centres after one iteration."""
    shares = responsibilities(points, centres, beta, distance)
    return np.asarray(shares.T @ points / shares.sum(axis=0)[:, None])


def converge(points: Floats, centres: Floats, beta: float, distance: Distance) -> Floats | None:
    """The centres once they stop moving, or None if that takes too long."""
    for _ in range(_MOST_ITERATIONS):
        previous = centres
        centres = iterate(points, centres, beta, distance)
        if np.abs(centres - previous).max() < _SETTLED:
            return centres
    return None


def critical_beta(points: Floats, distance: Distance) -> float:
    """Below about this β, all centres merge at the mean. For the plain distance it is only an estimate."""
    spread = np.linalg.eigvalsh(np.cov(points.T, bias=True))[-1]
    if distance is Distance.PLAIN:
        return float(1.3 / np.sqrt(spread))
    return float(1 / (2 * distance.formula(1.0) * spread))
