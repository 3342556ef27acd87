"""k-means, a GMM and DBSCAN: how well each recovers known groups, and the visible signs of that."""

from functools import partial

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score

import quizgen as qg
from quizgen.kit import datasets, mixtures
from quizgen.numerics.arrays import Floats, Ints

METHODS = ("k-means", "GMM", "DBSCAN")
SHAPES: dict[str, datasets.Sampler] = {
    "interlocking arcs": partial(datasets.moons, noise=0.09),
    "spirals": partial(datasets.spirals, noise=0.07),
    "crossing ellipses": datasets.crossing,
    "long parallel ellipses": datasets.stripes,
    "touching discs": partial(datasets.discs, apart=1.85),
    "two separate discs": partial(datasets.discs, groups=2, apart=3.0),
    "three separate discs": partial(datasets.discs, apart=3.0),
}
CURVED, SEPARATE = ("interlocking arcs", "spirals"), ("two separate discs", "three separate discs")
FAILS = {
    "k-means": ("long parallel ellipses", "crossing ellipses", *CURVED),
    "GMM": CURVED,
    "DBSCAN": ("crossing ellipses", "touching discs"),
}
BREAKS = {
    "k-means": "many points are nearer to another group's mean",
    "GMM": "no ellipse follows a curved group",
    "DBSCAN": "the groups touch, so chains of close points join them",
}
GOOD = {"k-means": 0.9, "GMM": 0.7, "DBSCAN": 0.9}


def best_clustering(method: str, points: Floats, truth: Ints) -> tuple[Ints, float]:
    """The method's labels when tuned to the true groups, and their adjusted Rand index."""
    count = int(truth.max()) + 1
    if method == "k-means":
        results = [KMeans(count, n_init=5, tol=0, random_state=0).fit_predict(points)]
    elif method == "GMM":
        results = [mixtures.fit_from_groups([points[truth == label] for label in range(count)]).predict(points)]
    else:
        spacing = np.median(np.sort(cdist(points, points))[:, 3])
        # The odd last digit keeps ε off the distances between rounded points.
        radii = [round(spacing * factor, 2) + 0.0031 for factor in (1.0, 1.3, 1.7, 2.2, 2.9)]
        results = [DBSCAN(radius, min_samples=4).fit_predict(points) for radius in radii]
    return max(((labels, adjusted_rand_score(truth, labels)) for labels in results), key=lambda pair: pair[1])


def drawn_groups(panel: qg.Panel) -> list[Floats]:
    return [panel.view.mm(mark.xy) for mark in panel.find(qg.Points, "data")]


def strays(groups: list[Floats]) -> float:
    """The share of points nearer to another group's mean than to their own. k-means leaves none."""
    means = [group.mean(axis=0) for group in groups]
    return float(
        np.mean(np.concatenate([cdist(group, means).argmin(axis=1) != own for own, group in enumerate(groups)]))
    )


def hollowness(groups: list[Floats]) -> float:
    """How far a group's mean lies from the group's nearest point, at most. An ellipse is filled there."""
    return float(max(cdist([group.mean(axis=0)], group).min() for group in groups))


def gap_ratio(groups: list[Floats]) -> float:
    """The narrowest gap between groups over the longest step needed to walk within one."""
    between = min(cdist(one, other).min() for index, one in enumerate(groups) for other in groups[:index])
    return float(between / max(minimum_spanning_tree(cdist(group, group)).max() for group in groups))


def can_recover(method: str, panel: qg.Panel) -> tuple[bool, qg.Margin]:
    """Whether the groups look right for the method, and by how much they stay out of the grey zone."""
    groups = drawn_groups(panel)
    if method == "k-means":
        share = strays(groups)
        if share < 0.1:
            return True, qg.Margin("share of points nearest their own mean", 1 - share, 0.96)
        return False, qg.Margin("share of points nearer another mean", share, 0.15)
    if method == "GMM":
        hollow = hollowness(groups)
        if hollow < 3:
            return True, qg.Margin("filled middle, 1/mm", 1 / max(hollow, 0.1), 0.4)
        return False, qg.Margin("mm of hollow in a curved group", hollow, 4)
    ratio = gap_ratio(groups)
    if ratio > 1:
        return True, qg.Margin("gap between groups over steps within", ratio, 1.4)
    return False, qg.Margin("steps within groups over the gap between", 1 / max(ratio, 0.01), 1.4)
