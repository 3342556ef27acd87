"""Seven points on squared paper, built around a margin whose weights have at most two decimals."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, geometry

LIMITS = (0, 9)
# A vector n across the band, and by how much n · x differs between the band's edges.
BANDS = (((1, 1), 4), ((1, 1), 5), ((1, 2), 5), ((1, 2), 8), ((1, 3), 5), ((1, 3), 8), ((1, 3), 10), ((2, 3), 8))
# Where the shortest link meets the opposite edge, as a share of it: plainly inside, and plainly off centre.
FEET = (0.15, 0.42)
# How far every other point lies beyond its margin line.
BEYOND = (0.6, 3.0)
LONES_TRIED = 6


class Layout(NamedTuple):
    """The first point is the lone support vector. Of the next two, the former has the larger multiplier.

    `normal` points towards class 1, and its product with a point rises by `step` across the band.
    """

    points: Floats
    labels: Ints
    normal: Ints
    step: int


def facing_pairs(grid: Ints, lone: Ints, outward: Ints, step: int) -> Ints:
    """The indices of two points on the far edge of the band, between which the shortest link from `lone` ends."""
    edge = np.flatnonzero((grid - lone) @ outward == step)
    sideways = (grid[edge] - lone) @ [-outward[1], outward[0]]
    near, far = np.nonzero(np.outer(sideways, sideways) < 0)
    feet = sideways[near] / (sideways[near] - sideways[far])
    is_off_centre = (FEET[0] <= feet) & (feet <= FEET[1])
    return np.column_stack([edge[near[is_off_centre]], edge[far[is_off_centre]]])


def layout(draw: qg.Draw) -> Layout:
    across, step = draw.pick(BANDS)
    lone_label = draw.key([0, 1])
    # It points from the lone support vector to the other class.
    outward = draw.rng.permutation(across) * draw.rng.choice([-1, 1], size=2)
    grid = datasets.crossings(LIMITS, LIMITS)
    lones = draw.rng.integers(LIMITS[0] + 1, LIMITS[1], size=(LONES_TRIED, 2))
    triples = [[lone, *grid[pair]] for lone in lones for pair in facing_pairs(grid, lone, outward, step)]
    qg.require(triples, "no edge faces the lone support vector")
    points = np.array(draw.pick(triples), dtype=float)

    heights = (grid - points[0]) @ outward
    # Two more points go behind each margin line.
    for depths in (-heights, -heights, heights - step, heights - step):
        distances = depths / np.linalg.norm(outward)
        has_room = geometry.nearest_distances(grid, points) > 1
        places = grid[has_room & (BEYOND[0] <= distances) & (distances <= BEYOND[1])]
        qg.require(len(places), "a class has no room")
        points = np.vstack([points, draw.pick(places)])
    labels = np.where((points - points[0]) @ outward <= 0, lone_label, 1 - lone_label)
    return Layout(points, labels, -outward if lone_label else outward, step)
