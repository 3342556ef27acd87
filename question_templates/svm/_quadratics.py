"""Quadratic decision functions, given by their weights on 1, x₁, x₂, x₁², x₁x₂ and x₂²."""

from collections.abc import Sequence

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, contours

Theta = Sequence[float]
TEXT = qg.Messages("quadratics", function="{{ theta | linear(monomials) }}")
MONOMIALS = ("", "x_1", "x_2", "x_1^2", "x_1 x_2", "x_2^2")


def equation(theta: Theta) -> str:
    """The function in TeX, to be set inside a formula."""
    message: str = TEXT.function(theta=theta, monomials=MONOMIALS)
    return message


def evaluate(theta: Theta, points: Floats) -> Floats:
    x1, x2 = points.T
    return np.asarray(np.column_stack([np.ones(len(points)), x1, x2, x1**2, x1 * x2, x2**2]) @ theta)


def on_grid(theta: Theta, view: qg.View) -> tuple[contours.Grid, Floats]:
    grid = view.grid(60)
    return grid, contours.evaluate(lambda points: evaluate(theta, points), grid)


def about(centre: Sequence[float], quadratic: Theta, level: float = 0) -> Theta:
    """The function q(x - centre) - level, where `quadratic` has q's weights on x₁², x₁x₂ and x₂²."""
    x, y = centre
    across, mixed, up = quadratic
    constant = across * x**2 + mixed * x * y + up * y**2 - level
    return (constant, -2 * across * x - mixed * y, -2 * up * y - mixed * x, across, mixed, up)


def swapped(theta: Theta) -> Theta:
    """With x₁ and x₂ exchanged."""
    return tuple(theta[index] for index in (0, 2, 1, 5, 4, 3))
