"""The separate clouds of points that a reader sees in a panel, in millimetres."""

from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

import quizgen as qg
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import nearest_distances


def clouds(panel: qg.Panel, count: int, role: str = "data") -> list[Floats]:
    """The points, cut at their widest gaps."""
    points = panel.view.mm(panel.points(role))
    labels = fcluster(linkage(points, "single"), count, "maxclust")
    found = [points[labels == label] for label in np.unique(labels)]
    qg.require(len(found) == count and min(map(len, found)) >= 10, "the clouds do not stand apart")
    return found


def clearance(found: list[Floats]) -> qg.Margin:
    return qg.Margin("mm between clouds", min(nearest_distances(*pair).min() for pair in combinations(found, 2)), 2.5)
