"""The convex hulls of two classes, and the gap between them."""

import numpy as np
from scipy.optimize import nnls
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


def unavoidable_errors(first: Floats, second: Floats, enough: int) -> int:
    """A lower bound, up to `enough`, on the rows of two classes that any hyperplane gets wrong; 0 if separable.

    Where the classes' convex hulls meet, one of the few rows that span the meeting point must be wrong.
    Those are set aside, and the search is repeated.
    """
    memberships = np.repeat(np.eye(2), [len(first), len(second)], axis=0)
    rows = np.column_stack([np.vstack([first, -second]), memberships])
    # A mean of the first class, less a mean of the second, is to be zero.
    target = np.concatenate([np.zeros(first.shape[1]), (1, 1)])
    for found in range(enough):
        weights, residual = nnls(rows.T, target, maxiter=1000)
        if residual > 1e-7:
            return found
        rows = rows[weights == 0]
    return enough


def outlines(points: Floats, labels: Ints) -> qg.Lines:
    """For the solution."""
    paths = []
    for label in (0, 1):
        own = points[labels == label]
        corners = own[ConvexHull(own, qhull_options="QJ").vertices]  # QJ admits points that lie in one line
        paths.append([*corners, corners[0]])
    return qg.Lines(paths, "dotted", legend=TEXT.legend, reveal=True)
