"""Weighted sums of kernel values, as a student works them out."""

from collections.abc import Sequence
from math import exp

import numpy as np

import quizgen as qg
from quizgen.kit import kernels
from quizgen.kit.kernels import rounded_multipliers as rounded_multipliers
from quizgen.numerics.arrays import Floats

TOLERANCE = 0.03
NO_TWO = r"Divides the squared distance by $\sigma^2$ instead of $2\sigma^2$."
UNSQUARED = "Uses the distance instead of its square."
SUM = r"{% for weight, k in products %}{{ weight if loop.first else weight | signed }} \cdot {{ k }} {% endfor %}"


def gaussian(first: Sequence[float], second: Sequence[float], width: float) -> float:
    """The RBF kernel in plain arithmetic, for verifiers."""
    return exp(-sum((a - b) ** 2 for a, b in zip(first, second, strict=True)) / (2 * width**2))


def mistaken_gaussians(point: Floats, centres: Floats, width: float) -> dict[str, Floats]:
    """The kernel values that each common slip leads to."""
    distances = np.linalg.norm(centres - point, axis=1)
    return {NO_TWO: np.exp(-((distances / width) ** 2)), UNSQUARED: np.exp(-kernels.gamma(width) * distances)}


def written_out(weights: Floats, values: Floats) -> str:
    """The non-zero terms of the sum in TeX. Redraws unless kernel values rounded to two decimals would do."""
    qg.require(abs(weights @ (values - values.round(2))) < TOLERANCE - 0.01, "rounding would cost the mark")
    return qg.text(SUM, products=[pair for pair in zip(weights, values.round(3), strict=True) if pair[0]])
