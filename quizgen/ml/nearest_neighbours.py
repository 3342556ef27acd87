"""k-nearest neighbours: exact boundaries and steps, and layouts in which no tie decides a vote."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

from quizgen.ml.arrays import Floats, Ints
from quizgen.ml.datasets import Labelled
from quizgen.ml.geometry import nearest_distances

POWERS = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf}


def classifier(points: Floats, labels: Ints, k: int, metric: str = "euclidean", weights: Any = "uniform") -> Any:
    return KNeighborsClassifier(k, weights=weights, algorithm="kd_tree", metric=metric).fit(points, labels)


def leads(points: Floats, labels: Ints, queries: Floats, largest_k: int = 1, metric: str = "euclidean") -> Floats:
    """Positive where class 1 wins the vote; column K // 2 is for the odd number K.

    The class that first collects (K + 1) / 2 neighbours wins. Unlike the vote, the difference between the distances
    at which the two classes do so is continuous, so its zero contour is the boundary without a staircase.
    """
    search = NearestNeighbors(n_neighbors=largest_k // 2 + 1, algorithm="kd_tree", metric=metric)
    to_first, to_second = (search.fit(points[labels == label]).kneighbors(queries)[0] for label in (0, 1))
    return np.asarray(to_first - to_second)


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


def mislabelled(rng: np.random.Generator, data: Labelled, count: int) -> Labelled:
    """Flip labels well inside their class, where the points have room for a visible island around them."""
    points, labels = data
    room = np.sort(cdist(points, points), axis=1)[:, 1]
    depth = np.empty(len(points))
    for label in (0, 1):
        depth[labels == label] = nearest_distances(points[labels == label], points[labels != label])
    chances = room**2 * np.minimum(depth, np.median(depth)) ** 3
    flipped = rng.choice(len(points), count, replace=False, p=chances / chances.sum())
    return points, labels ^ np.isin(np.arange(len(points)), flipped)
