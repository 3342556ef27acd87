"""The separate clouds of points that a reader sees in a panel."""

from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

import quizgen as qg
from quizgen.kit import Floats, geometry

FEWEST_POINTS = 10


def clouds(panel: qg.Panel, count: int, role: str = "data") -> list[Floats]:
    """The points, cut at their widest gaps."""
    points = panel.points(role)
    labels = fcluster(linkage(points, "single"), count, "maxclust")
    found = [points[labels == label] for label in np.unique(labels)]
    qg.require(len(found) == count and min(map(len, found)) >= FEWEST_POINTS, "the clouds do not stand apart")
    return found


def clearance(view: qg.View, found: list[Floats]) -> qg.Margin:
    gaps = (geometry.nearest_distances(*pair).min() for pair in combinations(map(view.mm, found), 2))
    return qg.Margin("mm between clouds", min(gaps), 2.5)
