"""The features of a quadratic kernel on two inputs, as they are printed."""

from math import isqrt, sqrt

import numpy as np

from quizgen.kit import Floats

MONOMIALS = ("x_1^2", "x_2^2", "x_1 x_2", "x_1", "x_2", "")


def spelt(squares: list[int], monomials: tuple[str, ...] = MONOMIALS) -> str:
    """In TeX, the features whose factors have these squares."""
    factors = [str(isqrt(square)) if isqrt(square) ** 2 == square else rf"\sqrt{{{square}}}" for square in squares]
    pairs = zip(factors, monomials, strict=True)
    return r",\; ".join(
        monomial if monomial and factor == "1" else f"{factor} {monomial}".strip() for factor, monomial in pairs
    )


def printed_factor(entry: str) -> float:
    head = entry.split()[0]
    if head.startswith(r"\sqrt"):
        return sqrt(int(head.removeprefix(r"\sqrt{").removesuffix("}")))
    return int(head) if head.isdigit() else 1


def printed_features(entries: str, points: Floats) -> Floats:
    """The rows of features, with the factors read from the TeX."""
    factors = [printed_factor(entry) for entry in entries.split(r",\; ")]
    first, second = points.T
    monomials = np.column_stack([first**2, second**2, first * second, first, second, np.ones(len(points))])
    return np.asarray(factors * monomials)
