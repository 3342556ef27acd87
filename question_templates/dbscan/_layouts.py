"""Points of a chosen density."""

import numpy as np
from numpy.typing import ArrayLike

from quizgen.kit import Floats, datasets, geometry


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
    reach = int(1.2 * max(radii) / spacing) + 1
    lattice = datasets.crossings((-reach, reach)) @ np.array([geometry.direction(0), geometry.direction(60)])
    points = spacing * (lattice + rng.uniform(-0.12, 0.12, lattice.shape)) @ geometry.rotation(rng.uniform(0, 60))
    return np.asarray(points[np.hypot(*(points / radii).T) <= 1])


def beside(fixed: Floats, group: Floats, gap: float, degrees: float) -> Floats:
    """The group, brought in from this direction until only `gap` lies between it and the fixed points."""
    heading = geometry.direction(degrees)
    moved = group - group.mean(axis=0) + fixed.mean(axis=0) + heading * (np.ptp(fixed) + np.ptp(group) + gap)
    for _ in range(8):
        moved += heading * (gap - geometry.nearest_distances(moved, fixed).min())
    return np.asarray(moved)


def clump(rng: np.random.Generator, count: int, radius: float) -> Floats:
    """A few points on a circle about the origin."""
    return radius * datasets.polygon(rng, count, 2 * np.sin(np.pi / count), 0.1)
