"""Points on squared paper with a wanted outcome under DBSCAN, found by moving one point at a time."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets

from ._fits import SCIPY_METRICS

LIMITS = (0, 8)
SPOTS = datasets.crossings(LIMITS).astype(float)
MOST_MOVES = 40
PROPOSALS = 60


class Goal(NamedTuple):
    """`ticks` points are to have the `role`."""

    points: int
    least: int
    clusters: int
    role: str
    ticks: int


def lay_out(rng: np.random.Generator, goal: Goal, radius: float, metric: str) -> Floats:
    reach = cdist(SPOTS, SPOTS, SCIPY_METRICS[metric]) <= radius
    places = rng.choice(len(SPOTS), goal.points, replace=False)
    faults = np.inf
    for _ in range(MOST_MOVES):
        tries = np.tile(places, (PROPOSALS, 1))
        free = np.setdiff1d(np.arange(len(SPOTS)), places)
        tries[np.arange(PROPOSALS), rng.integers(goal.points, size=PROPOSALS)] = rng.choice(free, PROPOSALS)
        scores = _faults(reach[tries[:, :, None], tries[:, None, :]], goal)
        places = tries[scores.argmin()]
        faults = scores.min()
        if faults == 0:
            break
    qg.require(faults == 0, "no layout with the wanted roles")
    return np.asarray(SPOTS[places])


def _faults(near: Ints, goal: Goal) -> Floats:
    """How far each layout is from the goal. `near` is indexed [layout, point, point]."""
    counts = near.sum(axis=2)
    core = counts >= goal.least
    border = (near & core[:, None]).any(axis=2) & ~core
    roles = {"core": core, "border": border, "noise": ~core & ~border}
    clusters = _components(near & core[:, None] & core[:, :, None])
    musts = [
        border.any(axis=1),
        # Each of the next three defeats a shortcut: leaving a point out of its own count, taking only lone points for
        # noise, and counting the groups that meet the eye.
        (counts == goal.least).any(axis=1),
        (roles["noise"] & (counts > 1)).any(axis=1),
        _components(near & (counts > 1)[:, None]) != clusters,
    ]
    unmet = len(musts) - np.sum(musts, axis=0)
    return np.asarray(2 * np.abs(clusters - goal.clusters) + np.abs(roles[goal.role].sum(axis=1) - goal.ticks) + unmet)


def _components(links: Ints) -> Floats:
    """The number of connected groups, among the points that are linked to themselves."""
    paths = links.astype(np.float32)
    for _ in range(4):  # paths of up to 16 steps
        paths = np.minimum(paths @ paths, 1)
    sizes = paths.sum(axis=2)
    return np.asarray(np.round(((sizes > 0) / np.maximum(sizes, 1)).sum(axis=1)))
