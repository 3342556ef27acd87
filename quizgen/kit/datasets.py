"""Samplers for points in the plane. Each returns rounded positions and whole-number group labels."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.geometry import direction, nearest_distances, rotation

Labelled = tuple[Floats, Ints]
Sampler = Callable[[np.random.Generator, int], Labelled]


def labelled(groups: Sequence[Floats]) -> Labelled:
    return np.round(np.concatenate(groups), 2), np.repeat(np.arange(len(groups)), list(map(len, groups)))


def turned(rng: np.random.Generator, data: Labelled) -> Labelled:
    """The same data, centred, at a random angle, with the groups renumbered at random."""
    points, labels = data
    moved = (points - points.mean(axis=0)) @ rotation(rng.uniform(0, 360))
    return np.round(moved, 2), rng.permutation(labels.max() + 1)[labels]


def gaussian(
    rng: np.random.Generator, count: int, centre: ArrayLike, sd: ArrayLike = 1.0, degrees: float = 0.0
) -> Floats:
    """A cloud with standard deviations `sd` along axes tilted by `degrees`, and no point beyond 2.6 of them."""
    normal = rng.standard_normal((2 * count + 20, 2))
    return np.asarray(centre + (normal[np.hypot(*normal.T) < 2.6][:count] * sd) @ rotation(degrees).T)


def disc(
    rng: np.random.Generator, count: int, centre: ArrayLike, radii: ArrayLike = 1.0, degrees: float = 0.0
) -> Floats:
    """An evenly filled ellipse: a sunflower pattern with some jitter, so that it has no gaps or clumps."""
    steps = np.arange(count) + 0.5
    angles = steps * np.pi * (3 - np.sqrt(5)) + rng.uniform(0, 2 * np.pi)
    points = np.sqrt(steps / count)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    points += rng.normal(0, 0.35 / np.sqrt(count), points.shape)
    return np.asarray(centre + (points * radii) @ rotation(degrees).T)


def polygon(rng: np.random.Generator, corners: int, side: float, jitter: float = 0.0) -> Floats:
    """Centres for clusters: a regular polygon at a random angle, with each corner nudged."""
    start = rng.uniform(0, 360)
    points = np.array([direction(start + 360 * corner / corners) for corner in range(corners)])
    return np.asarray(points * side / (2 * np.sin(np.pi / corners)) + rng.uniform(-jitter, jitter, points.shape))


def arc(rng: np.random.Generator, count: int, radius: ArrayLike, degrees: tuple[float, float], noise: float) -> Floats:
    """Evenly spread along an arc about the origin; an array of radii makes it a spiral."""
    angles = np.radians(np.interp(np.arange(count) + rng.random(count), (0, count), degrees))
    points = np.reshape(radius, (-1, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(points + rng.normal(0, noise, points.shape))


def moons(rng: np.random.Generator, count: int, noise: float = 0.16) -> Labelled:
    upper, lower = (arc(rng, count // 2, 2.0, (0, 180), noise) for _ in range(2))
    return turned(rng, labelled([upper, (2.0, 0.8) - lower]))


def spirals(rng: np.random.Generator, count: int, noise: float = 0.1) -> Labelled:
    first, second = (arc(rng, count // 2, np.linspace(0.9, 3.2, count // 2), (0, 280), noise) for _ in range(2))
    return turned(rng, labelled([first, -second]))


def wave(rng: np.random.Generator, count: int, noise: float = 0.3) -> Labelled:
    """Two classes on either side of a sine curve."""
    points = disc(rng, count, (0, 0), 3.0)
    border = rng.uniform(0.9, 1.3) * np.sin(rng.uniform(1.1, 1.6) * points[:, 0] + rng.uniform(0, 2 * np.pi))
    upper = points[:, 1] + rng.normal(0, noise, count) > border
    return turned(rng, labelled([points[upper], points[~upper]]))


def blobs(rng: np.random.Generator, count: int, groups: int = 2, apart: float = 3.4) -> Labelled:
    """Round Gaussian clouds with unit standard deviation."""
    return labelled([gaussian(rng, count // groups, centre) for centre in polygon(rng, groups, apart, apart / 12)])


def discs(rng: np.random.Generator, count: int, groups: int = 3, apart: float = 2.0) -> Labelled:
    """Evenly filled discs of radius one, which touch when `apart` is 2."""
    return labelled([disc(rng, count // groups, centre) for centre in polygon(rng, groups, apart)])


def crossings(xlim: tuple[int, int], ylim: tuple[int, int] | None = None) -> Ints:
    """All grid crossings within the limits, both ends included, column by column."""
    (left, right), (bottom, top) = xlim, ylim or xlim
    return np.asarray(np.mgrid[left : right + 1, bottom : top + 1].reshape(2, -1).T)


def lattice(rng: np.random.Generator, count: int, xlim: tuple[int, int], ylim: tuple[int, int]) -> Floats:
    """Distinct grid crossings within the limits, both ends included."""
    columns, rows = xlim[1] - xlim[0] + 1, ylim[1] - ylim[0] + 1
    y, x = np.divmod(rng.choice(columns * rows, count, replace=False), columns)
    return np.column_stack([x + xlim[0], y + ylim[0]]).astype(float)


def mislabelled(rng: np.random.Generator, data: Labelled, count: int) -> Labelled:
    """Flip labels well inside their class, where the points have room for a visible island around them."""
    points, labels = data
    room = np.sort(cdist(points, points), axis=1)[:, 1]
    depth = np.empty(len(points))
    for label in (0, 1):
        depth[labels == label] = nearest_distances(points[labels == label], points[labels != label])
    chances = room**2 * np.minimum(depth, np.median(depth)) ** 3
    flipped = rng.choice(len(points), count, replace=False, p=chances / chances.sum())
    return points, labels ^ np.isin(np.arange(len(points)), flipped)


def spaced(data: Labelled, gap: float) -> Labelled:
    """The data without each point whose marker would touch that of an earlier one."""
    xy, labels = data
    crowded = np.tril(np.linalg.norm(xy[:, None] - xy, axis=2) < gap, -1).any(axis=1)
    return xy[~crowded], labels[~crowded]
