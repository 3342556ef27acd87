"""Datasets whose natural groups k-means does not respect, and stable and unstable partitions of them."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, clusters, datasets, geometry

from ._batches import cluster_sizes, smallest_gaps

COUNT = 60
SMALLEST_CLUSTER = 8
# An unstable partition has at least this many points this much nearer to another mean than to their own.
TRESPASSERS = 5
TRESPASS_MM = 3
# Any more, and the partition is absurd at a glance.
MOST_TRESPASSERS = 13
# A cross nearer than this to a point would hide it.
CROSS_TO_POINT_MM = 1.0
CROSSES_APART_MM = 6
# The share of the points that two panels must treat differently.
DIFFERENT = 0.17


def bars(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Three long groups side by side, staggered so that the end of one is near the mean of the next."""
    stagger = rng.uniform(1.7, 2.2)
    rows = []
    for row in (-1, 0, 1):
        middle = (row * stagger + rng.uniform(-0.4, 0.4), 1.6 * row)
        bar = datasets.disc(rng, count // 3 + 1, (0, 0), (rng.uniform(2.5, 3.3), 0.36), rng.uniform(-5, 5))
        rows.append(middle + bar[np.hypot(*bar.T) > 0.35])  # with room for a cross
    return datasets.turned(rng, datasets.labelled(rows))


def satellites(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """A ring, and two small ones beside it."""
    small = count // 7
    groups = [datasets.arc(rng, count - 2 * small, 2.6, (0, 360), 0.13)]
    for degrees in (0, rng.uniform(70, 180)):
        groups.append(4.3 * geometry.direction(degrees) + datasets.arc(rng, small, 0.6, (0, 360), 0.05))
    return datasets.turned(rng, datasets.labelled(groups))


Family = tuple[datasets.Sampler, int]
# With their numbers of clusters, by how many visibly different stable partitions are needed.
FAMILIES: dict[int, list[Family]] = {
    1: [(bars, 3), (satellites, 2), (satellites, 3), (partial(datasets.moons, noise=0.12), 2)],
    2: [(bars, 3), (satellites, 2), (satellites, 3)],
    3: [(bars, 3), (satellites, 3)],
}


def converged(rng: np.random.Generator, points: Floats, count: int) -> Ints:
    """Where k-means ends from many starts, indexed [run, point]."""
    labels = clusters.nearest(points, rng.choice(points, (40, count)))
    for _ in range(30):
        previous = labels
        labels = clusters.nearest(points, clusters.means(points, labels, count))
        if (labels == previous).all():
            break
    return np.asarray(labels[(labels == previous).all(axis=1)])


def along_gaps(groups: Ints, count: int) -> Ints:
    """The partitions that keep every natural group whole."""
    merges = np.array(list(product(range(count), repeat=groups.max() + 1)))
    return np.asarray(merges[:, groups])


def straight_cuts(rng: np.random.Generator, points: Floats, count: int) -> Ints:
    """Partitions whose borders are as straight as those of k-means. Like its own, the first have even sizes."""
    cuts = clusters.nearest(points, rng.choice(points, (200, count)))
    return np.asarray(cuts[np.argsort(-cluster_sizes(cuts, count).min(axis=1), kind="stable")])


def legible(view: qg.View, points: Floats, partitions: Ints, count: int) -> Ints:
    sizes = cluster_sizes(partitions, count)
    crosses = view.mm(clusters.means(points, partitions, count))
    to_points = np.linalg.norm(crosses[:, :, None] - view.mm(points), axis=3).min(axis=(1, 2))
    apart = smallest_gaps(crosses)
    is_legible = (sizes.min(axis=1) >= SMALLEST_CLUSTER) & (to_points > CROSS_TO_POINT_MM) & (apart > CROSSES_APART_MM)
    return np.asarray(partitions[is_legible])


def clearly_unstable(view: qg.View, points: Floats, partitions: Ints, count: int) -> Ints:
    crosses = view.mm(clusters.means(points, partitions, count))
    distances = np.linalg.norm(view.mm(points)[:, None] - crosses[:, None], axis=3)
    own = np.take_along_axis(distances, partitions[..., None], axis=2)[..., 0]
    trespassers = (own - distances.min(axis=2) > TRESPASS_MM).sum(axis=1)
    return np.asarray(partitions[(trespassers >= TRESPASSERS) & (trespassers <= MOST_TRESPASSERS)])


def most_typical_first(points: Floats, partitions: Ints, chosen: Sequence[Ints], count: int) -> Ints:
    """Sorted by how far their means lie from those of the chosen partitions."""
    crosses = clusters.means(points, partitions, count)
    others = clusters.means(points, np.array(chosen), count)
    distances = np.linalg.norm(crosses[:, None, :, None] - others[:, None], axis=-1)
    return np.asarray(partitions[distances.min(axis=-1).sum(axis=(1, 2)).argsort(kind="stable")])


def unlike(candidates: Ints, chosen: Sequence[Ints]) -> Ints:
    """The first candidate that differs visibly from all the chosen partitions."""
    fresh = (new for new in candidates if all(_disagreement(new, old) >= DIFFERENT for old in chosen))
    found = next(fresh, None)
    qg.require(found is not None, "too few different partitions")
    return np.asarray(found)


def _disagreement(first: Ints, second: Ints) -> float:
    """The share of points that two partitions treat differently, however their clusters are numbered."""
    table = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(table, (first, second), 1)
    return float(1 - min(table.max(axis=0).sum(), table.max(axis=1).sum()) / len(first))
