"""DBSCAN, refused where correct implementations disagree, and points of a chosen density to run it on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.geometry import direction, rotation


class Clustering(NamedTuple):
    """`labels` is -1 for noise, `core` holds indices, and `near` is 1 for each pair within ε."""

    labels: Ints
    core: Ints
    near: Ints

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1

    def role(self, index: int) -> str:
        return "core" if index in self.core else "noise" if self.labels[index] < 0 else "border"


def distances(points: Floats, others: Floats, metric: str = "euclidean") -> Floats:
    return np.asarray(cdist(points, others, "cityblock" if metric == "manhattan" else "euclidean"))


def cluster(points: Floats, eps: float, min_samples: int, metric: str = "euclidean") -> Clustering | None:
    """The clustering, or nothing if ε equals a distance or two clusters reach one border point.

    Rounding errors would decide the first case, and the order of the points the second.
    """
    table = distances(points, points, metric)
    if np.abs(table - eps).min() < 1e-9:
        return None
    model = DBSCAN(eps, min_samples=min_samples, metric="precomputed", algorithm="brute").fit(table)
    labels, core, near = model.labels_, model.core_sample_indices_, table <= eps
    if (near[:, core] & (labels[:, None] != labels[core])).any():
        return None
    return Clustering(labels, core, near.astype(int))


def radii_leaving(points: Floats, min_samples: int, noise_shares: ArrayLike) -> list[float]:
    """Rounded values of ε at which about these shares of the points are noise."""
    table = distances(points, points)
    core_from = np.sort(table)[:, min_samples - 1]
    clustered_from = np.maximum(table, core_from).min(axis=1)
    return sorted(set(np.quantile(clustered_from, np.subtract(1, noise_shares)).round(2).tolist()))


def spaced(candidates: Floats, gaps: ArrayLike) -> Floats:
    """The candidates, taken in order and rounded, that lie at least their gap from all those kept before."""
    free = np.column_stack([np.round(candidates, 2), np.broadcast_to(gaps, len(candidates))])
    kept = []
    while len(free):
        kept.append(free[0, :2])
        free = free[np.hypot(*(free[:, :2] - kept[-1]).T) >= free[:, 2]]
    return np.reshape(kept, (-1, 2))


def packed(rng: np.random.Generator, radii: tuple[float, float], spacing: float) -> Floats:
    """An ellipse of even density: a triangular lattice at a random angle, with each point nudged."""
    steps = np.arange(-(reach := int(1.2 * max(radii) / spacing) + 1), reach + 1)
    lattice = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2) @ [direction(0), direction(60)]
    points = spacing * (lattice + rng.uniform(-0.19, 0.19, lattice.shape)) @ rotation(rng.uniform(0, 60))
    return np.asarray(points[np.hypot(*(points / radii).T) <= 1])
