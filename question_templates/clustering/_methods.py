"""k-means, a GMM and DBSCAN: how well each recovers known groups, and the visible signs of that."""

from functools import partial
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score

import quizgen as qg
from quizgen.kit import Floats, Ints, clusters, datasets, mixtures

TEXT = qg.Messages(
    "clustering_method",
    name={"kmeans": "k-means", "soft": "soft k-means", "gmm": "GMM", "dbscan": "DBSCAN"},
    works={
        "kmeans": """Giving each point to the nearest mean draws straight borders halfway between the means, and these
            separate the groups well.""",
        "gmm": "Each group is roughly elliptical, so one Gaussian fits it, whatever its direction.",
        "dbscan": "The gaps between the groups are wider than the steps within them, and the shape does not matter.",
    },
    breaks={
        "kmeans": "Many points are nearer to another group's mean than to their own, and would be assigned to it.",
        "gmm": "The groups curve around each other, so an ellipse that covers one takes in part of the other.",
        "dbscan": "The groups touch, so the chains of close points that hold one group together also lead into another.",
    },
    legend={
        "mean": "mean of a group",
        "border": "halfway between means",
        "ellipse": "Gaussian fitted to a group",
        "touch": "groups touch",
    },
)
METHODS = ("kmeans", "gmm", "dbscan")
# Adjusted Rand indices. Where two ellipses cross, no method can tell their points apart.
GOOD = {"kmeans": 0.9, "gmm": 0.7, "dbscan": 0.9}
POOR = 0.6
# As multiples of the typical distance to the third neighbour.
RADII = (1.0, 1.3, 1.7, 2.2, 2.9)
STRAYS = 0.12
GAP_RATIO = 1.4
# Beyond this multiple of what is needed, a judgement is easier than on other papers.
MOST_CLEAR = 2.8


def best_clustering(method: str, points: Floats, truth: Ints) -> Ints:
    """The method's labels when it is tuned to the true groups."""
    count = int(truth.max()) + 1
    if method == "kmeans":
        return np.asarray(KMeans(count, n_init=4, tol=0, random_state=0).fit_predict(points))
    if method == "gmm":
        groups = [points[truth == label] for label in range(count)]
        return np.asarray(mixtures.fit_from_groups(groups).predict(points))
    table = cdist(points, points)
    spacing = np.median(np.sort(table)[:, 3])
    # The odd last digit keeps ε off the distances between rounded points.
    radii = [round(spacing * factor, 2) + 0.0031 for factor in RADII]
    results = [DBSCAN(radius, min_samples=4, metric="precomputed").fit_predict(table) for radius in radii]
    return np.asarray(max(results, key=partial(adjusted_rand_score, truth)))


def agreement(method: str, data: datasets.Labelled) -> float:
    """The adjusted Rand index of the tuned method."""
    return float(adjusted_rand_score(data[1], best_clustering(method, *data)))


def recovers(method: str, data: datasets.Labelled) -> bool:
    """By a real fit. A result that is neither good nor poor is redrawn."""
    score = agreement(method, data)
    qg.require(not POOR < score < GOOD[method], "no clear success or failure")
    return bool(score >= GOOD[method])


def pointers(method: str, data: datasets.Labelled) -> list[qg.Mark]:
    """For the solution: what decides whether the method can give these groups."""
    is_grouped = data[1] >= 0
    points = data[0][is_grouped]
    labels = data[1][is_grouped]
    count = int(labels.max()) + 1
    means = clusters.means(points, labels, count)
    if method == "gmm":
        covariances = [np.cov(points[labels == label].T) for label in range(count)]
        fitted = zip(means, covariances, strict=True)
        return [qg.Ellipse(*gaussian, "accent", legend=TEXT.legend.ellipse, reveal=True) for gaussian in fitted]
    if method == "kmeans":
        return [
            qg.Points(means, "centre", legend=TEXT.legend.mean, reveal=True),
            qg.Lines(clusters.borders(means), "dashed", legend=TEXT.legend.border, reveal=True),
        ]
    table = cdist(points, points)
    same = labels[:, None] == labels
    step = np.where(same & (table > 0), table, np.inf).min(axis=1).max()
    touching = points[((table < step) & ~same).any(axis=1)]
    return [qg.Points(touching, "ring", legend=TEXT.legend.touch, reveal=True)] if len(touching) else []


def drawn_groups(panel: qg.Panel) -> list[Floats]:
    return [panel.view.mm(mark.xy) for mark in panel.find(qg.Points, "data")]


def strays(panel: qg.Panel) -> float:
    """The share of points nearer to another group's mean than to their own. k-means leaves none."""
    groups = drawn_groups(panel)
    means = [group.mean(axis=0) for group in groups]
    is_stray = [cdist(group, means).argmin(axis=1) != own for own, group in enumerate(groups)]
    return float(np.concatenate(is_stray).mean())


def hollowness(panel: qg.Panel) -> float:
    """How far a group's mean lies from the group's nearest point, at most. An ellipse is filled there."""
    return float(max(cdist([group.mean(axis=0)], group).min() for group in drawn_groups(panel)))


def step_over_gap(panel: qg.Panel) -> float:
    """The longest step that is needed to walk within a group, over the narrowest gap between two groups."""
    groups = drawn_groups(panel)
    gap = min(cdist(one, other).min() for one, other in combinations(groups, 2))
    return float(max(minimum_spanning_tree(cdist(group, group)).max() for group in groups) / max(gap, 0.01))


def looks_recoverable(method: str, panel: qg.Panel) -> tuple[bool, qg.Margin]:
    """Whether the groups look right for the method, and by how much they stay out of the grey zone."""
    if method == "dbscan":
        ratio = step_over_gap(panel)
        return ratio < 1, qg.Margin(
            "ratio of the steps within groups and the gaps between", max(ratio, 1 / ratio), GAP_RATIO
        )
    share = strays(panel)
    if share < STRAYS / 2:
        return True, qg.Margin("share of points nearest their own mean", 1 - share, 0.96)
    if method == "kmeans":
        return False, qg.Margin("share of points nearer another mean", share, STRAYS)
    hollow = hollowness(panel)
    if hollow < 3:
        return True, qg.Margin("filled middle, 1/mm", 1 / max(hollow, 0.1), 0.4)
    return False, qg.Margin("mm of hollow in a curved group", hollow, 4)


def verdicts_margin(margins: list[qg.Margin]) -> qg.Margin:
    """The closest call among judgements of several kinds, as a multiple of what each needs."""
    return qg.Margin("the closest call", min(margin.measured / margin.needed for margin in margins), 1, MOST_CLEAR)
