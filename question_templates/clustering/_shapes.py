"""Datasets with known groups, each of which suits some clustering methods and defeats others."""

from functools import partial

import numpy as np

from quizgen.kit import datasets, geometry


def stripes(rng: np.random.Generator, count: int, groups: int = 2, apart: float = 1.9) -> datasets.Labelled:
    """Long parallel ellipses, side by side and staggered."""
    stagger = rng.choice([-1, 1]) * rng.uniform(2.0, 2.6)
    clouds = [datasets.disc(rng, count // groups, (stagger * row, apart * row), (3.6, 0.4)) for row in range(groups)]
    return datasets.turned(rng, datasets.labelled(clouds))


def crossing(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Two thin ellipses that cross."""
    angles = 0, rng.uniform(60, 90)
    clouds = []
    for angle in angles:
        centre = geometry.direction(angle) * rng.uniform(-0.9, 0.9)
        clouds.append(datasets.disc(rng, count // 2, centre, (3.5, 0.33), angle))
    return datasets.turned(rng, datasets.labelled(clouds))


def distant_arcs(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Curved groups that look hard, but lie far enough apart for a straight border."""
    arcs = []
    for middle in ((-2.6, 0), (2.6, 0)):
        turn = geometry.rotation(rng.uniform(0, 360))
        arcs.append(middle + datasets.arc(rng, count // 2, 1.7, (0, rng.uniform(190, 270)), 0.09) @ turn)
    return datasets.turned(rng, datasets.labelled(arcs))


def distant_ellipses(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Long groups that point in different directions, far enough apart for a straight border."""
    groups = [datasets.disc(rng, count // 2, (x, 0), (2.4, 0.5), 90 + rng.uniform(-35, 35)) for x in (-2.2, 2.2)]
    return datasets.turned(rng, datasets.labelled(groups))


def crossing_arcs(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Curved groups that look much like the moons, but cross once."""
    arcs = [np.add((x, 0), datasets.arc(rng, count // 2, 2.0, (0, 180), 0.09)) for x in (0, rng.uniform(1.6, 2.4))]
    return datasets.turned(rng, datasets.labelled(arcs))


SHAPES: dict[str, datasets.Sampler] = {
    "moons": partial(datasets.moons, noise=0.09),
    "spirals": partial(datasets.spirals, noise=0.07),
    "crossing": crossing,
    "crossing arcs": crossing_arcs,
    "stripes": stripes,
    "touching": partial(datasets.discs, apart=1.92),
    "two discs": partial(datasets.discs, groups=2, apart=3.0),
    "three discs": partial(datasets.discs, apart=3.0),
    "distant arcs": distant_arcs,
    "distant ellipses": distant_ellipses,
}
