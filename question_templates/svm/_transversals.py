"""How often a straight line can cross a curve. For the zeros of a polynomial, that is at most its degree."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from quizgen.kit import Floats, geometry

_NORMALS = np.array([geometry.direction(degrees) for degrees in range(0, 180, 6)])


class Transversal(NamedTuple):
    """The line normal · x = offset."""

    crossings: int
    normal: Floats
    offset: float


def most_crossings(paths: Iterable[Floats], clearance: float) -> Transversal:
    """The line that the paths cross most often. A crossing counts if it reaches `clearance` on both sides."""
    sampled = [geometry.resample(path, clearance) for path in paths]
    extent = np.vstack(sampled) @ _NORMALS.T
    offsets = np.linspace(extent.min(axis=0), extent.max(axis=0), 31, axis=1)
    counts = np.zeros(offsets.size, dtype=int)
    for path in sampled:
        heights = ((_NORMALS @ path.T)[:, None] - offsets[..., None]).reshape(offsets.size, -1)
        clear = np.abs(heights) >= clearance
        line = np.repeat(np.arange(offsets.size), clear.sum(axis=1))
        above = heights[clear] > 0
        found = np.bincount(line[1:][(above[1:] != above[:-1]) & (line[1:] == line[:-1])], minlength=offsets.size)
        # A loop that starts near the line hides one crossing.
        counts += found + found % 2 * geometry.is_closed(path)
    best = np.flatnonzero(counts == counts.max())
    angle, step = divmod(best[len(best) // 2], offsets.shape[1])
    return Transversal(int(counts.max()), _NORMALS[angle], float(offsets[angle, step]))
