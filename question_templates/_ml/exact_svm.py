"""Linear SVMs in the plane in exact arithmetic, by the reasoning that a student uses on paper."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

Point = Sequence[int]


class Separator(NamedTuple):
    w1: Fraction
    w2: Fraction
    b: Fraction

    def __call__(self, point: Point) -> Fraction:
        return self.w1 * point[0] + self.w2 * point[1] + self.b

    @property
    def squared_norm(self) -> Fraction:
        return self.w1**2 + self.w2**2


def hard_margin(positive: Sequence[Point], negative: Sequence[Point]) -> Separator | None:
    """The widest separator, scaled to ±1 on its margins, or None if no line separates the classes."""
    candidates = []
    for x, y in set(_normals(positive, negative)):
        low = min(x * point[0] + y * point[1] for point in positive)
        high = max(x * point[0] + y * point[1] for point in negative)
        if (gap := low - high) > 0:
            candidates.append(Separator(Fraction(2 * x, gap), Fraction(2 * y, gap), Fraction(-low - high, gap)))
    return min(candidates, key=lambda separator: separator.squared_norm, default=None)


def weights_from(points: Sequence[Point], signs: Sequence[int], alphas: Sequence[Fraction]) -> list[Fraction]:
    """The sums Σ α y x1, Σ α y x2 and Σ α y, which at the optimum are w1, w2 and 0."""
    terms = [(a * y * x1, a * y * x2, a * y) for (x1, x2), y, a in zip(points, signs, alphas, strict=True)]
    return [sum(column, Fraction(0)) for column in zip(*terms, strict=True)]


def satisfies_kkt(
    points: Sequence[Point], signs: Sequence[int], alphas: Sequence[Fraction], f: Separator, c: Fraction | None = None
) -> bool:
    """Whether these multipliers prove `f` optimal, for the penalty `c` or else for a hard margin."""
    for point, y, alpha in zip(points, signs, alphas, strict=True):
        value = y * f(point)
        if alpha < 0 or (c is not None and alpha > c) or (value > 1 and alpha != 0) or (value < 1 and alpha != c):
            return False
    return weights_from(points, signs, alphas) == [f.w1, f.w2, 0]


def soft_multipliers(points: Sequence[Point], signs: Sequence[int], f: Separator, c: Fraction) -> list[Fraction] | None:
    """The multipliers that prove `f` optimal, if three points on its margin lines fix them. Otherwise None."""
    values = [y * f(point) for point, y in zip(points, signs, strict=True)]
    alphas = [c * (value < 1) for value in values]
    free = [index for index, value in enumerate(values) if value == 1]
    rows = [[Fraction(signs[index] * entry) for entry in (*points[index], 1)] for index in free]
    if len(free) != 3 or not (whole := _determinant(rows)):
        return None
    w1, w2, balance = weights_from(points, signs, alphas)
    rest = [f.w1 - w1, f.w2 - w2, -balance]
    for place, index in enumerate(free):  # Cramer's rule
        alphas[index] = _determinant([*rows[:place], rest, *rows[place + 1 :]]) / whole
    return alphas if satisfies_kkt(points, signs, alphas, f, c) else None


def _determinant(rows: Sequence[Sequence[Fraction]]) -> Fraction:
    (a, b, c), (d, e, f), (g, h, i) = rows
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)


def _normals(positive: Sequence[Point], negative: Sequence[Point]) -> Iterator[tuple[int, int]]:
    """The margin is either square to the line between two opposite points, or runs along two of one class."""
    for p, n in product(positive, negative):
        yield p[0] - n[0], p[1] - n[1]
    for a, b in (*combinations(positive, 2), *combinations(negative, 2)):
        yield from ((a[1] - b[1], b[0] - a[0]), (b[1] - a[1], a[0] - b[0]))
