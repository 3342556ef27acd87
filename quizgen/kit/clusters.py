"""The two steps of k-means, and the borders between centres.

`points` and `centres` may have further axes in front, so that a sampler can try many layouts at once.
"""

from itertools import combinations

import numpy as np

from quizgen.numerics.arrays import Floats, Ints

# In the data's units, far enough to leave any panel.
_BORDER_REACH = 100.0


def _squared_distances(points: Floats, centres: Floats) -> Floats:
    """Indexed [..., point, centre]."""
    axes = range(points.shape[-1])
    return np.asarray(sum((points[..., :, None, axis] - centres[..., None, :, axis]) ** 2 for axis in axes))


def nearest(points: Floats, centres: Floats) -> Ints:
    """The assignment step: the index of each point's nearest centre."""
    return np.asarray(_squared_distances(points, centres).argmin(axis=-1))


def means(points: Floats, labels: Ints, count: int) -> Floats:
    """The update step, for `count` clusters. An empty cluster gets the origin."""
    members = (labels[..., None, :] == np.arange(count)[:, None]).astype(float)
    return np.asarray(members @ points / np.maximum(members.sum(axis=-1, keepdims=True), 1))


def clearances(points: Floats, centres: Floats) -> Floats:
    """How far each point lies from the nearest border of its cluster. Zero is a tie."""
    squared = _squared_distances(points, centres)
    own = squared.argmin(axis=-1)[..., None]
    leads = squared - np.take_along_axis(squared, own, axis=-1)
    apart = np.take_along_axis(np.sqrt(_squared_distances(centres, centres)), own, axis=-2)
    depths = leads / np.maximum(2 * apart, 1e-12)
    np.put_along_axis(depths, own, np.inf, axis=-1)
    return np.asarray(depths.min(axis=-1))


def borders(centres: Floats) -> list[Floats]:
    """The pieces of perpendicular bisector that divide the plane among one set of centres."""
    segments = []
    for first, second in combinations(range(len(centres)), 2):
        middle = (centres[first] + centres[second]) / 2
        dx, dy = centres[second] - centres[first]
        along = np.array([-dy, dx]) / np.hypot(dx, dy)
        low = -_BORDER_REACH
        high = _BORDER_REACH
        for rival in np.delete(centres, [first, second], axis=0):
            # The rival takes over at middle + t * along, where slope * t exceeds room.
            slope = 2 * along @ (rival - centres[first])
            room = np.sum((middle - rival) ** 2) - np.sum((middle - centres[first]) ** 2)
            if slope >= 0:
                high = min(high, room / max(slope, 1e-12))
            else:
                low = max(low, room / slope)
        if low < high:
            segments.append(middle + np.outer([low, high], along))
    return segments
