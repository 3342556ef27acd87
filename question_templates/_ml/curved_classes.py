"""Samplers for two classes on which different kernels and settings give visibly different fits."""

import numpy as np

from quizgen.kit.curves import Curve
from quizgen.kit.datasets import Labelled, arc, disc, gaussian, labelled, turned


def bay(rng: np.random.Generator, count: int) -> Labelled:
    """One class curls around the other, which spills out past one of its ends."""
    shore = arc(rng, count // 2, 2.3, (-20, rng.uniform(170, 200)), 0.4)
    inside = gaussian(rng, count // 3, (0, 0.1), 0.65)
    spill = gaussian(rng, count // 6, (rng.uniform(2.2, 3), -2.2), (0.9, 0.45))
    return turned(rng, labelled([shore, np.vstack([inside, spill])]))


def hook(rng: np.random.Generator, count: int) -> Labelled:
    """Two classes on either side of a cubic with one deep bend and one shallow one."""
    points = disc(rng, count, (0, 0), 3.0)
    x = points[:, 0] + rng.uniform(0.3, 0.7)
    upper = points[:, 1] + rng.normal(0, 0.4, count) > 0.3 * x**3 - rng.uniform(1.4, 1.9) * x + 0.3
    return turned(rng, labelled([points[upper], points[~upper]]))


def patches(rng: np.random.Generator, count: int) -> Labelled:
    """Alternating clouds of unequal size along a zigzag."""
    centres = np.array([(-2.4, 0.9), (-0.9, -0.9), (0.9, 1.0), (2.6, -0.6)]) + rng.uniform(-0.4, 0.4, (4, 2))
    shares = (0.15, 0.35, 0.35, 0.15) if rng.random() < 0.3 else (0.3, 0.38, 0.2, 0.12)
    clouds = [gaussian(rng, round(share * count), at, (0.55, 0.9)) for share, at in zip(shares, centres, strict=True)]
    return turned(rng, labelled([np.vstack(clouds[::2]), np.vstack(clouds[1::2])]))


def with_strays(rng: np.random.Generator, count: int, border: Curve) -> Labelled:
    """Evenly spread classes on either side of a gap along y = border(x), and one point of each on the far side."""
    points = disc(rng, count, (0, 0), (3.2, 2.6))
    height = points[:, 1] - border(points[:, 0])
    upper = height > 0
    left = rng.choice([-1, 1])
    for side in (-1, 1):
        x = side * left * rng.uniform(0.9, 1.5)
        stray = np.hypot(points[:, 0] - x, height - 0.8 * side).argmin()
        upper[stray] = not upper[stray]
    points[:, 1] += 0.25 * np.sign(height)
    return turned(rng, labelled([points[upper], points[~upper]]))
