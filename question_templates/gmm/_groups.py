"""The clouds on which mixtures of different covariance types are compared."""

import numpy as np
from sklearn.cluster import KMeans

import quizgen as qg
from quizgen.kit import Floats, datasets

from ._clouds import FEWEST_POINTS

COUNT = 120
# Standard deviations of a stretched cloud.
STRETCHED = np.array([1.3, 0.42])


def slanting(draw: qg.Draw) -> float:
    return float(draw.pick([-1, 1]) * draw.rng.uniform(30, 60))


def sample(draw: qg.Draw, spreads: Floats, tilts: list[float]) -> list[Floats]:
    centres = datasets.polygon(draw.rng, len(tilts), draw.pick([4.6, 5.5]), jitter=0.7)
    shapes = zip(centres, spreads, tilts, strict=True)
    return [datasets.gaussian(draw.rng, COUNT // len(tilts), *shape).round(2) for shape in shapes]


def suiting(draw: qg.Draw, kind: str, components: int) -> list[Floats]:
    """Clouds that this kind of mixture fits well, so that no panel is tidier than another."""
    sizes = draw.rng.permutation(np.linspace(0.75, 1.2, components))
    quarter_turns = 90.0 * (np.arange(components) + draw.pick([0, 1]))
    match kind:
        case "spherical":
            return sample(draw, np.outer(sizes, (0.75, 0.75)), [0] * components)
        case "diagonal":
            return sample(draw, np.outer(sizes, STRETCHED), list(quarter_turns))
        case "tied":
            return sample(draw, np.tile(STRETCHED, (components, 1)), [slanting(draw)] * components)
    return sample(draw, np.outer(sizes, STRETCHED), [turn + draw.rng.uniform(30, 60) for turn in quarter_turns])


def real_groups(draw: qg.Draw, components: int) -> list[Floats]:
    """The clusters of k-means, on which the components start."""
    assert draw.data
    points = draw.data.points(COUNT)
    labels = KMeans(components, init="k-means++", n_init=3, random_state=0).fit_predict(points)
    groups = [points[labels == label] for label in range(components)]
    qg.require(min(map(len, groups)) >= FEWEST_POINTS, "a cluster has hardly any points")
    # Tied values can put a whole cluster on one line, where no Gaussian fits.
    qg.require(all(np.linalg.eigvalsh(np.cov(group.T))[0] > 0.005 for group in groups), "a cluster is flat")
    return groups


def stretched_groups(draw: qg.Draw, components: int) -> list[Floats]:
    """One cloud lies along an axis, for the diagonal model to show its stretch."""
    tilts = [draw.pick([0.0, 90.0]), *(slanting(draw) for _ in range(components - 1))]
    return sample(draw, np.outer(draw.rng.uniform(0.85, 1.25, components), STRETCHED), tilts)
