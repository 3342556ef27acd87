"""The hard-margin SVM in the plane in exact arithmetic, by the reasoning that a student uses on paper."""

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


def _normals(positive: Sequence[Point], negative: Sequence[Point]) -> Iterator[tuple[int, int]]:
    """The margin is either square to the line between two opposite points, or runs along two of one class."""
    for p, n in product(positive, negative):
        yield p[0] - n[0], p[1] - n[1]
    for a, b in (*combinations(positive, 2), *combinations(negative, 2)):
        yield from ((a[1] - b[1], b[0] - a[0]), (b[1] - a[1], a[0] - b[0]))
