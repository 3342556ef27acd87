"""k-means: fits by scikit-learn with every setting explicit, the steps on the way, and the borders between clusters."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from quizgen.numerics.arrays import Floats, Ints


def fit_from(points: Floats, start: Floats, iterations: int = 300) -> Any:
    """One run. Stopped early, its `labels_` and `inertia_` already belong to the next assignment."""
    model = KMeans(len(start), init=start, n_init=1, max_iter=iterations, tol=0, algorithm="lloyd", random_state=0)
    return model.fit(points)


def best_fit(points: Floats, clusters: int, runs: int = 10) -> Any:
    """The run with the lowest RSS."""
    model = KMeans(clusters, init="k-means++", n_init=runs, max_iter=300, tol=0, algorithm="lloyd", random_state=0)
    return model.fit(points)


def assign(points: Floats, centres: Floats) -> Ints:
    return np.asarray(cdist(points, centres).argmin(axis=1))


def means(points: Floats, labels: Ints) -> Floats:
    return np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def rss(points: Floats, centres: Floats) -> float:
    """The sum of squared distances to one centre, or to a centre for each point."""
    return float(((points - centres) ** 2).sum())


def trace(points: Floats, start: Floats) -> list[Floats]:
    """The centres from the start until they stop moving. Empty if a cluster loses all its points."""
    path = [start]
    while True:
        labels = assign(points, path[-1])
        if len(set(labels.tolist())) < len(start):
            return []
        if np.array_equal(moved := means(points, labels), path[-1]):
            return path
        path.append(moved)


def clearances(points: Floats, centres: Floats) -> Floats:
    """How far each point lies from the nearest border of its cluster. Zero is a tie."""
    squared, own = cdist(points, centres, "sqeuclidean"), assign(points, centres)
    apart = cdist(centres, centres)[own]
    leads = squared - squared.min(axis=1, keepdims=True)
    return np.asarray(np.divide(leads, 2 * apart, out=np.full_like(leads, np.inf), where=apart > 0).min(axis=1))


def borders(centres: Floats, reach: float = 40.0) -> list[Floats]:
    """The pieces of perpendicular bisector that divide the plane among the centres."""
    segments = []
    for first, second in combinations(range(len(centres)), 2):
        middle, (dx, dy) = (centres[first] + centres[second]) / 2, centres[second] - centres[first]
        along, low, high = np.array([-dy, dx]) / np.hypot(dx, dy), -reach, reach
        for rival in np.delete(centres, [first, second], axis=0):
            # The rival takes over at middle + t * along, where slope * t exceeds room.
            slope, room = 2 * along @ (rival - centres[first]), rss(middle, rival) - rss(middle, centres[first])
            limit = room / (slope or 1e-12)
            low, high = (low, min(high, limit)) if slope >= 0 else (max(low, limit), high)
        if low < high:
            segments.append(middle + np.outer([low, high], along))
    return segments


def disagreement(first: Ints, second: Ints) -> float:
    """The share of points that two partitions treat differently, however their clusters are numbered."""
    table = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(table, (first, second), 1)
    return float(1 - min(table.max(axis=0).sum(), table.max(axis=1).sum()) / len(first))
