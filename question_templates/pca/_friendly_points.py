"""Small datasets whose principal components can be printed exactly."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats

# One set of points in some thousands has friendly components.
SETS_TRIED = 20000
# By the number of points, how far they lie from their mean. Four points need more room to give many eigenvalues.
REACH = {4: 9, 5: 6, 6: 6}
# With the components of a 3-4-5 triangle, the products of the centred coordinates add up to a multiple of this.
CROSS_TERM_FACTOR = 12


def friendly_points(rng: np.random.Generator, count: int) -> Floats:
    """Centred whole-number points whose components run along the sides of a 3-4-5 triangle."""
    tried = rng.integers(-REACH[count], REACH[count] + 1, size=(count, 2, SETS_TRIED))
    tried[-1] = -tried[:-1].sum(axis=0)
    xx, yy = (tried**2).sum(axis=0)
    xy = tried.prod(axis=1).sum(axis=0)
    # The tilt t of the components has tan 2t = 2 xy / (xx - yy), which is 24/7 for such a triangle.
    is_friendly = 7 * abs(xy) == CROSS_TERM_FACTOR * abs(xx - yy)
    is_elongated = 4 * abs(xy) > xx + yy
    is_small = abs(tried[-1]).max(axis=0) <= REACH[count] + 1
    fitting = np.moveaxis(tried, 2, 0)[is_friendly & is_elongated & is_small]
    # Some spreads have far more sets than others. One set for each keeps any eigenvalue from being common.
    by_spread = {(points**2).sum(): points for points in fitting if len(set(map(tuple, points))) == count}
    qg.require(bool(by_spread), "no points have friendly components")
    return rng.permutation(rng.choice(list(by_spread.values())).astype(float))
