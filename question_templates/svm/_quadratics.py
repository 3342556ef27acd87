"""Quadratic decision functions, given by their weights on 1, x₁, x₂, x₁², x₁x₂ and x₂²."""

from collections.abc import Sequence

import numpy as np

import quizgen as qg
from question_templates._ml.quadratics import monomials
from quizgen.kit import contours
from quizgen.numerics.arrays import Floats

Theta = Sequence[float]
MONOMIALS = ("", "x_1", "x_2", "x_1^2", "x_1 x_2", "x_2^2")


def evaluate(theta: Theta, points: Floats) -> Floats:
    return np.asarray(monomials(points) @ np.array(theta))


def on_grid(theta: Theta, view: qg.View) -> tuple[contours.Grid, Floats]:
    grid = view.grid(60)
    return grid, contours.evaluate(lambda points: evaluate(theta, points), grid)


def formula(theta: Theta) -> str:
    """In TeX, without zero terms or factors of one."""
    terms = [
        f"{'-' if weight < 0 else '+'} {'' if abs(weight) == 1 and name else f'{abs(weight):g}'}{name}"
        for weight, name in zip(theta, MONOMIALS, strict=True)
        if weight
    ]
    return " ".join(terms).removeprefix("+ ")


def circle(x: float, y: float, squared_radius: float) -> Theta:
    """Positive outside the circle about (x, y)."""
    return (x**2 + y**2 - squared_radius, -2 * x, -2 * y, 1, 0, 1)


def swapped(theta: Theta) -> Theta:
    """With x₁ and x₂ exchanged."""
    return tuple(theta[index] for index in (0, 2, 1, 5, 4, 3))
