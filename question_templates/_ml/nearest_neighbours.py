"""k-nearest neighbours: exact boundaries and steps, and layouts in which no tie decides a vote."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from quizgen.kit.classifiers import neighbour_leads as leads
from quizgen.kit.datasets import mislabelled
from quizgen.numerics.arrays import Floats, Ints

__all__ = ["leads", "mislabelled"]

POWERS = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf}


def classifier(points: Floats, labels: Ints, k: int, metric: str = "euclidean", weights: Any = "uniform") -> Any:
    return KNeighborsClassifier(k, weights=weights, algorithm="kd_tree", metric=metric).fit(points, labels)


def regression_steps(samples: Floats, k: int, limits: tuple[float, float]) -> Floats:
    """The corners of the k-NN regression curve through (x, y) rows."""
    x = np.sort(samples[:, 0])
    edges = np.array([limits[0], *(x[:-k] + x[k:]) / 2, limits[1]])
    model = KNeighborsRegressor(k, weights="uniform", algorithm="kd_tree").fit(samples[:, :1], samples[:, 1])
    heights = model.predict((edges[:-1, None] + edges[1:, None]) / 2)
    return np.column_stack([np.repeat(edges, 2)[1:-1], np.repeat(heights, 2)])


def distances(queries: Floats, points: Floats, metric: str) -> Floats:
    return np.asarray(cdist(queries, points, "minkowski", p=POWERS[metric]))


def gaps_after(queries: Floats, points: Floats, ranks: Sequence[int], metric: str) -> Floats:
    """For each query, the least by which a neighbour of one of these ranks is nearer than the next one."""
    steps = np.diff(np.sort(distances(queries, points, metric), axis=1), axis=1)
    return np.asarray(steps[:, [rank - 1 for rank in ranks if rank < len(points)]].min(axis=1, initial=np.inf))


def likely_labellings(rng: np.random.Generator, points: Floats, count: int = 400) -> Ints:
    """Rows of labels for two overlapping classes of about equal size, each of which favours one side."""
    centred = (points - points.mean(axis=0)) / points.std(axis=0).mean()
    scores = rng.standard_normal((count, 2)) @ centred.T + rng.standard_normal((count, len(points)))
    labels = (scores > 0).astype(int)
    return np.asarray(labels[np.abs(2 * labels.sum(axis=1) - len(points)) <= 2])
