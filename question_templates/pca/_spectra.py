"""Lists of eigenvalues, and the shares of the variance that they explain."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.components import principal

# The percentages that a question may ask to explain.
TARGETS = (40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 98)


def falling_eigenvalues(rng: np.random.Generator, dimensions: int) -> Floats:
    ratios = rng.uniform(0.3, 0.85, dimensions - 1)
    ranked = np.round(rng.uniform(5, 16) * np.cumprod([1, *ratios]), 1)
    qg.require(len(set(ranked)) == dimensions and ranked[-1] > 0, "two eigenvalues are equal, or one is zero")
    return np.asarray(ranked)


def fitted_percentages(eigenvalues: Floats) -> Floats:
    """From PCA on two opposite points on each axis, whose covariance is proportional to these eigenvalues."""
    spokes = np.diag(np.sqrt(eigenvalues))
    variances = principal(np.vstack([spokes, -spokes])).variances
    return np.asarray(100 * variances / variances.sum())


def running_total(percentages: Floats) -> Floats:
    return np.concatenate([[0], percentages.cumsum()])


def targets_for(needed: int, running: Floats) -> list[int]:
    return [target for target in TARGETS if running[needed - 1] < target <= running[needed]]


def in_print(draw: qg.Draw, ranked: Floats, order: str, k: int) -> Floats:
    if order == "sorted":
        return ranked
    printed = draw.rng.permutation(ranked)
    qg.require(set(printed[:k]) != set(ranked[:k]), "the shuffle left the leaders in front")
    qg.require(printed[k - 1] != ranked[k - 1], "the shuffle left the component in its place")
    return printed


def standardised_eigenvalues(rng: np.random.Generator, dimensions: int) -> Floats:
    """They fall ever more slowly, so that those which are not listed still matter."""
    ratios = [rng.uniform(0.3, 0.85), *np.sort(rng.uniform(0.6, 0.95, dimensions - 2))]
    falling = np.cumprod([1, *ratios])
    ranked = np.round(dimensions * falling / falling.sum(), 2)
    ranked[0] = round(dimensions - ranked[1:].sum(), 2)
    qg.require((np.diff(ranked) < 0).all(), "two eigenvalues are equal")
    return np.asarray(ranked)
