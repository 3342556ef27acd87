"""The convex hulls of two classes, and the gap between them."""

import numpy as np
from scipy.spatial import ConvexHull

import quizgen as qg
from quizgen.kit import Floats, Ints, geometry

TEXT = qg.Messages("convex_hulls", legend="convex hull")
DIRECTIONS = np.array([geometry.direction(degrees) for degrees in range(360)])


def widest_gap(first: Floats, second: Floats) -> float:
    """The widest empty band between two sets. If their hulls overlap, minus the depth of the overlap."""
    first_ends = (first @ DIRECTIONS.T).max(axis=0)
    second_starts = (second @ DIRECTIONS.T).min(axis=0)
    return float((second_starts - first_ends).max())


def outlines(points: Floats, labels: Ints) -> qg.Lines:
    """For the solution."""
    paths = []
    for label in (0, 1):
        own = points[labels == label]
        corners = own[ConvexHull(own, qhull_options="QJ").vertices]  # QJ admits points that lie in one line
        paths.append([*corners, corners[0]])
    return qg.Lines(paths, "dotted", legend=TEXT.legend, reveal=True)
